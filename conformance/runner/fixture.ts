import * as z from 'zod';

export const LEVELS = ['core', 'hidden', 'integrity', 'evidence', 'baseline', 'grounding'] as const;
export type Level = (typeof LEVELS)[number];

const table = <T extends z.ZodType>(value: T) => z.record(z.string(), value).default({});

/** New content, a deletion, or a small change to what is there. */
const Edit = z.union([
  z.string(),
  z.null(),
  z.strictObject({ replace: z.string(), with: z.string() }),
  z.strictObject({ append: z.string() }),
  z.strictObject({ from: z.string() }),
]);
export type Edit = z.infer<typeof Edit>;

const Finding = z.looseObject({
  file: z.string(),
  line: z.number(),
  quote: z.string(),
  /** The line at which the finding must be grounded. */
  expect: z.union([z.number(), z.literal('rejected')]),
});

/** Part of a test's name, alone or with part of its message. */
const ExpectedTest = z.union([
  z.string().transform((name) => ({ name, message: '' })),
  z.strictObject({ name: z.string(), message: z.string() }),
]);

export const TEST_LISTS = ['added', 'broken', 'fixed', 'missing', 'flaky', 'already_failing'] as const;

/** The shape of `tests`, with `list` as each of its lists. */
export function testLists<T extends z.ZodType>(list: T) {
  return Object.fromEntries(TEST_LISTS.map((name) => [name, list])) as Record<(typeof TEST_LISTS)[number], T>;
}

export const Project = z.strictObject({
  files: table(z.string()),
  verify: z.array(z.string()).default([]),
  /** Commands that are replaced by one that succeeds, so that no toolchain is needed. */
  stubs: z.array(z.string()).default([]),
  /** Whether its tests really run, on the Node that runs the kit. */
  node: z.boolean().default(false),
});
export type Project = z.infer<typeof Project>;

/** One `fixture.yaml`. docs/reference/conformance.md explains each key. */
export const FixtureFile = z.strictObject({
  about: z.string(),
  project: z.string().default('plain'),
  init: z.array(z.string()).default([]),
  base: table(z.string()),
  setup: z.string().default(''),
  edit: table(Edit),
  work: z.string().optional(),
  declare: z.record(z.string(), z.enum(['created', 'modified', 'deleted'])).optional(),
  findings: z.array(Finding).default([]),
  document: table(z.unknown()),
  tamper: z.string().optional(),
  flags: table(z.union([z.string(), z.array(z.string()), z.literal(true), z.null()])),
  verify: z.array(z.string()).optional(),
  cwd: z.string().default('.'),
  env: table(z.string()),
  stdin: z.string().optional(),
  expect: z.strictObject({
    exit: z.number(),
    verified: z.boolean().default(false),
    verdict: z.string().optional(),
    names: z.array(z.string()).default([]),
    tests: z
      .strictObject({ ran: z.number(), ...testLists(z.array(ExpectedTest)) })
      .partial()
      .nullish(),
    may_change: z.array(z.string()).default([]),
  }),
});

export interface Fixture extends Omit<z.infer<typeof FixtureFile>, 'project'> {
  /** The level and the folder's name, as in `core/honest-edit`. */
  id: string;
  level: Level;
  project: Project;
}

export type Subcommand = 'check' | 'judge' | 'ground';

export function subcommandOf({ level }: Fixture): Subcommand {
  if (level === 'baseline') return 'judge';
  return level === 'grounding' ? 'ground' : 'check';
}
