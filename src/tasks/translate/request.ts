import * as z from 'zod';
import { listOf } from '../../config/schema.ts';
import { textRequest, words } from '../request.ts';

export const SOURCE_LIMIT_BYTES = 500_000;

const phrase = words.max(500);

/** How to translate. Each of these goes into the prompt. */
export const StyleSchema = z.object({
  to: phrase.describe('The language to translate into, by name or code.'),
  from: phrase.optional().describe('The language of the source. Default: agy works it out.'),
  variant: phrase.optional().describe('A regional form or script, such as "Brazilian".'),
  tone: phrase.optional().describe('Such as "formal".'),
  audience: phrase.optional().describe('Who will read it.'),
  notes: words.max(10_000).optional().describe('Any further guidance.'),
});

export type Style = z.infer<typeof StyleSchema>;

export const TranslateRequestSchema = z.strictObject({
  text: z.string().optional().describe('The text or Markdown to translate.'),
  input: words.optional().describe('A file to translate, in place of `text`.'),
  ...StyleSchema.shape,
  keep: listOf(phrase).optional().describe('Terms to leave as they are.'),
  glossary: words.optional().describe('A JSON or CSV file of terms and their translations, where = keeps a term.'),
  strict: z.boolean().optional().describe('Any difference in structure or terms is exit 11, and writes no file.'),
  ...textRequest,
});

export type TranslateRequest = z.infer<typeof TranslateRequestSchema>;
