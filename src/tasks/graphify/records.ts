import { join } from 'node:path';
import * as z from 'zod';
import { sha256 } from '../../../base/files.ts';
import type { Outcome } from '../../../base/outcome.ts';
import { stateFolder } from '../../state/folders.ts';
import { readCached, writeStored } from '../../state/stored.ts';

/** `update` is held while graphify runs, and `queue` by the one process that works off `pending`. */
export function graphFile(
  root: string,
  name: 'update' | 'queue' | 'pending' | 'record.json' | 'hook-job.json',
): string {
  return join(stateFolder('graphify', sha256(root).slice(0, 16)), name);
}

const RecordSchema = z.object({
  version: z.literal(1),
  last: z
    .object({
      at: z.string(),
      job: z.string().optional(),
      exit: z.int(),
      reasons: z.array(z.object({ code: z.string(), message: z.string() })),
    })
    .optional(),
  /** HEAD when the last update that passed began. */
  commit: z.string().optional(),
});

export type GraphRecord = z.infer<typeof RecordSchema>;

export function readGraphRecord(root: string): GraphRecord {
  return readCached(graphFile(root, 'record.json'), RecordSchema) ?? { version: 1 };
}

export function recordUpdate(root: string, { exit, reasons }: Outcome, job?: string, commit?: string): void {
  const last = { at: new Date().toISOString(), job, exit, reasons };
  writeStored(graphFile(root, 'record.json'), { ...readGraphRecord(root), last, ...(commit && { commit }) });
}
