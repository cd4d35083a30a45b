import { diffTrees } from '../../../base/git/objects.ts';
import { isEnabled, type Repository } from '../../../base/git/repository.ts';
import { messageOf, prerequisiteError } from '../../../base/outcome.ts';

/** The user's own checkout may reach its own remote, as their `git diff` would, but not through a program. */
const ON_DEMAND = { GIT_ALLOW_PROTOCOL: 'file:git:http:https:ssh', GIT_CONFIG_PARAMETERS: "'maintenance.auto=false'" };
const FETCH =
  '-c fetch.negotiationAlgorithm=noop fetch --quiet --no-tags --no-write-fetch-head --recurse-submodules=no';

/** In a partial clone, lets git fetch the trees that it comes to need. */
export function fetchingOnDemand<T extends Repository>(repository: T): T {
  return promisorOf(repository) ? { ...repository, git: repository.git.with(ON_DEMAND) } : repository;
}

/** Fetches, in one request, what a partial clone lacks of the tree that a reviewer will browse, and of a change to it. */
export async function fetchMissing(repository: Repository, tree: string, before = tree): Promise<void> {
  const remote = promisorOf(repository);
  if (remote === undefined) return;
  const { git } = repository;
  try {
    await git.run(['ls-tree', '-r', '-d', tree]);
    const changed = (await diffTrees(git, before, tree)).flatMap((change) => [change.before?.oid, change.after?.oid]);
    const listed = await git.text(['rev-list', '--objects', '--no-object-names', '--missing=print', tree, before]);
    const absent = listed.split('\n').flatMap((line) => (line.startsWith('?') ? line.slice(1) : []));
    // A sparse checkout says that the rest of the tree is not wanted here.
    const wanted = new Set(isEnabled(repository, 'core.sparsecheckout') ? changed : absent);
    const missing = absent.filter((id) => wanted.has(id));
    const args = [...FETCH.split(' '), '--filter=blob:none', '--stdin', '--', remote];
    if (missing.length > 0) await git.run(args, { input: `${missing.join('\n')}\n` });
  } catch (error) {
    const message = `This partial clone lacks files that the review needs, and ${remote} did not give them.`;
    throw prerequisiteError('objects_missing', `${message} ${messageOf(error)}`);
  }
}

function promisorOf(repository: Repository): string | undefined {
  const { settings } = repository;
  const promisor = settings.find(({ key }) => /^remote\..+\.promisor$/.test(key) && isEnabled(repository, key));
  const remote = promisor?.key.slice('remote.'.length, -'.promisor'.length);
  return remote ?? settings.find(({ key }) => key === 'extensions.partialclone')?.value;
}
