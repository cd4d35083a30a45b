import { type Commit, type Repository, resolveCommit } from '../../base/git/repository.ts';
import { usageError } from '../../base/outcome.ts';

export const DEFAULT_BRANCHES = [
  'refs/remotes/origin/HEAD',
  'refs/remotes/origin/main',
  'refs/remotes/origin/master',
  'refs/heads/main',
  'refs/heads/master',
];

/** Also finds a branch that exists only on `origin`, as is usual in CI, by its plain name. */
export async function findCommit(repository: Repository, name: string): Promise<Commit | undefined> {
  return (await resolveCommit(repository, name)) ?? resolveCommit(repository, `origin/${name}`);
}

export async function requireCommit(repository: Repository, name: string): Promise<Commit> {
  const commit = await resolveCommit(repository, name);
  if (commit) return commit;
  throw usageError(
    'unknown_commit',
    `${name} is not a commit in ${repository.root}. Fetch it first, or check the name.`,
  );
}

/** The latest commit that `work` shares with any of `tips`. */
export async function mergeBase(repository: Repository, work: Commit, tips: string[]): Promise<Commit | undefined> {
  const id = tips.length > 0 && (await repository.git.text(['merge-base', work.id, ...tips], { answers: [1] }));
  return id ? resolveCommit(repository, id) : undefined;
}

/** Where `work` left `ref`, which is at `tip`. A local branch may lag behind the remote one that the work started from. */
export async function forkPoint(
  repository: Repository,
  work: Commit,
  ref: string,
  tip: Commit,
): Promise<Commit | undefined> {
  return mergeBase(repository, work, [tip.id, ...(await remoteTips(repository, ref, work))]);
}

/** Where a local branch stands on the remotes. One that already holds the work would leave no change at all. */
async function remoteTips({ git }: Repository, ref: string, work: Commit): Promise<string[]> {
  const name = ref.replace(/^(?:refs\/)?heads\//, '');
  const listed = async (format: string, refs: string[], ...filter: string[]): Promise<string[]> => {
    const lines = await git.text(['for-each-ref', `--format=%(refname) ${format}`, ...filter, ...refs]);
    return lines.split('\n').flatMap((line) => (refs.includes(line.split(' ')[0] ?? '') && line.split(' ')[1]) || []);
  };
  const upstreams = await listed('%(upstream)', [`refs/heads/${name}`]);
  const remotes = [...upstreams, `refs/remotes/origin/${name}`, `refs/remotes/upstream/${name}`];
  return listed('%(objectname)', remotes, `--no-contains=${work.id}`);
}
