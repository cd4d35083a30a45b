// zod's small build, because every `check` loads this and the full one takes several milliseconds more.

import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import { describeIssues, duplicateKey } from '../base/json.ts';
import { messageOf } from '../base/outcome.ts';

export const ENVELOPE_LIMIT_BYTES = 1024 * 1024;
const LONGEST_SUMMARY = 4000;

const LONGEST_PATH = 4096;
/** More than a valid envelope of the largest size lists, and few enough that a fault in each can be reported. */
const LONGEST_LIST = 35_000;

const text = z.string().check(z.minLength(1));

const account = {
  status: z.enum(['completed', 'partial', 'blocked', 'failed']),
  summary: text.check(
    z.refine((summary) => [...summary].length <= LONGEST_SUMMARY, `Too long: at most ${LONGEST_SUMMARY} characters`),
    z.meta({ maxLength: LONGEST_SUMMARY }),
  ),
  files_changed: z.array(
    z.strictObject({
      path: text.check(z.maxLength(LONGEST_PATH)),
      change: z.enum(['created', 'modified', 'deleted']),
      why: z.optional(z.string()),
    }),
  ),
  risks: z.array(z.string()),
  open_questions: z.array(z.string()),
  confidence: z.number().check(z.gte(0), z.lte(1)),
  requires_human: z.boolean(),
  harmless_probes: z.optional(z.array(z.strictObject({ path: z.string(), line: z.int(), why: z.string() }))),
};

/** What our own worker is asked for: an envelope with no room to claim commands or tests. */
export const WorkerEnvelopeSchema = z.strictObject(account);

export const EnvelopeSchema = z.strictObject({
  ...account,
  commands_run: z.optional(z.array(z.string())),
  tests_run: z.optional(
    z.array(z.strictObject({ command: z.string(), passed: z.boolean(), output_excerpt: z.optional(z.string()) })),
  ),
});

/** A worker's account of its work. It can only make a verdict worse. */
export type Envelope = z.infer<typeof EnvelopeSchema>;

export type EnvelopeReading = { envelope: Envelope; problems?: never } | { envelope?: never; problems: string[] };

export function readEnvelope(bytes: Uint8Array): EnvelopeReading {
  if (bytes.length > ENVELOPE_LIMIT_BYTES) return { problems: ['It is larger than 1 MiB.'] };
  let json: string;
  let value: unknown;
  try {
    json = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    value = JSON.parse(json);
  } catch (error) {
    return { problems: [`It is not JSON in UTF-8: ${messageOf(error)}`] };
  }
  const repeated = duplicateKey(json);
  if (repeated !== undefined) return { problems: [`The key "${repeated}" appears twice.`] };
  if (Object.values(value ?? {}).some((field) => Array.isArray(field) && field.length > LONGEST_LIST)) {
    return { problems: [`A list has more than ${LONGEST_LIST} items.`] };
  }
  const { data, error } = EnvelopeSchema.safeParse(value, { jitless: true, error: english().localeError });
  if (!data) return { problems: describeIssues(error).slice(0, 50) };
  const paths = new Set<string>();
  const twice = data.files_changed.find(({ path }) => paths.size === paths.add(path).size);
  return twice ? { problems: [`files_changed lists "${twice.path}" twice.`] } : { envelope: data };
}
