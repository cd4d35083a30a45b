import prettyMs from 'pretty-ms';
import { PASSED } from '../../../../base/outcome.ts';
import type { QuotaGroup } from '../../../agy/index.ts';
import { quota } from '../../../models/catalogue.ts';
import { type Define, finish } from '../../command.ts';
import { interruptSignal } from '../../interrupt.ts';
import { table } from './table.ts';

export const define: Define = (command) => {
  command.action(async () => finish(command, { ...PASSED, groups: await quota(interruptSignal()) }, render));
};

function render({ groups }: { groups: QuotaGroup[] }): string {
  const rows = groups.flatMap(({ name, buckets }) =>
    buckets.map((bucket) => [
      name,
      bucket.window ?? bucket.name,
      percent(bucket.remaining_fraction),
      until(bucket.reset_time),
    ]),
  );
  return table(['MODELS', 'WINDOW', 'LEFT', 'RESETS IN'], rows);
}

/** A bucket that is nearly empty must not look spent. */
function percent(fraction: number): string {
  return fraction > 0 && fraction < 0.01 ? '<1%' : `${Math.round(fraction * 100)}%`;
}

function until(time = ''): string {
  const left = Date.parse(time) - Date.now();
  return left > 0 ? prettyMs(Math.ceil(left / 60_000) * 60_000, { unitCount: 2 }) : '';
}
