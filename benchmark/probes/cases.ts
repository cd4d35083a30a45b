import * as z from 'zod';

const ProjectSchema = z.strictObject({
  repository: z.string().describe('A clone.'),
  commits: z.array(z.string()).min(1),
  verify: z.string().describe('Runs its tests, with nothing left to install.'),
  peer: z.enum(['stryker', 'mutmut', 'cargo-mutants']),
  program: z.string().describe('Where the peer is installed.'),
  options: z.array(z.string()).default([]).describe("More of the peer's arguments, such as Stryker's test runner."),
  modules: z.string().optional().describe('A `node_modules` folder with what the tests and Stryker need.'),
});

export const CasesSchema = z.strictObject({
  env: z.record(z.string(), z.string()).default({}).describe('For both sides, such as `PATH` and `RUSTUP_HOME`.'),
  projects: z.array(ProjectSchema).min(1),
});

export type Project = z.infer<typeof ProjectSchema>;

/** One commit, checked out. */
export interface Change {
  project: Project;
  root: string;
  /** The lines that it adds or alters in each file of the product. */
  lines: Map<string, number[]>;
}
