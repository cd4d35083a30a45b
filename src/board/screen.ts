import { emitKeypressEvents, type Key } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Selection } from './selection.ts';
import type { View } from './view.ts';

const REFRESH_MS = 400;
// The alternate screen, without a cursor or wrapping: a character that a terminal draws wider cannot break the layout.
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const LEAVE = '\x1b[?7h\x1b[?25h\x1b[?1049l';

/** Takes over the terminal until the user quits or `signal` aborts. Quitting stops no job. */
export async function showScreen(view: View, load: () => Selection, signal: AbortSignal): Promise<void> {
  const { stdin, stdout } = process;
  let quit = false;
  let pause = new AbortController();
  let drawn: Selection | undefined;
  const redraw = (): void => {
    drawn = undefined;
    pause.abort();
  };
  const onKey = (_: unknown, { name = '', ctrl }: Key): void => {
    if (name === 'q' || (ctrl && (name === 'c' || name === 'd'))) quit = true;
    view.press(name);
    redraw();
  };
  emitKeypressEvents(stdin);
  stdin.setRawMode(true).on('keypress', onKey);
  stdout.on('resize', redraw).write(ENTER);
  try {
    while (!quit && !signal.aborted) {
      pause = new AbortController();
      const selection = load();
      if (selection !== drawn) {
        drawn = selection;
        const lines = await view.frame(selection, stdout.columns || 80, stdout.rows || 24);
        stdout.write(`\x1b[H\x1b[K${lines.join('\r\n\x1b[K')}${lines.length < stdout.rows ? '\r\n\x1b[J' : ''}`);
      }
      await sleep(REFRESH_MS, undefined, { signal: pause.signal }).catch(() => {});
    }
  } finally {
    stdout.off('resize', redraw).write(LEAVE);
    stdin.off('keypress', onKey).setRawMode(false).pause();
  }
}
