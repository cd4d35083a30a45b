import { createInterface } from 'node:readline/promises';
import { Exit, Failure, type Reason } from '../../../../base/outcome.ts';
import { approveJob, holdsOf, requireApprovable } from '../../../edit/approve.ts';
import { type Candidate, candidateOf, patchOf } from '../../../edit/candidate.ts';
import { jobToTake } from '../../../fleet/take.ts';
import { colour } from '../../../render/colour.ts';
import { reasonLines } from '../../../render/reasons.ts';
import { capped, plural, quoted } from '../../../render/text.ts';
import type { Define } from '../../command.ts';
import { finishWithResult } from '../../result.ts';

const PATCH_LINES = 120;

export const define: Define = (command) => {
  command
    .argument('<job>')
    .option('-y, --yes', 'do not ask, even on a terminal')
    .action(async (name: string, flags: { yes?: boolean; json?: boolean }) => {
      const candidate = await candidateOf(jobToTake(name));
      const { job, attempt } = candidate;
      requireApprovable(candidate);
      const asks = process.stdin.isTTY && process.stderr.isTTY && !flags.yes && attempt.verdict === 'held';
      if (asks && !(await consents(candidate)))
        throw new Failure(Exit.held, { code: 'not_approved', message: `${job} is still held.` });
      await finishWithResult(command, { complete: true, result: await approveJob(job, { attempt: attempt.attempt }) });
    });
};

async function consents(candidate: Candidate): Promise<boolean> {
  const holds = holdsOf(candidate.attempt);
  for (const path of new Set(holds.map((hold) => hold.path))) {
    const lines = await explained(
      candidate,
      path,
      holds.filter((hold) => hold.path === path),
    );
    process.stderr.write(`${lines.join('\n')}\n\n`);
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const asked = terminal
    .question(`Approve ${plural(holds.length, 'hold')} of ${candidate.job}? [y/N] `)
    .catch(() => '');
  const answer = await Promise.race([asked, closed]).finally(() => terminal.close());
  return /^y(es)?$/i.test(answer.trim());
}

/** The holds on one path, the code that they are about, and what the worker says of it. */
async function explained(candidate: Candidate, path: string | undefined, holds: Reason[]): Promise<string[]> {
  const { job, attempt } = candidate;
  const patch = path === undefined ? '' : (await patchOf(candidate, { path })).toString();
  const hunks = patch.replace(/^.*?^(?=@@)/ms, '').trimEnd();
  const code = hunks === '' ? [] : quoted(hunks).split('\n').map(painted);
  const why = attempt.account?.whys?.[path ?? ''] ?? attempt.account?.summary;
  return [
    ...holds.flatMap((hold) => reasonLines([hold])).map((line) => `${colour.yellow('!')} ${line}`),
    ...(code.length > 0 ? ['', ...capped(code, PATCH_LINES)] : []),
    ...(code.length > PATCH_LINES ? [`See the rest with: agy-gate diff ${job}`] : []),
    ...(why ? ['', colour.dim("The worker's reason (not checked)"), quoted(why)] : []),
  ];
}

function painted(line: string): string {
  if (line.startsWith('  │ +')) return colour.green(line);
  return line.startsWith('  │ -') ? colour.red(line) : line;
}
