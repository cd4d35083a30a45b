import * as z from 'zod';
import { usageError } from '../../../gate/index.ts';
import { isActive } from '../../job/record.ts';
import { currentRecord } from '../../job/status.ts';
import { readResult, resolveJob } from '../../job/store.ts';
import type { Span } from './subject.ts';

const objectId = z.string().regex(/^[0-9a-f]{40,64}$/);
const frozenSchema = z.object({ base: objectId, tree: objectId });

/** The change that an edit job last froze, whatever its verdict. */
export function candidateOf(name: string): Span & { repo: string } {
  const { job, state, repo, title, ended_at } = currentRecord(resolveJob(name));
  if (isActive(state)) throw usageError('job_running', `${job} is running. Use \`agy-gate wait ${job}\` first.`);
  const frozen = ended_at ? frozenSchema.safeParse(readResult(job).result).data : undefined;
  if (!frozen || repo === undefined) {
    throw usageError('no_candidate', `${job} has no change to review. See \`agy-gate status ${job}\`.`);
  }
  return {
    description: `job ${job}, whose task was: ${title}`,
    repo,
    before: frozen.base,
    tree: frozen.tree,
    notes: [`This is a second opinion, not acceptance: ${job} is still ${state}.`],
  };
}
