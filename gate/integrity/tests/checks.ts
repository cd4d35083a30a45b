import { boundIn, is, keyOf, namesIn, nodesOf, type Syntax, tagged } from '../syntax/tree.ts';

// A few probes cannot try every assertion of a test. These are the kinds that they are likeliest to pass by.

const LOOSE =
  /toBe(?:Defined|Truthy|Falsy)|expect\.any|\bANY\b|NotN(?:one|il|ull)|is not None|\.is_(?:ok|some)\(|\btypeof\b|[iI]s_?[iI]nstance|^assert(?:\.ok)?[ (][\w.]+\)?$/;
const ON_CALLS = /[cC]alled|[cC]all_?(?:[cC]ount|args)|\.calls\b|[aA]waited|\bAssert(?:Expectations|NumberOfCalls)/;
const ON_ABSENCE =
  /\bnot(?:\.to(?:Contain|Match|Throw|HaveProperty)| in\b)|Not(?:In|Contain|Regex|Panic)|doesNot|!.*\b(?:includes|contains|has)\(/;

export interface Checks {
  /** How many ask for more than some value, or one of some type. */
  firm: number;
  onEffects: string[];
}

export function checksIn(body: Syntax | undefined): Checks {
  if (!body) return { firm: 0, onEffects: [] };
  return {
    firm: tagged(body, 'assertion').filter(({ source }) => !LOOSE.test(source)).length,
    onEffects: effectChecksIn(body),
  };
}

/** Whether probes can be asked to show that `now` is as strong as `old`. */
export function mayBeAsStrong(old: Checks, now: Checks): boolean {
  return now.firm >= old.firm && old.onEffects.every((check) => now.onEffects.includes(check));
}

/**
 * The keys of a test's assertions that a wrong value cannot be relied on to trip: those on a mock's calls, on what is
 * absent, and on state that the test did not get from a call.
 */
function effectChecksIn(body: Syntax): string[] {
  const isCall = (node: Syntax): boolean => /^(?:call|new_expression)$/.test(node.type) && !is(node, 'assertion');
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
