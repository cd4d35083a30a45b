import { planJudge } from '../../../edit/judge.ts';
import type { Define } from '../../command.ts';
import { addBackgroundOption, launch, requestFrom } from '../../jobs.ts';
import { addGateOptions, repoOption, sandboxOption } from '../../options.ts';

export const define: Define = (command) => {
  command
    .argument('[ref]', 'a commit or branch (default: your uncommitted work)')
    .option('--base <ref>', "what the work forks from (default: HEAD, a branch's fork point, or a commit's parent)");
  addBackgroundOption(addGateOptions(command))
    .option('--timeout <time>', 'deadline for the job (default: 30m)')
    .addOption(sandboxOption('confine setup and verifiers (default: on)'))
    .addOption(repoOption())
    .action(async (ref: string | undefined, flags: Record<string, unknown>) => {
      await launch(command, await planJudge({ ...requestFrom(flags), ref }));
    });
};
