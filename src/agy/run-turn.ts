import { realpathSync } from 'node:fs';
import { Failure, outcomeOf } from '../../base/outcome.ts';
import { runProcess } from '../../base/process/run.ts';
import type { Agy } from './find.ts';
import { invocation } from './invocation.ts';
import type { Turn, TurnRequest } from './turn.ts';
import { NO_USAGE } from './usage.ts';
import { supports } from './versions.ts';
import { Watch } from './watch.ts';

/** Sends agy one prompt and follows it to the end. Expected failures come back as the turn's outcome. */
export async function runTurn(agy: Agy, request: TurnRequest): Promise<Turn> {
  try {
    // agy silently ignores a relative workspace.
    const located = { ...request, cwd: realpathSync.native(request.cwd) };
    return await launch(agy.bin, located, { settingsFlag: supports(agy.version, 'settingsFlag') });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { ...outcomeOf(error), conversationLost: false, response: '', usage: NO_USAGE, writes: [] };
  }
}

async function launch(bin: string, request: TurnRequest, build: { settingsFlag: boolean }): Promise<Turn> {
  const command = invocation(bin, request, build);
  const watch = new Watch(request, build);
  try {
    const { signal, onStdout, onStderr } = watch;
    const turn = watch.finish(await runProcess({ ...command, signal, onStdout, onStderr }));
    if (!build.settingsFlag || !watch.settingsRejected) return turn;
  } finally {
    watch.close();
  }
  return launch(bin, request, { settingsFlag: false });
}
