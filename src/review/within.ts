import { openRepository } from '../../base/git/repository.ts';
import { Globs } from '../../base/globs.ts';
import { redactSecrets } from '../../base/secrets/index.ts';
import type { Job } from '../job/job.ts';
import { updateRecord } from '../job/store.ts';
import { DEFAULTS, foldersOf } from './plan.ts';
import { reviewReadOnly } from './read-only.ts';
import { STEERING_LIMIT } from './request.ts';
import type { ReviewResult } from './result.ts';
import { changedFiles } from './target/changes.ts';
import type { Span } from './target/subject.ts';

/** Reviews the change between two trees of the repository as a step of another job, whose conversation stays its own. */
export async function reviewWithin(job: Job, change: Span & { root: string; context?: string }): Promise<ReviewResult> {
  const { root, before, tree } = change;
  const repository = await openRepository(root);
  const files = await changedFiles(repository.git, before, tree, new Globs([]));
  const description = await redactSecrets(change.description);
  const context = Buffer.from(await redactSecrets(change.context ?? '')).toString('utf8', 0, STEERING_LIMIT);
  const { conversation } = job;
  try {
    return await reviewReadOnly(job, {
      ...DEFAULTS,
      kind: 'review',
      title: description,
      hidden: await foldersOf(repository),
      // The job's persona was cast for its own work.
      worker: { ...job.plan.worker, instructions: undefined },
      subject: { description, root, tree, anchor: before, ...files, uncovered: [], notes: [] },
      steering: { context },
      models: [],
    });
  } finally {
    job.conversation = conversation;
    updateRecord(job.id, { conversation_id: conversation });
  }
}
