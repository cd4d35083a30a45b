import type { Command } from 'commander';
import { renderNotes, renderResult } from '../job/render.ts';
import type { StoredResult } from '../job/store.ts';
import { finish } from './command.ts';

/** Prints a job's result and exits as the job did. */
export async function finishWithResult(command: Command, stored: StoredResult): Promise<void> {
  const text = command.opts().json ? '' : await renderResult(stored);
  // An edit's report holds its notes. Other answers are for piping, so theirs go beside them.
  if (text === '' || !stored.complete || stored.result.kind !== 'edit')
    process.stderr.write(renderNotes(stored.result));
  finish(command, stored.result, () => text);
}
