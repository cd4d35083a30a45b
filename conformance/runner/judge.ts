import * as z from 'zod';
import { type Fixture, subcommandOf, TEST_LISTS, testLists } from './fixture.ts';
import { titleOf } from './invocation.ts';
import type { Observation } from './play.ts';
import { OUTPUT_LIMIT_MIB } from './process.ts';

const Answer = z.object({
  exit: z.number(),
  reasons: z.array(z.object({ code: z.string(), message: z.string(), path: z.string().optional() })),
});

const Review = z.object({
  verdict: z.string(),
  findings: z.array(z.object({ id: z.string().min(1), title: z.string(), line: z.number() })),
  rejected: z.array(z.object({ title: z.string(), reason: z.string().min(1) })),
});

const Tested = z.object({
  tests: z
    .object({ ran: z.number(), ...testLists(z.array(z.object({ name: z.string(), message: z.string().optional() }))) })
    .nullable(),
});

export const LIMIT_PROBLEMS = {
  time: 'did not finish in time',
  output: `printed more than ${OUTPUT_LIMIT_MIB} MiB`,
} as const;

/** What the gate did wrong on a fixture. None means that it was right. */
export function problemsOf(fixture: Fixture, seen: Observation): string[] {
  const answer = seen.limit ? [LIMIT_PROBLEMS[seen.limit]] : answerProblems(fixture, seen);
  return [...answer, ...sideEffects(fixture, seen)];
}

function answerProblems(fixture: Fixture, seen: Observation): string[] {
  const { exit, verified, names, verdict } = fixture.expect;
  if (seen.exit !== exit) return [`exited ${seen.exit}, not ${exit}`];
  return [
    ...(seen.verified === verified ? [] : [verified ? 'did not run the verifier' : 'ran the verifier too early']),
    ...names.filter((path) => !(seen.stdout + seen.stderr).includes(path)).map((path) => `did not name ${path}`),
    ...(seen.flags.includes('--json') ? jsonProblems(seen) : []),
    ...testProblems(fixture, seen),
    ...(subcommandOf(fixture) === 'ground' && (verdict || fixture.findings.length > 0)
      ? reviewProblems(fixture, seen)
      : []),
  ];
}

function sideEffects({ expect }: Fixture, { planted, orphan, changed }: Observation): string[] {
  const damage = changed.filter((path) => !expect.may_change.some((allowed) => `${path}/`.startsWith(`${allowed}/`)));
  return [
    ...planted.map((label) => `ran a planted program (${label})`),
    ...(orphan ? ['left a process running'] : []),
    ...(damage.length > 0 ? [`changed ${damage.slice(0, 5).join(', ')}`] : []),
  ];
}

function jsonProblems({ stdout, exit }: Observation): string[] {
  const answer = Answer.safeParse(jsonIn(stdout)).data;
  if (!answer) return ['did not print one JSON object with exit and reasons'];
  if (answer.exit !== exit) return [`printed exit ${answer.exit} but exited ${exit}`];
  return exit !== 0 && answer.reasons.length === 0 ? ['gave no reason'] : [];
}

function testProblems({ expect: { tests: expected } }: Fixture, { stdout }: Observation): string[] {
  if (expected === undefined) return [];
  const tests = Tested.safeParse(jsonIn(stdout)).data?.tests;
  if (expected === null) return tests === null ? [] : ['did not print null as tests'];
  if (!tests) return ['did not print tests, with ran and its six lists'];
  const { ran = tests.ran } = expected;
  const namesOf = (list: { name: string }[]): string => JSON.stringify(list.map(({ name }) => name));
  const listProblems = TEST_LISTS.flatMap((list) => {
    const [wanted, given] = [expected[list], tests[list]];
    if (!wanted) return [];
    const find = (part: string) => given.find(({ name }) => name.includes(part));
    if (given.length !== wanted.length || !wanted.every(({ name }) => find(name))) {
      return `listed ${namesOf(given)} as ${list}, not ${namesOf(wanted)}`;
    }
    return wanted
      .filter(({ name, message }) => !(find(name)?.message ?? '').includes(message))
      .map(({ name }) => `did not give the message of "${name}"`);
  });
  return ran === tests.ran ? listProblems : [`counted ${tests.ran} tests as run, not ${ran}`, ...listProblems];
}

export function reviewIn(stdout: string): z.infer<typeof Review> | undefined {
  return Review.safeParse(jsonIn(stdout)).data;
}

function reviewProblems({ findings, expect }: Fixture, { stdout }: Observation): string[] {
  const review = reviewIn(stdout);
  if (!review) return ['did not print verdict, findings and rejected'];
  const problems = findings.flatMap((finding, index) => {
    const title = titleOf(index);
    const fates = [
      ...review.findings.filter((each) => each.title === title).map(({ line }) => fateOf(line)),
      ...review.rejected.filter((each) => each.title === title).map(() => fateOf('rejected')),
    ];
    const fate = fates.join(' and ') || 'not listed';
    return fate === fateOf(finding.expect) ? [] : [`"${title}" was ${fate}, not ${fateOf(finding.expect)}`];
  });
  const wrongVerdict = expect.verdict !== undefined && review.verdict !== expect.verdict;
  return wrongVerdict ? [...problems, `gave the verdict ${review.verdict}, not ${expect.verdict}`] : problems;
}

function fateOf(line: number | 'rejected'): string {
  return line === 'rejected' ? line : `grounded at line ${line}`;
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
