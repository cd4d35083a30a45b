import { reopenJob } from '../../../kinds/run.ts';
import type { Define } from '../../command.ts';
import { addBackgroundOption, carryOn } from '../../jobs.ts';

export const defineContinue: Define = (command) => {
  addBackgroundOption(command)
    .argument('<job>')
    .argument('<text>', 'what to do next')
    .action(async (job: string, text: string) => carryOn(command, await reopenJob(job, text)));
};

export const defineResume: Define = (command) => {
  addBackgroundOption(command)
    .argument('<job>')
    .action(async (job: string) => carryOn(command, await reopenJob(job)));
};
