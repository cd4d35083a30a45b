import prettyMs from 'pretty-ms';
import type { JobProgress } from '../job/record.ts';
import { oneLine } from '../render/text.ts';

export interface ProgressDisplay {
  show(progress: JobProgress & { job: string }): void;
  close(): void;
}

/** On stderr: one live line for a terminal, and a plain line for each step elsewhere. */
export async function progressDisplay(startedAt = Date.now()): Promise<ProgressDisplay> {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return plainDisplay();
  const { default: truncate } = await import('cli-truncate');
  let latest: JobProgress = { phase: 'starting', tokens: 0 };
  let frame = 0;
  const timer = setInterval(() => {
    const elapsed = prettyMs(Date.now() - startedAt, { secondsDecimalDigits: 0, colonNotation: true });
    const parts = [
      latest.phase,
      elapsed,
      latest.tokens > 0 && `${latest.tokens.toLocaleString('en')} tokens`,
      latest.step,
    ];
    const line = `${'⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'[frame++ % 10]} ${oneLine(parts.filter(Boolean).join('  '))}`;
    process.stderr.write(`\r${truncate(line, (process.stderr.columns || 80) - 1)}\x1b[K`);
  }, 100);
  return {
    show: (progress) => {
      latest = progress;
    },
    close: () => {
      clearInterval(timer);
      process.stderr.write('\r\x1b[K');
    },
  };
}

function plainDisplay(): ProgressDisplay {
  let previous = '';
  return {
    show: ({ job, phase, step }) => {
      const line = oneLine(`[${job}] ${step ? `${phase}: ${step}` : phase}`).slice(0, 300);
      if (line !== previous) process.stderr.write(`${line}\n`);
      previous = line;
    },
    close: () => {},
  };
}
