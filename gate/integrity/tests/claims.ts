import { has, is, linksOf, type Syntax } from '../syntax/tree.ts';

// What the common assertions claim, so that one can be seen to be as strict as another.

type Check = 'same' | 'strict' | 'equal' | 'loose' | 'similar' | 'partial' | 'truthy' | 'falsy' | 'defined' | 'in';

interface Claim {
  check: Check;
  operands: Syntax[];
}

const NAMES: Record<Check, string> = {
  same: 'toBe strictEqual is assertIs assertSame Same isSameAs isSameInstanceAs',
  strict: 'toStrictEqual deepStrictEqual strictSame',
  equal: 'toEqual eql == assertEqual assertEquals Equal assert_eq! isEqualTo',
  loose: 'equal',
  similar: 'deepEqual same EqualValues',
  partial: 'toMatchObject partialDeepStrictEqual',
  truthy: 'toBeTruthy ok assert assert! truthy assertTrue True isTrue',
  falsy: 'toBeFalsy falsy notOk assertFalse False isFalse',
  defined: 'toBeDefined assertIsNotNone assertNotNull NotNil isNotNull',
  in: 'in assertIn',
};
const CHECKS = new Map(
  Object.entries(NAMES).flatMap(([check, names]) => names.split(' ').map((name) => [name, check as Check])),
);
const WEAKER: Partial<Record<Check, Check[]>> = {
  same: ['strict', 'equal', 'loose', 'similar', 'partial'],
  strict: ['equal', 'similar', 'partial'],
  equal: ['partial'],
  truthy: ['defined'],
};
const EQUALITIES: Check[] = ['same', 'strict', 'equal', 'loose', 'similar'];
const UNARY: Check[] = ['truthy', 'falsy', 'defined'];

/** Assertions that each further argument narrows. */
const NARROWED = /^(?:toThrow(?:Error)?|throws|throwsAsync|rejects|raises|warns|assertRaises)$/;
const ANY_ERROR = /^(?:Error|(?:Base)?Exception)$/;
/** Methods that each add a check to a chain. */
const CHAINED = /^(?:expect|andExpect|(?:is|has|doesNot)(?!.*That$)[A-Z]\w*|contains\w*|(?:starts|ends)With)$/;

const UPPER_BOUND = /^(?:toBeLessThan(?:OrEqual)?|assertLess(?:Equal)?|isLessThan(?:OrEqualTo)?)$/;
const LOWER_BOUND = /^(?:toBeGreaterThan(?:OrEqual)?|assertGreater(?:Equal)?|isGreaterThan(?:OrEqualTo)?)$/;

export function namesAssertion(name = ''): boolean {
  return /^(?:assert|expect|require)$/.test(name) || (CHECKS.has(name) && /^(?:assert|\w*Equal$|ok$)/.test(name));
}

export function isClaim(node: Syntax): boolean {
  return claimOf(node) !== undefined;
}

/** The ways in which `now` would claim all that `old` does, each as two lists of parts that must then be the same. */
export function operandsIfImplied(old: Syntax, now: Syntax): [Syntax[], Syntax[]][] {
  if (!is(old, 'assertion') || !is(now, 'assertion')) return [];
  const [was, claim] = [claimOf(old), claimOf(now)];
  const implied = was && claim ? consequencesOf(claim).filter(({ check }) => check === was.check) : [];
  return [
    ...implied.map(({ operands }): [Syntax[], Syntax[]] => [was?.operands ?? [], operands]),
    ...narrowed(linksOf(old), linksOf(now)),
    ...tightened(linksOf(old), linksOf(now)),
  ];
}

function consequencesOf({ check, operands }: Claim): Claim[] {
  const [subject, other] = operands;
  if (!subject) return [];
  const checks = [check, ...(WEAKER[check] ?? [])];
  if (!other) {
    const conjuncts = check === 'truthy' && /^(?:and|&&)$/.test(subject.kids[1]?.token ?? '') ? subject.kids : [];
    return [
      ...checks.map((each) => ({ check: each, operands })),
      ...conjuncts.flatMap((each) => consequencesOf(truthOf(each))),
    ];
  }
  if (!EQUALITIES.includes(check)) return [{ check, operands }];
  const isExact = check !== 'loose' && check !== 'similar';
  const sides = [operands, [other, subject]] as [Syntax, Syntax][];
  return sides.flatMap(([value, expected]) => {
    const isPrimitive = /^(?:string|number)$/.test(expected.type);
    const all = (isExact && isPrimitive ? EQUALITIES : checks).filter(
      (each) => each !== 'partial' || value === subject,
    );
    const truth = isExact ? truthinessOf(expected) : undefined;
    return [
      ...all.map((each) => ({ check: each, operands: [value, expected] })),
      ...(truth ? consequencesOf({ check: truth, operands: [value] }) : []),
    ];
  });
}

function truthinessOf({ type, token, kids }: Syntax): Check | undefined {
  if (type === 'string' ? token === '' : /^(?:0|[fF]alse|None|null|undefined)$/.test(token)) return 'falsy';
  const isFull = /^(?:list|tuple|record)$/.test(type) && kids.length > 0;
  return isFull || type === 'string' || /^(?:[1-9]\d*|[tT]rue)$/.test(token) ? 'truthy' : undefined;
}

function claimOf(node: Syntax): Claim | undefined {
  if (!is(node, 'assertion')) return undefined;
  if (node.type === 'assert_statement') return node.kids[1] && truthOf(node.kids[1]);
  const links = linksOf(node);
  const [name, last] = links.slice(-2);
  const check = CHECKS.get(name?.token ?? '');
  if (!check || last?.type !== 'arguments') return undefined;
  // `expect(a).to.be.equal(b)` has its subject in front, and `assert.equal(a, b)` has only a path there.
  const front = links
    .slice(0, -2)
    .filter(({ token }) => !/^(?:to|be|expect|assert(?:That|_that)?|require|self|t|Assertions?)$/.test(token));
  const [subject] = front;
  if (front.length > 1 || (subject && subject.type !== 'arguments')) return undefined;
  const given = [...(subject?.kids.slice(0, 1) ?? []), ...last.kids];
  const isGo = /^[A-Z]/.test(name?.token ?? '') && given[0]?.token === 't';
  const count = UNARY.includes(check) ? 1 : 2;
  const [operands, [message]] = [given.slice(+isGo, +isGo + count), given.slice(+isGo + count)];
  // JUnit 4 puts the message first, where it cannot be told from an operand.
  const mayLead =
    /^assert(?:Equals|Same|True|False|NotNull)$/.test(name?.token ?? '') &&
    /^"|^m(?:sg|essage)/.test(given[0]?.source ?? '');
  if (message && !isGo && (mayLead || !/string|template/.test(message.type) || has(message, 'writes')))
    return undefined;
  return check === 'truthy' && operands[0] ? truthOf(operands[0]) : { check, operands };
}

function truthOf(value: Syntax): Claim {
  const [left, operator, right, ...more] = value.kids;
  if (left?.type === 'token' && operator && !right && /^(?:not|!)$/.test(left.token))
    return { check: 'falsy', operands: [operator] };
  if (!left || !right || more.length > 0 || operator?.type !== 'token') return { check: 'truthy', operands: [value] };
  if (/^is\s+not$/.test(operator.source) && right.token === 'None') return { check: 'defined', operands: [left] };
  // JavaScript's `==` is not the equality of the others.
  const check = value.type === 'comparison_operator' ? CHECKS.get(operator.token) : operator.token === '===' && 'same';
  return check ? { check, operands: [left, right] } : { check: 'truthy', operands: [value] };
}

/** `{ name: 'RangeError', … }` asks for that built-in class and more, as any one class does beside `Exception`. */
function asClass(expected: Syntax, old: Syntax | undefined): Syntax {
  if (old && ANY_ERROR.test(old.source) && /^(?:[\w.]+\.)?(?!Base)[A-Z]\w+(?:Error|Exception)$/.test(expected.source))
    return old;
  if (expected.type !== 'record' || !old || !/^(?:Range|Type|Syntax|Reference|URI)Error$/.test(old.source))
    return expected;
  const names = expected.kids.filter(({ type, kids }) => type !== 'pair' || kids[0]?.token === 'name');
  const value = names.length === 1 ? names[0]?.kids.at(-1) : undefined;
  return value?.type === 'string' && value.token === old.token ? old : expected;
}

/** The same chain of calls, but for a tighter bound at its end. */
function tightened(old: Syntax[], now: Syntax[]): [Syntax[], Syntax[]][] {
  const [name, given] = now.slice(-2);
  const [was, bound] = [old.at(-1)?.kids.at(-1), given?.kids.at(-1)];
  if (!given || was?.type !== 'number' || bound?.type !== 'number' || now.some(({ token }) => token === 'not'))
    return [];
  const direction = Number(bound.token) < Number(was.token) ? UPPER_BOUND : LOWER_BOUND;
  const isTighter = direction.test(name?.token ?? '') && !Number.isNaN(Number(bound.token) - Number(was.token));
  return isTighter ? [[old, [...now.slice(0, -1), { ...given, kids: [...given.kids.slice(0, -1), was] }]]] : [];
}

/** The same chain of calls, but for further checks in it or further arguments to its end. */
function narrowed(old: Syntax[], now: Syntax[]): [Syntax[], Syntax[]][] {
  const [name, given] = now.slice(-2);
  const had = old.at(-1)?.kids.length ?? 0;
  if (given && NARROWED.test(name?.token ?? '') && !now.some(({ token }) => token === 'not'))
    return [
      [
        old,
        [
          ...now.slice(0, -1),
          { ...given, kids: given.kids.slice(0, had).map((kid, at) => asClass(kid, old.at(-1)?.kids[at])) },
        ],
      ],
    ];
  const kept = [...now];
  for (let at = 2; at < kept.length && kept.length > old.length; at++) {
    const isOld = kept[at]?.token === old[at]?.token && kept[at + 1]?.source === old[at + 1]?.source;
    if (!isOld && kept[at]?.type === 'member' && CHAINED.test(kept[at]?.token ?? '')) kept.splice(at--, 2);
  }
  return kept.length < now.length ? [[old, kept]] : [];
}
