import { openRecheck } from '../../../edit/recheck.ts';
import { jobToTake } from '../../../fleet/take.ts';
import type { Define } from '../../command.ts';
import { addBackgroundOption, carryOn, requestFrom } from '../../jobs.ts';
import { addGateOptions, sandboxOption } from '../../options.ts';

export const define: Define = (command) => {
  command.argument('<job>').option('--onto <ref>', 'move the change to this commit first');
  addBackgroundOption(addGateOptions(command))
    .option('--timeout <time>', "deadline for each of the job's runs")
    .addOption(sandboxOption('confine every command (default: as the job had it)'))
    .action(async (name: string, flags: Record<string, unknown>) => {
      await carryOn(command, await openRecheck(jobToTake(name), requestFrom(flags)));
    });
};
