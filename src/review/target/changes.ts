import { Mode } from '../../../base/git/change.ts';
import type { Git } from '../../../base/git/git.ts';
import { listTree } from '../../../base/git/objects.ts';
import type { Globs } from '../../../base/globs.ts';
import type { Subject, TargetFile } from './subject.ts';

type Listing = Pick<Subject, 'files' | 'skipped'>;

const NOT_FILES: Record<string, string> = {
  [Mode.link]: 'a symbolic link',
  [Mode.submodule]: 'a submodule or nested repository',
};

/** The files that differ between two trees, with renames recognised. */
export async function changedFiles(git: Git, before: string, after: string, only: Globs): Promise<Listing> {
  const fields = await git.fields(['diff-tree', '-r', '-z', '--find-renames', '-l1000', before, after]);
  const listing: Listing = { files: [], skipped: [] };
  for (let at = 0; at < fields.length; ) {
    const [oldMode = '', newMode = '', oldBlob, newBlob, status = ''] = (fields[at++] ?? '').slice(1).split(' ');
    const renamedFrom = status.startsWith('R') ? fields[at++] : undefined;
    const path = fields[at++] ?? '';
    if (!(only.isEmpty || only.matches(path) || only.matches(renamedFrom ?? path))) continue;
    const sides = { before: isFile(oldMode) ? oldBlob : undefined, after: isFile(newMode) ? newBlob : undefined };
    const reason = NOT_FILES[newMode] ?? (sides.after ? undefined : NOT_FILES[oldMode]);
    if (reason) listing.skipped.push({ path, reason });
    if (sides.before || sides.after) listing.files.push({ path, kind: kindOf(sides), renamedFrom, ...sides });
  }
  return listing;
}

export async function hasMatch(git: Git, tree: string, only: Globs): Promise<boolean> {
  return (await listTree(git, tree)).some(({ path }) => only.matches(path));
}

function isFile(mode: string): boolean {
  return mode === Mode.file || mode === Mode.executable;
}

function kindOf({ before, after }: Pick<TargetFile, 'before' | 'after'>): TargetFile['kind'] {
  if (!before) return 'created';
  return after ? 'modified' : 'deleted';
}
