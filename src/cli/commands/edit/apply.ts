import { type ApplyOptions, applyJob } from '../../../edit/apply/apply.ts';
import { renderApplied } from '../../../edit/apply/render.ts';
import { jobToTake } from '../../../fleet/take.ts';
import { type Define, finish } from '../../command.ts';
import { attemptOption } from '../../options.ts';
import { watched } from './watched.ts';

export const define: Define = (command) => {
  command
    .argument('<job>', 'a job, or a combined fleet')
    .option('--approve', 'take held work whose verifiers passed, and record your approval')
    .option('--unverified', 'take work that did not pass')
    .option('--no-recheck', 'do not gate the merge, even if your files have moved on')
    .addOption(attemptOption())
    .option('--repo <dir>', 'another worktree of the same repository (default: where the job started)')
    .action(async (name: string, flags: ApplyOptions) => {
      // Ctrl-C stops the gate. Once files are being written it is too late, as stopping could leave half of the change.
      finish(command, await watched((watcher) => applyJob(jobToTake(name), flags, watcher)), renderApplied);
    });
};
