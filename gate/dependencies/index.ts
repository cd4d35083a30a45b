import { posix } from 'node:path';
import { minimatch } from 'minimatch';
import type { Change } from '../../base/git/change.ts';
import type { Git } from '../../base/git/git.ts';
import { readObjects } from '../../base/git/objects.ts';
import type { Reason } from '../../base/outcome.ts';
import { disagreements } from './agreement.ts';
import { changesBetween, type DependencyChange, noveltiesBetween } from './compare.ts';
import { type Ecosystem, ecosystemOf, isLockFile } from './files.ts';
import { decode, isMember, type Packages, READERS, readPackages } from './read.ts';

export type { DependencyChange };

export interface DependencyRequest {
  git: Git;
  /** The ids of the two trees. */
  base: string;
  tree: string;
  changes: Change[];
  /** Globs of the names, or the addresses of the registries, that need no consent. */
  allowed: string[];
}

export interface Dependencies {
  dependencies: DependencyChange[];
  /** What a person must agree to, once the tests pass. */
  holds: Reason[];
  /** What the author must mend. */
  faults: Reason[];
}

const SAMPLE = /(^|\/)(_*fixtures?_*|testdata|test[-_]data|node_modules|vendor)\//;

/** How a change alters what the project depends on. It reads nothing unless a manifest or lock file changed. */
export async function inspectDependencies(request: DependencyRequest): Promise<Dependencies> {
  const touched = new Set(request.changes.flatMap(({ path }) => ecosystemOf(path) ?? []));
  const found = await Promise.all([...touched].map((each) => inspect(each, request)));
  return {
    dependencies: found.flatMap(({ dependencies }) => dependencies).sort((a, b) => a.name.localeCompare(b.name, 'en')),
    holds: found.flatMap(({ holds }) => holds),
    faults: found.flatMap(({ faults }) => faults),
  };
}

async function inspect(ecosystem: Ecosystem, request: DependencyRequest): Promise<Dependencies> {
  const { git, base, tree, changes, allowed } = request;
  const readers = await READERS[ecosystem]();
  const changed = changes.map(({ path }) => path).filter((path) => ecosystemOf(path) === ecosystem);
  // A sample that changes along with a real manifest may be what that one now points at.
  const wanted = (path: string): boolean => {
    if (changed.includes(path)) return true;
    const governs = (other: string): boolean => !posix.relative(posix.dirname(path), other).startsWith('..');
    return !SAMPLE.test(path) && (!isLockFile(path) || changed.some(governs));
  };
  const [before, after] = await Promise.all([
    readPackages(git, base, readers, wanted),
    readPackages(git, tree, readers, wanted),
  ]);
  if (changed.every((path) => SAMPLE.test(path) && !isInstalled(after, path)))
    return { dependencies: [], holds: [], faults: [] };
  await promoteImported(before, after, request);

  const isAllowed = (subject: string): boolean =>
    // A name is no path, so `*` passes over its slashes too.
    allowed.some((glob) =>
      minimatch(subject.replaceAll('/', '\0'), glob.replaceAll('/', '\0'), { dot: true, nocase: true, nonegate: true }),
    );
  const unread = [...after.unreadable].filter(([path]) => changed.includes(path) && !allowed.includes('*'));
  const earlier = new Set(disagreements(before, readers).map(({ path, message }) => `${path} ${message}`));
  // Of the lock files that several package managers have left in one folder, the one in use is the one that changed.
  const isIdle = (lock: string): boolean =>
    !changed.includes(lock) &&
    changed.some((path) => after.locks.has(path) && posix.dirname(path) === posix.dirname(lock));
  return {
    dependencies: changesBetween(before, after),
    holds: [
      ...noveltiesBetween(before, after, isAllowed),
      ...unread.map(([path, cause]) => ({
        code: 'dependencies_unreadable',
        path,
        message: `could not be checked for new dependencies: ${cause}`,
      })),
    ],
    faults: disagreements(after, readers).filter(
      ({ path = '', message }) => !earlier.has(`${path} ${message}`) && !isIdle(path),
    ),
  };
}

/** Whether one of the project's own manifests takes in the package at `path`. */
function isInstalled({ manifests }: Packages, path: string): boolean {
  const own = new Map([...manifests].filter(([file]) => !SAMPLE.test(file)));
  const folders = [...own.values()].flatMap(({ requires }) => requires.flatMap((each) => each.path ?? []));
  return isMember(own, path) || folders.some((folder) => posix.relative(folder, posix.dirname(path)) === '');
}

/** `go get` marks a module as indirect until `go mod tidy` is run, although the change imports it. */
async function promoteImported(before: Packages, after: Packages, { git, changes }: DependencyRequest): Promise<void> {
  const requirements = ({ manifests }: Packages) => [...manifests.values()].flatMap(({ requires }) => requires);
  const known = new Set(requirements(before).map(({ name }) => name));
  const added = requirements(after).filter(({ name, role }) => role === 'indirect' && !known.has(name));
  if (added.length === 0) return;
  const oids = changes.flatMap(({ path, after }) =>
    after && path.endsWith('.go') && !SAMPLE.test(path) ? after.oid : [],
  );
  const code = (await readObjects(git, oids)).map(decode).join('\n').replaceAll('`', '"');
  for (const each of added)
    if (code.includes(`"${each.name}"`) || code.includes(`"${each.name}/`)) each.role = undefined;
}
