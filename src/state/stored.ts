import { randomUUID } from 'node:crypto';
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import type * as z from 'zod';
import { describeIssues, Exit, Failure, messageOf, unlessMissing } from '../../gate/index.ts';

/** Replaces a file whole. `durable: false` skips the wait for the disk, for what can be made again. */
export function writeStored(path: string, value: unknown, { durable = true } = {}): void {
  // Not write-file-atomic, which takes a short write for a whole one, and so cuts the record when the disk fills.
  const draft = `${path}.${randomUUID()}`;
  try {
    writeFileSync(draft, `${JSON.stringify(value)}\n`, { mode: 0o600, flush: durable });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Gives `undefined` for a missing file, and throws `damaged_record` for one that does not fit the schema. */
export function readStored<T>(path: string, schema: z.ZodType<T>, next = 'Nothing was changed.'): T | undefined {
  const text = unlessMissing(() => readFileSync(path, 'utf8'));
  if (text === undefined) return undefined;
  let cause: string;
  try {
    const parsed = schema.safeParse(JSON.parse(text), { jitless: true });
    if (parsed.success) return parsed.data;
    cause = describeIssues(parsed.error).slice(0, 3).join('; ');
  } catch (error) {
    cause = messageOf(error);
  }
  const message = `is damaged, or from a newer agy-gate (${cause}). ${next}`;
  throw new Failure(Exit.internal, { code: 'damaged_record', path, message });
}

/** For a file that only saves time or shows progress, where damage means the same as absence. */
export function readCached<T>(path: string, schema: z.ZodType<T>): T | undefined {
  try {
    return readStored(path, schema);
  } catch {
    return undefined;
  }
}
