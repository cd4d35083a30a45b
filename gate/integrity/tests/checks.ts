import { boundIn, is, keyOf, mentionsIn, namesIn, nodesOf, type Syntax, tagged } from '../syntax/tree.ts';

// A few probes cannot try all that a test demands. These are the losses that they are likeliest to pass by.

const LOOSE =
  /toBe(?:Defined|Truthy|Falsy)|expect\.any|\bANY\b|NotN(?:one|il|ull)|is not None|\.is_(?:ok|some)\(|\btypeof\b|[iI]s_?[iI]nstance|^assert(?:\.ok)?[ (][\w.]+\)?$/;
/** What makes different values alike, or compares a part of them. */
const FORGIVING =
  /^(?:(?:to)?[sS]ort(?:ed|_\w+)?|(?:Hash|frozen)?[sS]et|(?:to_?)?(?:lower|upper)_?(?:case)?|casefold|[lr]?strip|trim\w*|round|toFixed|abs|approx|\w*(?:closeTo|almostEqual|inDelta|countEqual|elementsMatch|equalFold|containing|matchObject|subset))$/i;
const ON_CALLS = /[cC]alled|[cC]all_?(?:[cC]ount|args)|\.calls\b|[aA]waited|\bAssert(?:Expectations|NumberOfCalls)/;
const ON_ABSENCE =
  /\bnot(?:\.to(?:Contain|Match|Throw|HaveProperty)| in\b)|Not(?:In|Contain|Regex|Panic)|doesNot|!.*\b(?:includes|contains|has)\(/;

export interface Checks {
  /** For each assertion that asks for more than some value or type, how many conditions it stands under. Sorted. */
  depths: number[];
  /** How often it evens out values, mocks, skips, or leaves under a condition. */
  allowances: number;
  /** The assertions on a mock's calls, on what is absent, and on state that the test did not get from a call. */
  onEffects: string[];
}

export function checksIn(body: Syntax): Checks {
  const exits = tagged(body, 'branch').flatMap((branch) => tagged(branch, 'leave'));
  return {
    depths: depthsIn(body, 0).sort((a, b) => a - b),
    allowances:
      mentionsIn(body).filter((name) => FORGIVING.test(name)).length +
      exits.length +
      tagged(body, 'mock', 'skip', 'skip.maybe').length,
    onEffects: effectChecksIn(body),
  };
}

/** Whether probes can be asked to show that `now` is as strong as `old`. */
export function mayBeAsStrong(old: Checks, now: Checks): boolean {
  return (
    old.depths.every((depth, at) => (now.depths[at] ?? Infinity) <= depth) &&
    now.allowances <= old.allowances &&
    old.onEffects.every((check) => now.onEffects.includes(check))
  );
}

function isCall(node: Syntax): boolean {
  return /^(?:call|new_expression)$/.test(node.type) && !is(node, 'assertion');
}

function depthsIn(node: Syntax, depth: number): number[] {
  // The condition under which a test fails outright is the assertion itself.
  if (is(node, 'assertion')) return LOOSE.test(node.source) ? [] : [Math.max(0, depth - +is(node, 'failure'))];
  const guards = is(node, 'branch', 'loop') || /^(?:lambda|binary_expression|boolean_operator)$/.test(node.type);
  return node.kids.flatMap((kid) => depthsIn(kid, depth + +guards));
}

function effectChecksIn(body: Syntax): string[] {
  const givesResult = (node: Syntax): boolean =>
    node.type === 'parameters' ||
    ((is(node, 'declaration', 'loop') || node.type === 'with_clause') && nodesOf(node).some(isCall));
  const computed = new Set(nodesOf(body).filter(givesResult).flatMap(boundIn));
  const isOnResult = (check: Syntax): boolean =>
    nodesOf(check).some(isCall) || namesIn(check).some((name) => computed.has(name));
  return tagged(body, 'assertion')
    .filter((check) => !is(check, 'failure'))
    .filter((check) => ON_CALLS.test(check.source) || ON_ABSENCE.test(check.source) || !isOnResult(check))
    .map(keyOf);
}
