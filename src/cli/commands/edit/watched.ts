import { Failure } from '../../../../base/outcome.ts';
import type { Watcher } from '../../../job/supervise.ts';
import { interruptSignal } from '../../interrupt.ts';
import { progressDisplay } from '../../progress.ts';

/** Runs work that may have to gate a tree, with live progress and Ctrl-C. */
export async function watched<T>(work: (watcher: Watcher) => Promise<T>): Promise<T> {
  const signal = interruptSignal();
  const display = await progressDisplay();
  try {
    return await work({ signal, onProgress: display.show });
  } catch (error) {
    // Ctrl-C reaches git too.
    if (!(error instanceof Failure)) signal.throwIfAborted();
    throw error;
  } finally {
    display.close();
  }
}
