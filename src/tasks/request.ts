import * as z from 'zod';
import { listOf } from '../config/schema.ts';
import { workerRequest } from '../job/worker-plan.ts';

export const words = z.string().regex(/\S/, 'Must not be blank');

/** What every text task takes. */
export const textRequest = {
  output: words.optional().describe('A file to write the result to.'),
  force: z.boolean().optional().describe('Lets `output` replace an existing file.'),
  repo: words.optional().describe('The folder that relative paths start from. Default: the current one.'),
  ...workerRequest,
};

export type TextRequest = z.infer<z.ZodObject<typeof textRequest>>;

/** Material to go with a question. agy sees nothing else of the caller's. */
export const materialRequest = {
  input: listOf(words, 'a path').optional().describe('Text files to send along, with secrets redacted.'),
  text: z.string().optional().describe('Text to send along, with secrets redacted.'),
};

export type MaterialRequest = z.infer<z.ZodObject<typeof materialRequest>>;
