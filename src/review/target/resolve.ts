import { realpathSync } from 'node:fs';
import { isAbsolute, posix, relative, resolve } from 'node:path';
import { isWithin, unlessMissing } from '../../../base/files.ts';
import { findRoot, openRepository, type Repository, requireRoot } from '../../../base/git/repository.ts';
import { Globs } from '../../../base/globs.ts';
import { usageError } from '../../../base/outcome.ts';
import { oddityReason } from '../../../gate/scope.ts';
import { captureWorkingTree } from '../../workspace/working-tree.ts';
import { linesOf } from '../material/document.ts';
import type { Target } from '../request.ts';
import { spanOfJob } from './candidate.ts';
import { changedFiles, hasMatch } from './changes.ts';
import { targetsGiven } from './given.ts';
import { namedFiles, namedText } from './named.ts';
import { firstParentTree, headTree, mergeBase, requireCommit, stagedTree } from './revisions.ts';
import { type Span, type Subject, type TargetFile, UNNAMED } from './subject.ts';
import { findSymbol } from './symbol.ts';

export interface Resolved {
  subject: Subject;
  /** Absent for files or text outside any repository. */
  repository?: Repository;
  /** The tree that the change starts from, and so the only one whose configuration may be read. */
  trustedTree?: string;
}

/** Freezes what a request names. */
export async function resolveTarget(target: Target): Promise<Resolved> {
  const given = targetsGiven(target);
  const candidate = target.job === undefined ? undefined : await spanOfJob(target.job);
  const folder = requireFolder(candidate?.repo ?? target.repo);
  const isNamed = given.some((name) => ['files', 'symbol', 'text'].includes(name));
  const root = isNamed && !target.symbol && !target.agentic ? findRoot(folder) : requireRoot(folder);
  const repository = root === undefined ? undefined : await openRepository(root);
  if (!repository || isNamed) {
    return {
      subject: await namedSubject(target, folder, repository),
      repository,
      trustedTree: repository && headTree(repository),
    };
  }
  const only = globsFrom(repository.root, folder, target.paths);
  const isWhole = given.join() === 'paths';
  const span = candidate ?? (await spanOf(target, repository));
  const subject = await treeSubject(repository, isWhole ? { ...span, before: repository.emptyTree } : span, only);
  if (target.paths) subject.description = `${isWhole ? 'files' : span.description} in ${target.paths.join(', ')}`;
  // A mistyped pattern must not pass as a change with nothing to review.
  const isEmpty = subject.files.length + subject.skipped.length + subject.uncovered.length === 0;
  if (isEmpty && !only.isEmpty && !(await hasMatch(repository.git, span.tree, only))) {
    throw usageError('no_such_paths', `No file matches ${target.paths?.join(' ')}. Ignored files need --file.`);
  }
  if (isWhole) for (const file of subject.files) file.kind = 'whole';
  return { subject, repository, trustedTree: span.before };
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
  const head = headTree(repository);
  if (commit !== undefined) {
    const found = await requireCommit(repository, commit);
    return {
      description: `commit ${found.id.slice(0, 12)}`,
      before: await firstParentTree(repository, found),
      tree: found.tree,
    };
  }
  if (staged) {
    return {
      description: 'staged changes',
      before: head,
      tree: await stagedTree(repository, hookIndex(repository, repo)),
    };
  }
  if (base === undefined)
    return { description: 'uncommitted work', before: head, ...(await captureWorkingTree(repository)) };
  const before = (await mergeBase(repository, base)).tree;
  if (uncommitted) return { description: `all work since ${base}`, before, ...(await captureWorkingTree(repository)) };
  const notes =
    before === head ? [`HEAD has no changes since ${base}. Add --uncommitted to include uncommitted work.`] : [];
  return { description: `the commits since ${base}`, before, tree: head, notes };
}

/** `git commit --all` stages into a temporary index and names it to its hooks. It means nothing to another repository. */
function hookIndex({ gitDir }: Repository, repo: string | undefined): string | undefined {
  const named = process.env.GIT_INDEX_FILE;
  const index = named && unlessMissing(() => realpathSync.native(resolve(named)));
  return index && (repo === undefined || isWithin(gitDir, index)) ? index : undefined;
}

async function treeSubject({ root, git }: Repository, span: Span, only: Globs): Promise<Subject> {
  const { description, tree, leftOut = [], notes = [] } = span;
  const subject: Subject = {
    description,
    root,
    tree,
    notes,
    uncovered: [],
    ...(await changedFiles(git, span.before, tree, only)),
  };
  for (const oddity of leftOut) {
    if (!(only.isEmpty || only.matches(oddity.path))) continue;
    const list = oddity.kind === 'unreadable' ? subject.uncovered : subject.skipped;
    list.push({ path: oddity.path, reason: `it ${oddityReason(oddity).message}` });
  }
  return subject;
}

async function namedSubject(target: Target, folder: string, repository: Repository | undefined): Promise<Subject> {
  const { symbol, agentic, text } = target;
  const root = repository?.root ?? folder;
  const tree = repository && (symbol || agentic) ? (await captureWorkingTree(repository)).tree : undefined;
  let files = text === undefined ? await namedFiles(root, folder, target.files ?? []) : await pipedText(text, target);
  if (symbol && repository && tree) {
    const only = files.length > 0 ? new Globs(files.map(({ path }) => path)) : globsFrom(root, folder, target.paths);
    files = [await findSymbol(repository.git, tree, symbol, (path) => only.isEmpty || only.matches(path))];
  }
  const names = files.map(({ path }) => path);
  const description = `${symbol ? `${symbol} in ` : ''}${names.length > 5 ? `${names.length} files` : names.join(', ')}`;
  return { description, root, tree: agentic ? tree : undefined, files, skipped: [], uncovered: [], notes: [] };
}

/** Empty lines are put above it, so that its own keep the numbers that the caller gave. */
async function pipedText(text: string, { name = UNNAMED, lang, start_line = 1 }: Target): Promise<TargetFile[]> {
  if (text.trim() === '') return [];
  const padded = '\n'.repeat(start_line - 1) + text;
  return [await namedText(posix.normalize(name), padded, [[start_line, linesOf(padded).length]], lang)];
}
