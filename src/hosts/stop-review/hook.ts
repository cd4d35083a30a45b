import * as z from 'zod';
import { findRoot, openRepository } from '../../../base/git/repository.ts';
import { outcomeOf, type Reason, usageError } from '../../../base/outcome.ts';
import { reasonLines } from '../../render/reasons.ts';
import { captureWorkingTree } from '../../workspace/working-tree.ts';
import { readSettings, recall, remember, wasEverOn } from './settings.ts';

const EventSchema = z.looseObject({ cwd: z.string(), stop_hook_active: z.boolean().nullish() });

/** For a host that never sets `stop_hook_active`. */
const MOST_BLOCKS_IN_A_ROW = 3;

/** What Codex and Claude Code read from a Stop hook. An empty one lets the agent stop. */
export interface StopAnswer {
  decision?: 'block';
  reason?: string;
  systemMessage?: string;
}

/** Only a grounded finding blocks. Whatever else goes wrong is a warning, so that the agent can always stop. */
export async function answerStop(event: string, signal?: AbortSignal): Promise<StopAnswer> {
  try {
    return wasEverOn() ? await decide(parseEvent(event), signal) : {};
  } catch (error) {
    return warning(outcomeOf(error).reasons);
  }
}

async function decide(event: z.infer<typeof EventSchema>, signal?: AbortSignal): Promise<StopAnswer> {
  const root = findRoot(event.cwd);
  if (root === undefined || event.stop_hook_active) return {};
  const repository = await openRepository(root);
  const settings = readSettings(repository);
  if (!settings) return {};
  const { tree } = await captureWorkingTree(repository);
  const last = recall(repository);
  const blocks = last?.blocks ?? 0;
  // Before the review, so that one which fails or is killed is not tried again on the same files.
  if (tree !== last?.tree || blocks > 0) remember(repository, { tree, blocks: 0 });
  if (tree === last?.tree || tree === (repository.head?.tree ?? repository.emptyTree)) return {};
  if (blocks >= MOST_BLOCKS_IN_A_ROW) {
    return warning([{ code: 'too_many_blocks', message: `It has blocked ${blocks} times in a row.` }]);
  }
  const { objection, doubts } = await (await import('./review.ts')).reviewAtStop(root, settings, signal);
  if (objection === undefined) return doubts.length > 0 ? warning(doubts) : {};
  remember(repository, { tree, blocks: blocks + 1 });
  return { decision: 'block', reason: objection };
}

function parseEvent(text: string): z.infer<typeof EventSchema> {
  try {
    return EventSchema.parse(JSON.parse(text));
  } catch {
    throw usageError('bad_hook_input', 'The hook expects a JSON object with `cwd` on stdin.');
  }
}

function warning(reasons: Reason[]): StopAnswer {
  const lines = reasonLines(reasons.slice(0, 3));
  return {
    systemMessage: ['agy-gate: the stop review reached no verdict. Try `agy-gate review` later.', ...lines].join('\n'),
  };
}
