import { type ApplyOptions, applyJob } from '../../../edit/apply/apply.ts';
import { renderApplied } from '../../../edit/apply/render.ts';
import { type Define, finish } from '../../command.ts';
import { interruptSignal } from '../../interrupt.ts';
import { attemptOption } from '../../options.ts';

export const define: Define = (command) => {
  command
    .argument('<job>')
    .option('--approve', 'take held work whose verifiers passed')
    .option('--unverified', 'take work that did not pass')
    .addOption(attemptOption())
    .option('--repo <dir>', 'another worktree of the same repository (default: where the job started)')
    .action(async (job: string, flags: ApplyOptions) => {
      // Caught and not acted on: finishing takes a moment, whereas stopping could leave half of the change.
      interruptSignal();
      finish(command, await applyJob(job, flags), renderApplied);
    });
};
