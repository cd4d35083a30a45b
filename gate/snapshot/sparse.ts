import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Git } from '../../base/git/git.ts';
import { isEnabled, type Repository, readInfoFile } from '../../base/git/repository.ts';
import { IndexFile } from './index-file.ts';

export interface SparseRules {
  patterns: string;
  cone: boolean;
}

export function sparseRulesOf(repository: Repository): SparseRules | undefined {
  const patterns = isEnabled(repository, 'core.sparsecheckout')
    ? readInfoFile(repository.gitDir, 'sparse-checkout')
    : '';
  return patterns.trim() ? { patterns, cone: isEnabled(repository, 'core.sparsecheckoutcone') ?? false } : undefined;
}

/**
 * The paths of `tree` that the rules leave out. The index's own skip-worktree flags will not do, because setting
 * one would hide a deletion. So git works them out afresh, over an empty folder.
 */
export async function pathsLeftOut(git: Git, shadow: string, tree: string, rules: SparseRules): Promise<Set<string>> {
  const [empty, index] = [join(shadow, 'empty'), join(shadow, 'sparse-index')];
  mkdirSync(empty);
  writeFileSync(join(shadow, 'info/sparse-checkout'), rules.patterns);
  const aside = git.with({ GIT_WORK_TREE: empty, GIT_INDEX_FILE: index });
  const settings = ['core.sparseCheckout=true', `core.sparseCheckoutCone=${rules.cone}`, 'index.sparse=false'];
  await aside.run(['read-tree', tree]);
  await aside.run(['-C', empty, ...settings.flatMap((setting) => ['-c', setting]), 'sparse-checkout', 'reapply']);
  return new IndexFile(readFileSync(index), tree.length / 2).flagged;
}
