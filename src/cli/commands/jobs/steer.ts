import prettyMs from 'pretty-ms';
import { PASSED } from '../../../../base/outcome.ts';
import { milliseconds } from '../../../duration.ts';
import { cancelJob, extendJob } from '../../../job/deadline.ts';
import { isActive } from '../../../job/record.ts';
import { type Define, finish } from '../../command.ts';

export const defineCancel: Define = (command) => {
  command.argument('<job>').action(async (name: string) => {
    const { job, state, exit, reasons } = (await cancelJob(name)).result;
    const outcome = isActive(state) ? { exit, reasons } : PASSED;
    finish(command, { ...outcome, job, state }, () => {
      if (isActive(state))
        return `${job} was asked to stop, but is still ${state}. Follow it with \`agy-gate wait ${job}\`.`;
      return state === 'cancelled'
        ? `Cancelled ${job}. Its work is kept: \`agy-gate resume ${job}\` carries on.`
        : `${job} had already ended: ${state}.`;
    });
  });
};

export const defineExtend: Define = (command) => {
  command
    .argument('<job>')
    .argument('<time>', 'how much longer it may run, such as 15m')
    .action((job: string, time: string) => {
      const result = { ...PASSED, ...extendJob(job, milliseconds(time)) };
      finish(command, result, () => `${result.job} has ${prettyMs(result.extended_ms)} more than it started with.`);
    });
};
