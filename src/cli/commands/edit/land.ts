import { landJob } from '../../../edit/land/land.ts';
import { renderLanded } from '../../../edit/land/render.ts';
import { jobToTake } from '../../../fleet/take.ts';
import { type Define, finish } from '../../command.ts';
import { requestFrom } from '../../jobs.ts';
import { attemptOption } from '../../options.ts';
import { watched } from './watched.ts';

export const define: Define = (command) => {
  command
    .argument('<job>', 'a job, or a combined fleet')
    .option('--onto <ref>', 'the commit to build on (default: HEAD)')
    .option('--branch <name>', "the new branch (default: the job's id)")
    .option('--subject <text>', "the commit's subject (default: from the task, in the repository's style)")
    .addOption(attemptOption())
    .action(async (name: string, flags: Record<string, unknown>) => {
      finish(command, await watched((watcher) => landJob(jobToTake(name), requestFrom(flags), watcher)), renderLanded);
    });
};
