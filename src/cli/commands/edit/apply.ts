import { type Applied, type ApplyOptions, applyJob } from '../../../edit/apply/apply.ts';
import { changeLines } from '../../../render/judgement.ts';
import { oneLine } from '../../../render/text.ts';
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
      finish(command, await applyJob(job, flags), render);
    });
};

function render({ job, repo, changes }: Applied): string {
  if (changes.length === 0) return `${oneLine(repo)} already holds all of ${job}.`;
  return [`Applied ${job} to ${oneLine(repo)}. Nothing is staged or committed.`, ...changeLines(changes)].join('\n  ');
}
