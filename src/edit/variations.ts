import { type Change, type Entry, Mode } from '../../base/git/change.ts';
import { readObjects } from '../../base/git/objects.ts';
import type { Verification } from '../../gate/verifiers.ts';
import type { Bench } from './bench.ts';

/** No language parses this. Verifiers that pass with it in place never read the file. */
export const UNUSABLE = ')]}> agy-gate made this file unusable, to see whether the verifiers notice \\ " \' `\n';

/** Takes one line for the report, from a proof that holds. */
export type Note = (text: string) => void;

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
