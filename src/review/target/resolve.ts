import { realpathSync } from 'node:fs';
import { isAbsolute, posix, relative, resolve } from 'node:path';
import { isWithin, unlessMissing } from '../../../base/files.ts';
import type { Git } from '../../../base/git/git.ts';
import { type Commit, findRoot, openRepository, type Repository, requireRoot } from '../../../base/git/repository.ts';
import { Globs } from '../../../base/globs.ts';
import { usageError } from '../../../base/outcome.ts';
import { oddityReason } from '../../../gate/scope.ts';
import { linesOf } from '../material/document.ts';
import type { Target } from '../request.ts';
import { spanOfJob } from './candidate.ts';
import { changedFiles, hasMatch } from './changes.ts';
import { targetsGiven } from './given.ts';
import { namedFiles, namedText } from './named.ts';
import { type Borrowed, borrowing, keepTree } from './objects.ts';
import { fetchingOnDemand, fetchMissing } from './partial-clone.ts';
import { firstParent, headTree, requireForkPoint, requireRevision, stagedTree } from './revisions.ts';
import { type Source, type Span, type Subject, type TargetFile, UNNAMED } from './subject.ts';
import { findSymbol } from './symbol.ts';
import { captureWork, largeFile, privateFile } from './untracked.ts';

export interface Resolved {
  subject: Subject;
  /** Absent for files or text outside any repository. */
  repository?: Repository;
  /** The tree that the change starts from, and so the only one whose configuration may be read. */
  trustedTree?: string;
  span?: Span;
}

/** Freezes what a request names. */
export async function resolveTarget(target: Target & { reproduce?: boolean }): Promise<Resolved> {
  const given = targetsGiven(target);
  const candidate = target.job === undefined ? undefined : await spanOfJob(target.job);
  const folder = requireFolder(candidate?.repo ?? target.repo);
  const isNamed = given.some((name) => ['files', 'symbol', 'text'].includes(name));
  const isTextAlone = isNamed && !target.symbol && !target.agentic && !target.reproduce;
  const root = isTextAlone ? findRoot(folder) : requireRoot(folder);
  const repository = root === undefined ? undefined : await openRepository(root);
  if (!repository || isTextAlone) {
    const subject = await namedSubject(target, root ?? folder, folder);
    return { subject, repository, trustedTree: repository && headTree(repository) };
  }
  return borrowing(fetchingOnDemand(repository), async (borrowed) => {
    const span = candidate ?? (await spanOf(target, borrowed));
    const subject = isNamed
      ? await namedSubject(target, borrowed.root, folder, { git: borrowed.git, tree: span.tree })
      : await treeSubject(target, borrowed, folder, given.join() === 'paths' ? undefined : span.before, span);
    const source = await frozen(borrowed, span.tree);
    return { subject: { ...source, ...subject }, repository, trustedTree: span.before, span };
  });
}

/** Freezes a whole revision, by default the working files. */
export function resolveRevision(repository: Repository, commit?: string): Promise<Source & { tree: string }> {
  return borrowing(fetchingOnDemand(repository), async (borrowed) => {
    const { tree } = await (commit === undefined ? captureWork(borrowed) : requireRevision(borrowed, commit));
    await fetchMissing(borrowed, tree);
    return { ...(await frozen(borrowed, tree)), tree };
  });
}

async function frozen(borrowed: Borrowed, tree: string): Promise<Source> {
  await keepTree(borrowed, tree);
  return { root: borrowed.root, anchor: headTree(borrowed), objects: borrowed.objects };
}

function requireFolder(repo = '.'): string {
  const folder = unlessMissing(() => realpathSync.native(`${repo}/.`));
  if (folder === undefined) throw usageError('repo_not_found', `${repo} is not a folder. Check --repo.`);
  return folder;
}

function globsFrom(root: string, folder: string, patterns: string[] = []): Globs {
  const fromRoot = (pattern: string): string =>
    isAbsolute(pattern) ? relative(root, pattern) || '.' : posix.join(relative(root, folder), pattern);
  return new Globs(patterns.map(fromRoot));
}

async function spanOf({ base, commit, staged, uncommitted, repo }: Target, repository: Repository): Promise<Span> {
  const from = (start: Commit | undefined) => ({ start, before: start?.tree ?? repository.emptyTree });
  const { head } = repository;
  if (commit !== undefined) {
    const found = await requireRevision(repository, commit);
    const parent = await firstParent(repository, found);
    return {
      description: `commit ${found.id.slice(0, 12)}`,
      ...from(parent),
      start: parent ?? found,
      tree: found.tree,
      commit: found.id,
    };
  }
  if (staged) {
    return {
      description: 'staged changes',
      ...from(head),
      tree: await stagedTree(repository, hookIndex(repository, repo)),
    };
  }
  if (base === undefined) return { description: 'uncommitted work', ...from(head), ...(await captureWork(repository)) };
  const fork = await requireForkPoint(repository, base);
  if (uncommitted) return { description: `all work since ${base}`, ...from(fork), ...(await captureWork(repository)) };
  const tree = headTree(repository);
  const notes =
    fork.tree === tree ? [`HEAD has no changes since ${base}. Add --uncommitted to include uncommitted work.`] : [];
  return { description: `the commits since ${base}`, ...from(fork), tree, commit: head?.id, notes };
}

/** `git commit --all` stages into a temporary index and names it to its hooks. It means nothing to another repository. */
function hookIndex({ gitDir }: Repository, repo: string | undefined): string | undefined {
  const named = process.env.GIT_INDEX_FILE;
  const index = named && unlessMissing(() => realpathSync.native(resolve(named)));
  return index && (repo === undefined || isWithin(gitDir, index)) ? index : undefined;
}

/** Without `before`, the files are reviewed whole. */
async function treeSubject(
  { paths }: Target,
  repository: Repository,
  folder: string,
  before: string | undefined,
  { description, tree, leftOut = [], credentials = [], tooLarge = [], notes = [] }: Span,
): Promise<Subject> {
  const { root, git, emptyTree } = repository;
  const only = globsFrom(root, folder, paths);
  await fetchMissing(repository, tree, before);
  const subject: Subject = {
    description: paths ? `${before ? description : 'files'} in ${paths.join(', ')}` : description,
    root,
    tree,
    notes,
    uncovered: [],
    ...(await changedFiles(git, before ?? emptyTree, tree, only)),
  };
  const isWanted = (path: string): boolean => only.isEmpty || only.matches(path);
  for (const path of credentials.filter(isWanted)) subject.files.push(await privateFile(root, path));
  for (const path of tooLarge.filter((each) => isWanted(each) && !credentials.includes(each)))
    subject.files.push(await largeFile(root, path));
  for (const oddity of leftOut.filter(({ path }) => isWanted(path))) {
    const list = oddity.kind === 'unreadable' ? subject.uncovered : subject.skipped;
    list.push({ path: oddity.path, reason: `it ${oddityReason(oddity).message}` });
  }
  // A mistyped pattern must not pass as a change with nothing to review.
  const isEmpty = subject.files.length + subject.skipped.length + subject.uncovered.length === 0;
  if (isEmpty && !only.isEmpty && !(await hasMatch(git, tree, only))) {
    throw usageError('no_such_paths', `No file matches ${paths?.join(' ')}. Ignored files need --file.`);
  }
  if (!before) for (const file of subject.files) file.kind = 'whole';
  return subject;
}

async function namedSubject(
  target: Target,
  root: string,
  folder: string,
  working?: { git: Git; tree: string },
): Promise<Subject> {
  const { symbol, agentic, text } = target;
  let files = text === undefined ? await namedFiles(root, folder, target.files ?? []) : await pipedText(text, target);
  if (symbol && working) {
    const only = files.length > 0 ? new Globs(files.map(({ path }) => path)) : globsFrom(root, folder, target.paths);
    files = [await findSymbol(working.git, working.tree, symbol, (path) => only.isEmpty || only.matches(path))];
  }
  const names = files.map(({ path }) => path);
  const description = `${symbol ? `${symbol} in ` : ''}${names.length > 5 ? `${names.length} files` : names.join(', ')}`;
  return { description, root, tree: agentic ? working?.tree : undefined, files, skipped: [], uncovered: [], notes: [] };
}

/** Empty lines are put above it, so that its own keep the numbers that the caller gave. */
async function pipedText(text: string, { name = UNNAMED, lang, start_line = 1 }: Target): Promise<TargetFile[]> {
  if (text.trim() === '') return [];
  const padded = '\n'.repeat(start_line - 1) + text;
  return [await namedText(posix.normalize(name), padded, [[start_line, linesOf(padded).length]], lang)];
}
