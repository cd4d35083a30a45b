import * as z from 'zod';
import { FAIL_ON } from '../../gate/grounding/index.ts';
import { editSettings } from '../config/schema.ts';
import { workerRequest } from '../job/worker-plan.ts';

/** In UTF-8 bytes. It goes into every prompt, and has to leave room for the code. */
export const STEERING_LIMIT = 32_000;

const steeringText = z
  .string()
  .refine((text) => Buffer.byteLength(text) <= STEERING_LIMIT, `is longer than ${STEERING_LIMIT} bytes`);
const name = z.string().min(1).max(4096);
const names = z.array(name).max(1000);

const shared = {
  ...workerRequest,
  repo: name.optional().describe('A folder of the repository, by default the current one. Paths start from it.'),
  context: steeringText.optional().describe('Background, such as what the change is for.'),
  shell: z.boolean().optional().describe('Gives the model a shell in the sandbox. Only for code that you trust.'),
};

const targetSchema = z.strictObject({
  uncommitted: z.boolean().optional().describe('Uncommitted work, untracked files included. This is the default.'),
  staged: z.boolean().optional().describe('What is staged for the next commit.'),
  base: name.optional().describe('The commits since HEAD left this branch; with uncommitted, that work too.'),
  commit: name.optional().describe('One commit, against its first parent.'),
  job: name.optional().describe("A job's candidate. This second opinion never counts as acceptance."),
  paths: names.optional().describe('Globs. Alone, these files are reviewed whole; otherwise they narrow the target.'),
  files: names.optional().describe('Files, each as PATH or PATH:FIRST-LAST.'),
  symbol: name.optional().describe('A function, class or type, as NAME, Owner.NAME or PATH:NAME.'),
  text: z.string().optional().describe('Code to review that is in no file.'),
  name: name.optional().describe('The path to show for text.'),
  lang: z.string().max(40).optional().describe('The language of text.'),
  start_line: z.int().min(1).max(1_000_000).optional().describe('The number of the first line of text.'),
  agentic: z.boolean().optional().describe('Lets the reviewer of files, a symbol or text read the repository too.'),
});
export type Target = z.infer<typeof targetSchema> & { repo?: string };

export const ReviewRequestSchema = z.strictObject({
  ...shared,
  ...targetSchema.shape,
  focus: steeringText.optional().describe('What to look at most.'),
  adversarial: z.boolean().optional().describe('Challenges the design too.'),
  security: z.boolean().optional().describe('Makes it a security review.'),
  models: z.array(name).min(1).max(5).optional().describe('Models that each review everything.'),
  fail_on: z.enum(FAIL_ON).optional().describe('The least severity that makes the exit 10. The default is high.'),
  previous: name.optional().describe('The JSON result of an earlier review, to compare with.'),
  reproduce: z
    .boolean()
    .optional()
    .describe('Has a failing test written for each finding that reaches fail_on. Runs the code.'),
  verify: editSettings.verify.describe('With reproduce: the commands that run the tests.'),
  setup: editSettings.setup.describe('With reproduce: the commands that install dependencies.'),
  max_parts: z.int().min(1).max(1000).optional().describe('The most prompts for each model. The default is 64.'),
});
export type ReviewRequest = z.infer<typeof ReviewRequestSchema>;

export const ExploreRequestSchema = z.strictObject({
  ...shared,
  question: steeringText.optional().describe('Without one, the answer is an inventory of the repository.'),
  paths: names.max(100).optional().describe('Where to look first.'),
  commit: name.optional().describe('The revision to read. By default it is the working files.'),
});
export type ExploreRequest = z.infer<typeof ExploreRequestSchema>;
