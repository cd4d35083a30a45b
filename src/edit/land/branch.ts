import { quote } from 'shell-quote';
import type { Repository } from '../../../base/git/repository.ts';
import { usageError } from '../../../base/outcome.ts';
import { plural } from '../../render/text.ts';
import { branchOf } from '../../workspace/refs.ts';

/** The name that was asked for, which must be free, or else the first free one after the job. */
export async function newBranchName({ git }: Repository, job: string, wanted?: string): Promise<string> {
  const branches = (await git.text(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads'])).split('\n');
  const rivalOf = (name: string): string | undefined =>
    branches.find((other) => `${other}/`.startsWith(`${name}/`) || name.startsWith(`${other}/`));
  if (wanted === undefined) {
    let name = job;
    for (let number = 2; rivalOf(name); number++) name = `${job}-${number}`;
    return name;
  }
  const isValid =
    !/^(-|HEAD$|@$)|\0/.test(wanted) &&
    (await git.run(['check-ref-format', `refs/heads/${wanted}`], { answers: [1] })).exitCode === 0;
  if (!isValid) throw usageError('bad_branch', `"${wanted}" is not a name that git takes for a branch.`);
  if (`${wanted}/`.startsWith(branchOf('')))
    throw usageError('bad_branch', `Branches below ${branchOf('')} belong to jobs. Choose another name.`);
  const rival = rivalOf(wanted);
  if (rival === undefined) return wanted;
  throw usageError(
    'branch_exists',
    `There is already a branch ${rival}, and land moves none. Choose another --branch.`,
  );
}

/** Fails rather than move a branch that has appeared meanwhile. */
export async function createBranch({ git }: Repository, branch: string, commit: string): Promise<void> {
  await git.run(['update-ref', '--no-deref', '-m', 'agy-gate land', `refs/heads/${branch}`, commit, '']);
}

export interface Publication {
  branch: string;
  subject: string;
  body: string;
  /** What the branch was made on, as the user named it. */
  onto: string;
}

/** The commands that push the branch and open a pull request, and what the user should know before they do. */
export async function howToPublish(
  { git, settings }: Repository,
  { branch, subject, body, onto }: Publication,
): Promise<{ commands: string[]; notes: string[] }> {
  const setting = (name: string): string | undefined => settings.findLast(({ key }) => key === name)?.value;
  const remotes = settings.flatMap(({ key }) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  const ref = await git.text(['rev-parse', '--verify', '--quiet', '--symbolic-full-name', '--end-of-options', onto], {
    answers: [1, 128],
  });
  const [, local, remote] = /^refs\/(?:heads\/(.+)|remotes\/[^/]+\/(.+))$/.exec(ref) ?? [];
  const target = setting(`branch.${local}.merge`)?.replace('refs/heads/', '') ?? local ?? remote;
  const destination =
    setting('remote.pushdefault') ?? (remotes.includes('origin') ? 'origin' : (remotes[0] ?? 'origin'));
  const into = target === undefined || target.startsWith(branchOf('')) ? [] : ['--base', target];
  const commands = [
    ['git', 'push', '--set-upstream', destination, branch],
    ['gh', 'pr', 'create', ...into, '--head', branch, '--title', subject, '--body-file', body],
  ].map((words) => quote(words));

  if (remotes.length === 0) return { commands, notes: ['This repository has no remote yet. Add one before you push.'] };
  const unpushed = Number(await git.text(['rev-list', '--count', `refs/heads/${branch}^`, '--not', '--remotes']));
  const note = `The branch stands on ${plural(unpushed, 'commit')} that no remote has, which a push will publish too. To leave them out, land with --onto ${destination}/${target ?? 'BRANCH'}.`;
  return { commands, notes: unpushed > 0 ? [note] : [] };
}
