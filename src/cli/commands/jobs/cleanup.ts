import prettyBytes from 'pretty-bytes';
import { PASSED } from '../../../../base/outcome.ts';
import { milliseconds } from '../../../duration.ts';
import { collectGarbage, discardAll } from '../../../fleet/cleanup.ts';
import type { Collection } from '../../../kinds/cleanup.ts';
import { section } from '../../../render/layout.ts';
import { capped, oneLine, plural } from '../../../render/text.ts';
import { type Define, finish } from '../../command.ts';

const OLDEST_DAYS = 3650;

export const defineDiscard: Define = (command) => {
  command
    .argument('<jobs...>', "jobs, or a fleet's id for all of its jobs")
    .option('--force', 'also when its records are damaged')
    .action(async (names: string[], flags: { force?: boolean }) => {
      const { jobs, notes, summary } = await discardAll(names, flags);
      finish(command, { ...PASSED, job: jobs[0], jobs, notes }, () => summary);
    });
};

export const defineGc: Define = (command) => {
  command
    .option('--dry-run', 'only show what would be freed')
    .option('--older-than <time>', 'the age at which reviews and answers go (default: 7d)')
    .action(async ({ dryRun, olderThan }: { dryRun?: boolean; olderThan?: string }) => {
      const collection = await collectGarbage({
        dryRun,
        olderThanMs: olderThan === undefined ? undefined : milliseconds(olderThan, OLDEST_DAYS),
      });
      finish(command, { ...PASSED, ...collection }, () => render(collection, dryRun));
    });
};

function render({ removed, skipped, workspaces, notes }: Collection, dryRun = false): string {
  const space = prettyBytes(workspaces.reduce((sum, { bytes }) => sum + bytes, 0));
  return [
    `${dryRun ? 'Would remove' : 'Removed'} ${plural(removed.length, 'job')} and ${plural(workspaces.length, 'idle workspace')} (${space}).`,
    ...notes.map(oneLine),
    ...section(dryRun ? 'To remove' : 'Removed', capped(removed)),
    ...section(
      'Kept until `agy-gate discard JOB`',
      capped(skipped.map(({ job, reason }) => `${job}: ${oneLine(reason)}`)),
    ),
  ].join('\n');
}
