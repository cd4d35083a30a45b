import { adoptJob } from '../../../job/background.ts';
import { supervise } from '../../../kinds/run.ts';
import type { Define } from '../../command.ts';
import { interruptSignal } from '../../interrupt.ts';

export const define: Define = (command) => {
  command.argument('<job>').action(async (job: string) => {
    const signal = interruptSignal();
    process.exitCode = (await supervise(await adoptJob(job), { signal })).result.exit;
  });
};
