import { PASSED } from '../../../../base/outcome.ts';
import { renderBoard } from '../../../board/board.ts';
import { showScreen } from '../../../board/screen.ts';
import { follow } from '../../../board/selection.ts';
import { View } from '../../../board/view.ts';
import { type Define, finish } from '../../command.ts';
import { interruptSignal } from '../../interrupt.ts';

export const define: Define = (command) => {
  command
    .argument('[fleet-or-job...]', 'what to show (default: every job)')
    .option('--repo <dir>', "only this repository's jobs")
    .option('--once', 'print the board and return, as it does without a terminal')
    .action(async (names: string[], flags: { repo?: string; once?: boolean; json?: boolean }) => {
      const { stdin, stdout, env } = process;
      const load = follow(names, flags.repo);
      const { rows } = load();
      if (flags.once || flags.json || !stdin.isTTY || !stdout.isTTY || env.TERM === 'dumb') {
        const width = stdout.columns || Number(env.COLUMNS) || 120;
        finish(command, { ...PASSED, jobs: rows }, () => renderBoard(rows, width).join('\n'));
        return;
      }
      const view = new View({ detail: names.length === 1 && rows.length === 1 });
      await showScreen(view, load, interruptSignal());
    });
};
