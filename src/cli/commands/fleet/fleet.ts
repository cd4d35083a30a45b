import type { Command } from 'commander';
import { PASSED } from '../../../../base/outcome.ts';
import { renderBoard } from '../../../board/board.ts';
import { milliseconds } from '../../../duration.ts';
import { openFleet, startFleet } from '../../../fleet/open.ts';
import { type FleetPlan, planFleet } from '../../../fleet/plan.ts';
import { describeLanes, renderFleet } from '../../../fleet/render.ts';
import type { FleetResult } from '../../../fleet/result.ts';
import { superviseFleet } from '../../../fleet/run.ts';
import { cancelFleet, fleetStatus, waitForFleet } from '../../../fleet/status.ts';
import { colour } from '../../../render/colour.ts';
import { oneLine, plural } from '../../../render/text.ts';
import { type Define, finish } from '../../command.ts';
import { interruptSignal } from '../../interrupt.ts';
import { addBackgroundOption, requestFrom } from '../../jobs.ts';
import { repeatable, repoOption, sandboxOption, wholeNumber } from '../../options.ts';
import { fleetDisplay } from './display.ts';

export const define: Define = (command) => {
  addBackgroundOption(command)
    .argument('<file>', 'the fleet, in YAML')
    .option(
      '--concurrency <n>',
      'lanes at once; raises the limit on agy runs to match (default: that limit)',
      wholeNumber,
    )
    .option('--combine', 'merge the edits that pass onto one branch, and gate the merged tree')
    .option('--dry-run', 'validate the file and list its lanes, starting nothing')
    .option('--fresh', 'run every lane anew, even one that has passed')
    .option('--shard <i/n>', 'run only this share of the lanes')
    .option('--export <dir>', 'write the results there, as a git bundle with receipts')
    .addOption(repeatable('--from <dir>', 'gate and combine exported results, without agy'))
    .option('--base <ref>', 'start from this commit (default: your working files; HEAD with --export or --from)')
    .option('--model <slug>', 'the model for every lane')
    .option('--timeout <time>', 'deadline for each lane (default: 30m)')
    .option('--network', 'give the verifiers the network')
    .addOption(sandboxOption('confine agy and every command (default: on)'))
    .addOption(repoOption())
    .action(async (file: string, flags: { dryRun?: boolean; background?: boolean }) => {
      const plan = await planFleet(file, requestFrom(flags, 'dryRun'));
      for (const note of plan.notes) process.stderr.write(`${colour.dim('note:')} ${oneLine(note)}\n`);
      if (flags.dryRun) preview(command, plan);
      else if (flags.background)
        finish(command, { ...PASSED, fleet: await startFleet(plan), state: 'running' }, ({ fleet }) => fleet);
      else finish(command, await runHere(plan), renderFleet);
    });
  defineBackgroundCommands(command);
};

async function runHere(plan: FleetPlan): Promise<FleetResult> {
  const opened = await openFleet(plan);
  const signal = interruptSignal();
  const display = await fleetDisplay(opened.fleet);
  return superviseFleet(opened, { signal, onProgress: display.show }).finally(display.close);
}

function preview(command: Command, plan: FleetPlan): void {
  const jobs = describeLanes(plan);
  const lines = jobs.flatMap(({ id, mode, title, only = [], verify = [] }) => [
    `${colour.bold(oneLine(id))}  ${colour.dim(mode)}  ${oneLine(title)}`,
    ...only.map((pattern) => `  only    ${oneLine(pattern)}`),
    ...verify.map((text) => `  verify  ${oneLine(text)}`),
  ]);
  const summary = `${plural(jobs.length, 'lane')}, ${plan.concurrency} at once. Nothing was started.`;
  finish(command, { ...PASSED, base: plan.base.id, jobs, notes: plan.notes }, () => [...lines, summary].join('\n'));
}

function defineBackgroundCommands(parent: Command): void {
  const subcommand = (name: string, summary: string): Command =>
    parent.command(name).description(summary).argument('<fleet>');
  subcommand('status', "Say what a fleet's lanes are doing").action((id: string, _: unknown, command: Command) => {
    finish(command, { ...PASSED, ...fleetStatus(id) }, ({ state, jobs }) =>
      [`${id}  ${state}`, ...renderBoard(jobs, process.stdout.columns || 120)].join('\n'),
    );
  });
  subcommand('wait', 'Wait for a fleet, print its result, and exit as it did')
    .option('--timeout <time>', 'give up after this long with exit 4, leaving the fleet running')
    .action(async (id: string, flags: { timeout?: string }, command: Command) => {
      const timeoutMs = flags.timeout === undefined ? undefined : milliseconds(flags.timeout);
      const display = await fleetDisplay(id);
      finish(command, await waitForFleet(id, { timeoutMs }).finally(display.close), renderFleet);
    });
  subcommand('cancel', "Stop a fleet, keeping its lanes' work").action(
    async (id: string, _: unknown, command: Command) => {
      const result = await cancelFleet(id);
      finish(command, fleetStatus(id).state === 'running' ? result : { ...result, ...PASSED }, () =>
        renderFleet(result),
      );
    },
  );
}
