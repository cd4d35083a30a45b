import { rmSync } from 'node:fs';
import * as z from 'zod';
import { jobFile, readJobFile } from '../../job/store.ts';
import { writeStored } from '../../state/stored.ts';

const entry = z.object({ mode: z.string(), oid: z.string() }).optional();

/** What one path was given: the job's change from `base` to `source`, which left `result` there. */
const TakenSchema = z.object({ path: z.string(), base: entry, source: entry, result: entry });
export type Taken = z.infer<typeof TakenSchema>;

/** `tree` is the attempt that the checkout last took whole. */
const AppliedSchema = z.object({ tree: z.string().optional(), files: z.array(TakenSchema) });
export type AppliedFiles = z.infer<typeof AppliedSchema>;

/** Written before the first file is, with what each path holds then. */
const ApplyingSchema = z.array(TakenSchema.extend({ before: entry }));
export type Applying = z.infer<typeof ApplyingSchema>;

/** A file of the job's with one value for each of the user's checkouts. It exists only while it has any. */
class PerCheckout<Value> {
  readonly #name: 'applied.json' | 'applying.json';
  readonly #schema: z.ZodType<Record<string, Value>>;

  constructor(name: 'applied.json' | 'applying.json', schema: z.ZodType<Value>) {
    this.#name = name;
    this.#schema = z.record(z.string(), schema);
  }

  read(job: string): Record<string, Value> {
    return readJobFile(job, this.#name, this.#schema) ?? {};
  }

  write(job: string, root: string, value: Value | undefined): void {
    const { [root]: _replaced, ...others } = this.read(job);
    const all = value === undefined ? others : { ...others, [root]: value };
    if (Object.keys(all).length > 0) writeStored(jobFile(job, this.#name), all);
    else rmSync(jobFile(job, this.#name), { force: true });
  }

  move(job: string, from: string, to: string): void {
    const { [from]: value, ...others } = this.read(job);
    if (value !== undefined) writeStored(jobFile(job, this.#name), { ...others, [to]: value });
  }
}

export const applied = new PerCheckout('applied.json', AppliedSchema);
export const applying = new PerCheckout('applying.json', ApplyingSchema);
