import type { Command } from 'commander';
import type { StoredResult } from '../job/store.ts';
import { renderNotes, renderResult } from '../kinds/render.ts';
import { finish } from './command.ts';

/** Prints a job's result and exits as the job did. */
export async function finishWithResult(command: Command, stored: StoredResult): Promise<void> {
  const text = command.opts().json ? '' : await renderResult(stored);
  process.stderr.write(renderNotes(stored, text !== ''));
  finish(command, stored.result, () => text);
}
