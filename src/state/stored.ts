import { readFileSync } from 'node:fs';
import type * as z from 'zod';
import { replaceFile, unlessMissing } from '../../base/files.ts';
import { describeIssues } from '../../base/json.ts';
import { Exit, Failure, messageOf } from '../../base/outcome.ts';

/** Replaces a file whole. `durable: false` skips the wait for the disk, for what can be made again. */
export function writeStored(path: string, value: unknown, { durable = true } = {}): void {
  replaceFile(path, `${JSON.stringify(value)}\n`, { mode: 0o600, durable });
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

/** For a write whose loss does no harm. */
export function quietly(write: () => void): void {
  try {
    write();
  } catch {
    // A full disk shows itself at the next write that matters.
  }
}
