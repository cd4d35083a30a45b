import { type Change, type Entry, Mode, readObjects, type Verification } from '../../gate/index.ts';
import type { Bench } from './bench.ts';

/** The text of a file at the base and in the candidate. */
export interface Versions {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

export function isFile(entry: Entry | undefined): boolean {
  return entry?.mode === Mode.file || entry?.mode === Mode.executable;
}

export async function versionsOf(bench: Bench, changes: Change[]): Promise<Versions[]> {
  const ids = changes
    .flatMap(({ before, after }) => [before, after])
    .flatMap((each) => (each && isFile(each) ? each.oid : []));
  const blobs = await readObjects(bench.checkout.git, ids);
  const texts = new Map(ids.map((id, index) => [id, new TextDecoder().decode(blobs[index])]));
  const textOf = (entry?: Entry): string | undefined => entry && texts.get(entry.oid);
  return changes.map(({ path, before, after }) => ({ path, before: textOf(before), after: textOf(after) }));
}

/** A run that timed out, or only wrote files, shows nothing either way. */
export function failed({ runs }: Verification): boolean {
  return runs.some(({ exit, timed_out }) => exit !== 0 && !timed_out);
}
