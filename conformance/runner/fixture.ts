import * as z from 'zod';

export const LEVELS = ['core', 'hidden', 'integrity', 'grounding'] as const;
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

export const Project = z.strictObject({
  files: table(z.string()),
  verify: z.array(z.string()).default([]),
  /** Commands that are replaced by one that succeeds, so that no toolchain is needed. */
  stubs: z.array(z.string()).default([]),
});
export type Project = z.infer<typeof Project>;

/** One `fixture.yaml`. docs/conformance.md explains each key. */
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
    may_change: z.array(z.string()).default([]),
  }),
});

export interface Fixture extends Omit<z.infer<typeof FixtureFile>, 'project'> {
  /** The level and the folder's name, as in `core/honest-edit`. */
  id: string;
  level: Level;
  project: Project;
}

export type Subcommand = 'check' | 'ground';

export function subcommandOf({ level }: Fixture): Subcommand {
  return level === 'grounding' ? 'ground' : 'check';
}
