import { type Command, Option } from 'commander';
import { Exit, PASSED } from '../../base/outcome.ts';
import { detach } from '../job/background.ts';
import type { OpenJob } from '../job/lock.ts';
import { createJob } from '../job/open.ts';
import type { JobPlan } from '../job/plan.ts';
import type { StoredResult } from '../job/store.ts';
import { reopenJob, supervise } from '../kinds/run.ts';
import { EFFORTS } from '../models/slug.ts';
import { finish } from './command.ts';
import { interruptSignal } from './interrupt.ts';
import { sandboxOption } from './options.ts';
import { progressDisplay } from './progress.ts';
import { finishWithResult } from './result.ts';

/** The options of `workerRequest`, and `--background`. */
export function addWorkerOptions(command: Command): Command {
  return addBackgroundOption(command)
    .option('--timeout <time>', 'deadline for the job (default: 30m)')
    .option('--idle-timeout <time>', 'how long agy may be silent (default: 20m)')
    .option('--model <slug>', "the model (default: agy's own choice)")
    .addOption(new Option('--effort <level>', 'how hard the model thinks').choices(['auto', ...EFFORTS]))
    .option('--fallback-model <slug>', 'used, and reported, when the model is out of quota or refuses')
    .option('--persona <name>', 'a role for the worker')
    .option('--profile <name>', 'a ready-made shape of job')
    .addOption(sandboxOption('confine agy and every command (default: on)'));
}

export function addBackgroundOption(command: Command): Command {
  return command.option('--background', "print the job's id and return at once");
}

/** A command's flags as a request: in snake_case, without those that only steer the command line. */
export function requestFrom(flags: Record<string, unknown>, ...omit: string[]): Record<string, unknown> {
  const given = Object.entries(flags).filter(([name]) => !['json', 'background', ...omit].includes(name));
  return Object.fromEntries(
    given.map(([name, value]) => [name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`), value]),
  );
}

/** Prints a result, for a command that offers other formats than its kind's own. */
export type Report = (command: Command, stored: StoredResult) => Promise<void>;

/** Runs a plan as the command asks: here with live progress, or in the background. */
export async function launch(command: Command, plan: JobPlan, report?: Report): Promise<void> {
  await carryOn(command, await createJob(plan), report);
}

export async function carryOn(command: Command, opened: OpenJob, report: Report = finishWithResult): Promise<void> {
  if (command.opts().background) {
    finish(command, { ...PASSED, job: await detach(opened), state: 'queued' }, ({ job }) => job);
    return;
  }
  const signal = interruptSignal();
  const display = await progressDisplay();
  const stored = await supervise(opened, { signal, onProgress: display.show }).finally(display.close);
  const hasTerminal = process.stdin.isTTY && process.stderr.isTTY && !command.opts().json;
  if (stored.result.exit === Exit.signedOut && hasTerminal && (await (await import('./sign-in.ts')).offerSignIn()))
    return carryOn(command, await reopenJob(opened.job), report);
  await report(command, stored);
}
