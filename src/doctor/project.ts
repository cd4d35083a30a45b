import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import { conventionsOf, openRepository, requireRoot } from '../../base/git/repository.ts';
import { Globs } from '../../base/globs.ts';
import { loadConfig } from '../config/load.ts';
import { toList } from '../config/schema.ts';
import { missingPrograms } from '../init/programs.ts';
import { plural } from '../render/text.ts';
import { requireLfs } from '../workspace/lfs.ts';
import { requireRoomForBranches } from '../workspace/refs.ts';
import { submodulesOf } from '../workspace/submodules.ts';
import { type Finding, fail, ok, warn } from './check.ts';

export const NO_REPOSITORY = warn('not_a_repository', 'None here. Run this in one, or pass --repo DIR, to check it.');

export async function checkRepository(folder: string): Promise<Finding> {
  const repository = await openRepository(requireRoot(folder));
  const { root, head, git, commonDir } = repository;
  if (!head) return fail('no_commit', `${root} has no commit yet. Make a first commit.`);
  if (!['objects', 'refs'].every((name) => isWritable(join(commonDir, name)))) {
    return fail('repository_unwritable', `Jobs keep their commits in ${commonDir}. Make it writable.`);
  }
  await requireRoomForBranches(git);
  await requireLfs(git, conventionsOf(repository, { trusted: true }));
  const absent = (await submodulesOf(git, head.tree)).find(({ path }) => !existsSync(join(root, path, '.git')));
  if (absent) {
    return fail(
      'submodule_missing',
      `The submodule ${absent.path} is not checked out. Fix: git submodule update --init --recursive`,
    );
  }
  return ok(`${root}, at ${head.id.slice(0, 7)}`);
}

export async function checkConfiguration(root: string | undefined): Promise<Finding> {
  const config = await loadConfig(root);
  new Globs([config.only, config.allow, config.protect, config.unprotect].flatMap((list) => toList(list)));
  const [setup, verify] = [toList(config.setup), toList(config.verify)];
  const missing = missingPrograms([...setup, ...verify]);
  if (missing.length > 0) {
    return warn('program_missing', `Not on PATH: ${missing.join(', ')}. Install it, or correct setup and verify.`);
  }
  if (root !== undefined && verify.length === 0) {
    return warn('no_verifier', 'No verify command is saved, so each job needs --verify. Fix: agy-gate init');
  }
  return ok(`valid, with ${plural(setup.length, 'setup command')} and ${plural(verify.length, 'verifier')}`);
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
