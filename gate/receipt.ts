import { open } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as z from 'zod';
import { createFile } from '../base/files.ts';
import { describeIssues, readUpTo } from '../base/json.ts';
import { messageOf, usageError } from '../base/outcome.ts';
import { redactSecrets } from '../base/secrets/index.ts';
import type { Findings, Judgement } from './judgement.ts';
import { ProbeEvidenceSchema } from './probes/evidence.ts';

const RECEIPT_LIMIT_BYTES = 16 * 1024 * 1024;
const objectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, 'Not a full git object id');
const digest = z.string().regex(/^[0-9a-f]{64}$/, 'Not a SHA-256 digest');
const strings = z.array(z.string());

const reasons = z.array(z.object({ code: z.string(), message: z.string(), path: z.string().optional() }));

export const NamedTestSchema = z.object({
  name: z.string(),
  file: z.string().optional(),
  message: z.string().optional(),
});

/** The fields of `Findings`, with each test in the form given. Records from 0.1.0 have none of them. */
export function findingsShape<Shape extends z.ZodRawShape>(test: z.ZodObject<Shape>) {
  const tests = z.array(test);
  const lists = { added: tests, broken: tests, fixed: tests, missing: tests, flaky: tests, already_failing: tests };
  const on_base = z.enum(['fails', 'passes', 'cannot_load', 'hangs', 'not_measured']);
  return {
    tests: z
      .object({ ran: z.int(), ...lists })
      .nullable()
      .optional()
      .describe('Null when no runner gave results.'),
    skipped_tests: z.int().optional(),
    new_tests: z.array(test.extend({ on_base })).optional().describe('How each fares without the change.'),
    probes: ProbeEvidenceSchema.nullable().optional().describe('Null when they showed nothing.'),
    dependencies: z
      .array(z.object({ name: z.string(), from: z.string().nullable(), to: z.string().nullable() }))
      .optional(),
    holds: reasons.optional().describe('The reasons that wait for a person.'),
    notes: strings.optional().describe('What was proved, and what was not measured.'),
  };
}

export const ApprovalSchema = z.object({
  by: z.string().describe("The person's git identity, by their own word."),
  at: z.string(),
  holds: reasons.describe('What was held, and has their consent.'),
});
export type Approval = z.infer<typeof ApprovalSchema>;

export const ReceiptSchema = z.object({
  kind: z.literal('agy-gate-receipt'),
  version: z.literal(1),
  signed: z.literal(false).describe('Anyone can write a receipt. Check one with `agy-gate receipt verify --rerun`.'),
  created_at: z.string(),
  gate_version: z.string(),
  verdict: z.enum(['passed', 'rejected', 'held', 'failed']),
  exit: z.int(),
  reasons,
  ...findingsShape(NamedTestSchema.omit({ message: true })),
  approval: ApprovalSchema.optional(),
  base: objectId,
  tree: objectId,
  changes: z.array(z.object({ path: z.string(), change: z.enum(['created', 'modified', 'deleted']) })),
  kept_out: strings.optional().describe('Changes that the verifiers saw, but that --allow keeps out of the tree.'),
  policy: z.object({
    only: strings,
    allow: strings,
    protect: strings,
    unprotect: strings,
    expect_edits: z.boolean(),
    verify: strings,
    results: strings.optional(),
    known_failures: z.boolean().optional(),
  }),
  envelope_sha256: digest,
  sandbox: z.enum(['on', 'off']),
  verifiers: z.array(
    z.object({
      command: z.string(),
      exit: z.int(),
      timed_out: z.boolean(),
      duration_ms: z.number(),
      output_sha256: digest,
    }),
  ),
  job: z
    .object({
      id: z.string(),
      commit: objectId,
      branch: z.string().optional().describe('Where `land` put the same tree.'),
      setup: strings,
      prove: strings,
      holdout: z.boolean(),
      network: z.boolean().describe('Whether the verifiers had the network.'),
    })
    .optional(),
  worker: z
    .object({
      agy_version: z.string(),
      model: z.string().nullable(),
      persona: z.object({ name: z.string(), sha256: digest }).optional(),
      usage: z.record(z.string(), z.number()),
    })
    .optional(),
});

export type Receipt = z.infer<typeof ReceiptSchema>;
/** A judgement, or an attempt that ended before there was evidence. */
export type Attested = Omit<Judgement, keyof Findings> & Partial<Findings> & { approval?: Approval };
export type Provenance = Pick<Receipt, 'gate_version' | 'job' | 'worker'>;

/** What follows the first line of these is a test's own output. */
const QUOTES_OUTPUT = new Set(['test_failed', 'test_already_failing', 'flaky_test']);

/** The schema drops all output, and secrets are taken out of the text that remains. */
export async function createReceipt(judgement: Attested, provenance: Provenance): Promise<Receipt> {
  const header = { kind: 'agy-gate-receipt', version: 1, signed: false, created_at: new Date().toISOString() };
  const receipt = ReceiptSchema.parse({ ...header, ...judgement, ...provenance }, { jitless: true });
  const redactAll = (texts: string[]): Promise<string[]> => Promise.all(texts.map((text) => redactSecrets(text)));
  receipt.policy.verify = await redactAll(receipt.policy.verify);
  if (receipt.job) receipt.job.setup = await redactAll(receipt.job.setup);
  for (const run of receipt.verifiers) run.command = await redactSecrets(run.command);
  for (const reason of [...receipt.reasons, ...(receipt.holds ?? []), ...(receipt.approval?.holds ?? [])])
    reason.message = await redactSecrets(
      QUOTES_OUTPUT.has(reason.code) ? reason.message.replace(/\n.*/s, '') : reason.message,
    );
  for (const survivor of [...(receipt.probes?.survived ?? []), ...(receipt.probes?.unconfirmed ?? [])])
    survivor.change = await redactSecrets(survivor.change);
  for (const gap of receipt.probes?.not_measured ?? []) gap.why = await redactSecrets(gap.why);
  receipt.notes &&= await redactAll(receipt.notes);
  const { ran: _, ...lists } = receipt.tests ?? {};
  const tests = [...Object.values<{ name: string }[]>(lists).flat(), ...(receipt.new_tests ?? [])];
  // Few names hold a secret, and there may be thousands, so they are searched all at once first.
  const names = tests.map(({ name }) => name).join('\n');
  if ((await redactSecrets(names)) !== names) for (const test of tests) test.name = await redactSecrets(test.name);
  return receipt;
}

/** The receipt appears whole or not at all, survives a power cut, and never replaces a file. */
export async function writeReceipt(path: string, receipt: Receipt): Promise<void> {
  if (!createFile(path, `${JSON.stringify(receipt, null, 2)}\n`)) throw receiptExists(path);
  const folder = await open(dirname(path));
  await folder.sync().finally(() => folder.close());
}

export function receiptExists(path: string): Error {
  return usageError('receipt_exists', `${path} exists, and a receipt never replaces a file. Choose another name.`);
}

export async function readReceipt(path: string): Promise<Receipt> {
  const bytes = await readUpTo(path, RECEIPT_LIMIT_BYTES, 'receipt');
  try {
    if (bytes.length > RECEIPT_LIMIT_BYTES) throw new Error('it is larger than 16 MiB');
    return ReceiptSchema.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch (error) {
    const cause = error instanceof z.ZodError ? describeIssues(error).slice(0, 5).join('; ') : messageOf(error);
    throw usageError('malformed_receipt', `${path} is not a version 1 receipt: ${cause}`);
  }
}
