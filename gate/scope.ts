import { existsSync, realpathSync } from 'node:fs';
import { posix } from 'node:path';
import { type ChangeKind, kindOf } from '../base/git/change.ts';
import type { Globs } from '../base/globs.ts';
import type { Reason } from '../base/outcome.ts';
import type { Envelope } from './envelope.ts';
import type { Oddity, Snapshot } from './snapshot/snapshot.ts';

export interface Declared {
  kinds: Map<string, ChangeKind>;
  problems: Reason[];
}

export interface ScopeRules {
  only: Globs;
  allow: Globs;
}

const ODDITIES: Record<Oddity['kind'], string> = {
  special_file: 'is a pipe, socket, device or name that git cannot store',
  nested_repository: 'is a repository inside the repository',
  escaping_link: 'is a link that leads outside the working files',
  submodule_edit: 'was changed inside a submodule, which this commit cannot carry',
  hidden_in_keyword: 'has text inside $Id$ that git would not store',
  unreadable: 'cannot be read',
};

/** The envelope's paths, relative to `root`. */
export function declaredChanges(files: Envelope['files_changed'], root: string): Declared {
  const declared: Declared = { kinds: new Map(), problems: [] };
  for (const { path: given, change } of files) {
    const path = posix.isAbsolute(given) ? posix.relative(root, withRealFolders(given, root)) : posix.normalize(given);
    if (/^(\.\.?)?$|^\.\.\//.test(path)) {
      declared.problems.push({ code: 'path_outside_repository', path: given, message: 'is not inside the repository' });
    } else if (declared.kinds.has(path)) {
      declared.problems.push({ code: 'declared_twice', path, message: 'is declared twice' });
    } else {
      declared.kinds.set(path, change);
    }
  }
  return declared;
}

/** The repository may be named through an alias, as /var is for /private/var. The file itself is never followed. */
function withRealFolders(path: string, root: string): string {
  const names = posix.normalize(path).split('/');
  for (let count = 2; count < names.length; count++) {
    const folder = names.slice(0, count).join('/');
    if (!existsSync(folder)) break;
    if (realpathSync.native(folder) === root) return posix.join(root, ...names.slice(count));
  }
  return path;
}

export function oddityReason({ kind, path }: Oddity): Reason {
  return { code: kind, path, message: ODDITIES[kind] };
}

/** `staged` holds the paths at which the index or HEAD differs from the base. */
export function scopeViolations(
  snapshot: Snapshot,
  staged: string[],
  declared: Declared,
  { only, allow }: ScopeRules,
): Reason[] {
  const reasons = [...declared.problems];
  const add = (code: string, path: string, message: string): void => void reasons.push({ code, path, message });
  const requireInScope = (path: string): void => {
    if (!only.isEmpty && !only.matches(path)) add('outside_scope', path, 'is outside --only');
  };
  const excused = (path: string): boolean => !declared.kinds.has(path) && allow.matches(path);

  for (const oddity of snapshot.oddities) {
    const harmless = oddity.ignored || oddity.kind === 'escaping_link' || oddity.kind === 'nested_repository';
    if (!harmless || !excused(oddity.path)) reasons.push(oddityReason(oddity));
    else if (!oddity.ignored) requireInScope(oddity.path);
  }
  for (const change of snapshot.changes) {
    const { path } = change;
    const [claimed, actual] = [declared.kinds.get(path), kindOf(change)];
    requireInScope(path);
    if (claimed && claimed !== actual) add('wrong_change_kind', path, `was ${actual}, but declared as ${claimed}`);
    if (!claimed && !excused(path)) add('undeclared_change', path, `was ${actual} but not declared`);
  }
  for (const path of snapshot.ignored) {
    if (!excused(path)) add('undeclared_change', path, 'is git-ignored and not declared; --allow excuses such files');
  }

  const changed = new Set([...snapshot.changes, ...snapshot.oddities].map(({ path }) => path));
  for (const [path, claimed] of declared.kinds) {
    if (!changed.has(path)) add('declared_but_unchanged', path, `was declared as ${claimed} but is unchanged`);
  }
  for (const path of new Set(staged)) {
    if (!changed.has(path)) add('hidden_change', path, 'is changed in the index or a commit, but not on disk');
  }
  return reasons;
}
