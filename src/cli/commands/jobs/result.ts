import { milliseconds } from '../../../duration.ts';
import { jobResult, jobStatus, waitForJob } from '../../../job/status.ts';
import type { Define } from '../../command.ts';
import { progressDisplay } from '../../progress.ts';
import { finishWithResult } from '../../result.ts';

export const defineResult: Define = (command) => {
  command.argument('<job>').action((job: string) => finishWithResult(command, jobResult(job)));
};

export const defineWait: Define = (command) => {
  command
    .argument('<job>')
    .option('--timeout <time>', 'give up after this long with exit 4, leaving the job running')
    .action(async (job: string, flags: { timeout?: string }) => {
      const timeoutMs = flags.timeout === undefined ? undefined : milliseconds(flags.timeout);
      const display = await progressDisplay(Date.now() - jobStatus(job).elapsed_ms);
      const ended = waitForJob(job, {
        timeoutMs,
        onStatus: (status) => display.show({ phase: status.state, tokens: 0, ...status }),
      });
      await finishWithResult(command, await ended.finally(display.close));
    });
};
