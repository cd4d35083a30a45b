import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import { Globs, lfsMissing, Mode, openRepository, requireRoot, resolveCommit } from '../../../gate/index.ts';
import { loadConfig } from '../../config/load.ts';
import { toList } from '../../config/schema.ts';
import { plural } from '../../render/text.ts';
import { missingPrograms } from '../programs.ts';
import { type Finding, fail, ok, warn } from './check.ts';

export const NO_REPOSITORY = warn('not_a_repository', 'None here. Run this in one, or pass --repo DIR, to check it.');

export async function checkRepository(folder: string): Promise<Finding> {
  const repository = await openRepository(requireRoot(folder));
  const { root, head, git, commonDir, settings } = repository;
  if (!head) return fail('no_commit', `${root} has no commit yet. Make a first commit.`);
  if (!['objects', 'refs'].every((name) => isWritable(join(commonDir, name)))) {
    return fail('repository_unwritable', `Jobs keep their commits in ${commonDir}. Make it writable.`);
  }
  if (await resolveCommit(repository, 'refs/heads/agy')) {
    return fail('branch_in_the_way', 'A branch named agy leaves no room for agy/JOB. Fix: git branch -m agy NEW_NAME');
  }
  const hasLfs = settings.some(({ key }) => key.startsWith('filter.lfs.'));
  if (!hasLfs && (await git.text(['ls-files', ':(attr:filter=lfs)']))) throw lfsMissing();
  const submodules = (await git.fields(['ls-tree', '-r', '-d', '-z', head.tree])).filter((entry) =>
    entry.startsWith(Mode.submodule),
  );
  const absent = submodules
    .map((entry) => entry.slice(entry.indexOf('\t') + 1))
    .find((path) => !existsSync(join(root, path, '.git')));
  if (absent !== undefined && existsSync(join(root, '.gitmodules'))) {
    return fail(
      'submodule_missing',
      `The submodule ${absent} is not checked out. Fix: git submodule update --init --recursive`,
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
