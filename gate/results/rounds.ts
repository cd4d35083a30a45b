import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { firstLineOf } from './recording.ts';
import type { Focus, Round } from './report.ts';

/**
 * Each round is a numbered folder in the session's `rounds/`, with its `focus`, its `env` as lines of `NAME=value`,
 * its limit in `seconds`, and perhaps `until-caught`. A hook writes the number to `round` in the round's report.
 */
export function writeRounds(session: string, rounds: Round[], linesOf: (focus: Focus) => string): void {
  for (const [number, { focus, env, timeoutMs, untilCaught }] of rounds.entries()) {
    const folder = join(session, 'rounds', String(number));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'focus'), linesOf(focus));
    writeFileSync(
      join(folder, 'env'),
      Object.entries(env)
        .map(([name, value]) => `${name}=${value}\n`)
        .join(''),
    );
    writeFileSync(join(folder, 'seconds'), `${Math.ceil(timeoutMs / 1000)}\n`);
    if (untilCaught) writeFileSync(join(folder, 'until-caught'), '');
  }
}

export function roundOf(report: string): { round?: number } {
  const round = firstLineOf(join(report, 'round'));
  return round === undefined ? {} : { round: Number(round) };
}
