import { usageError } from '../../base/outcome.ts';
import { COMBINED } from './schema.ts';
import { isFleet, readFleetRecord } from './store.ts';

/** A fleet's id stands for the job that combined its lanes. Any other name is a job's already. */
export function jobToTake(name: string): string {
  if (!isFleet(name)) return name;
  const job = readFleetRecord(name).lanes.find(({ id }) => id === COMBINED)?.job;
  if (job !== undefined) return job;
  throw usageError(
    'not_combined',
    `${name} has no combined work. Run the fleet again with --combine, which skips the lanes that passed, or name one lane's job.`,
  );
}
