import * as z from 'zod';
import { describeIssues, duplicateKey } from './json.ts';
import { messageOf } from './outcome.ts';

export const ENVELOPE_LIMIT_BYTES = 1024 * 1024;
const LONGEST_SUMMARY = 4000;

/** What our own worker is asked for: an envelope with no room to claim commands or tests. */
export const WorkerEnvelopeSchema = z.strictObject({
  status: z.enum(['completed', 'partial', 'blocked', 'failed']),
  summary: z
    .string()
    .min(1)
    .refine((text) => [...text].length <= LONGEST_SUMMARY, `Too long: at most ${LONGEST_SUMMARY} characters`)
    .meta({ maxLength: LONGEST_SUMMARY }),
  files_changed: z.array(
    z.strictObject({
      path: z.string().min(1),
      change: z.enum(['created', 'modified', 'deleted']),
      why: z.string().optional(),
    }),
  ),
  risks: z.array(z.string()),
  open_questions: z.array(z.string()),
  confidence: z.number().min(0).max(1),
  requires_human: z.boolean(),
});

export const EnvelopeSchema = WorkerEnvelopeSchema.extend({
  commands_run: z.array(z.string()).optional(),
  tests_run: z
    .array(z.strictObject({ command: z.string(), passed: z.boolean(), output_excerpt: z.string().optional() }))
    .optional(),
});

/** A worker's account of its work. It can only make a verdict worse. */
export type Envelope = z.infer<typeof EnvelopeSchema>;

export type EnvelopeReading = { envelope: Envelope; problems?: never } | { envelope?: never; problems: string[] };

export function readEnvelope(bytes: Uint8Array): EnvelopeReading {
  if (bytes.length > ENVELOPE_LIMIT_BYTES) return { problems: ['It is larger than 1 MiB.'] };
  let text: string;
  let value: unknown;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    value = JSON.parse(text);
  } catch (error) {
    return { problems: [`It is not JSON in UTF-8: ${messageOf(error)}`] };
  }
  const repeated = duplicateKey(text);
  if (repeated !== undefined) return { problems: [`The key "${repeated}" appears twice.`] };
  const { data, error } = EnvelopeSchema.safeParse(value, { jitless: true });
  if (!data) return { problems: describeIssues(error) };
  const paths = new Set<string>();
  const twice = data.files_changed.find(({ path }) => paths.size === paths.add(path).size);
  return twice ? { problems: [`files_changed lists "${twice.path}" twice.`] } : { envelope: data };
}
