import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { PASSED } from '../../../../base/outcome.ts';
import { readLog } from '../../../job/logs.ts';
import { resolveJob } from '../../../job/store.ts';
import { printable } from '../../../render/text.ts';
import { type Define, finish } from '../../command.ts';

export const define: Define = (command) => {
  command
    .argument('<job>')
    .option('-f, --follow', 'keep printing until the job ends')
    .option('--raw', "agy's own event stream")
    .action(async (job: string, flags: { follow?: boolean; raw?: boolean; json?: boolean }) => {
      const log = readLog(job, flags);
      if (flags.json) return finish(command, { ...PASSED, job: resolveJob(job), log: await text(log) }, () => '');
      for await (const piece of log) process.stdout.write(printable(stripVTControlCharacters(piece)));
    });
};
