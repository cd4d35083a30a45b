import { accessSync, constants, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Git } from '../../base/git/git.ts';
import { type Conventions, configText, settingsOutside } from '../../base/git/repository.ts';

export interface ShadowSource {
  root: string;
  commonDir: string;
  /** The id of the base's tree. */
  tree: string;
  conventions: Conventions;
}

/**
 * A throwaway git folder that shares a repository's objects and working files, and nothing else. Through it git
 * cannot see the hooks, filters, attributes, replace refs or `core.worktree` that a worker may have planted.
 */
export function createShadow({ root, commonDir, tree, conventions }: ShadowSource): { folder: string; git: Git } {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'agy-gate-')));
  for (const name of ['refs', 'info']) mkdirSync(join(folder, name));
  const settings: Conventions['settings'] = [
    ['core.repositoryformatversion', '1'],
    ['extensions.objectformat', tree.length === 64 ? 'sha256' : 'sha1'],
    ['lfs.storage', join(commonDir, 'lfs')],
    ...settingsOutside(commonDir, conventions),
  ];
  writeFileSync(join(folder, 'config'), configText(settings));
  writeFileSync(join(folder, 'HEAD'), 'ref: refs/heads/none\n');
  if (conventions.exclude) writeFileSync(join(folder, 'info/exclude'), conventions.exclude);
  if (conventions.attributes) writeFileSync(join(folder, 'info/attributes'), conventions.attributes);
  const objects = objectStore(join(commonDir, 'objects'), folder);
  return { folder, git: new Git(root, { GIT_DIR: folder, GIT_WORK_TREE: root, GIT_OBJECT_DIRECTORY: objects }) };
}

/** A read-only git folder, as in Codex's sandbox, can still be judged: new objects then last as long as the shadow. */
function objectStore(objects: string, shadow: string): string {
  try {
    accessSync(objects, constants.W_OK);
    return objects;
  } catch {
    mkdirSync(join(shadow, 'objects/info'), { recursive: true });
    writeFileSync(join(shadow, 'objects/info/alternates'), `${objects}\n`);
    return join(shadow, 'objects');
  }
}
