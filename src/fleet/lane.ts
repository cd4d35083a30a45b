import type { Outcome } from '../../base/outcome.ts';
import type { EditPlan } from '../edit/plan.ts';
import type { ExplorePlan, ReviewPlan } from '../review/plan.ts';
import type { LaneMode } from './schema.ts';

/** One job of a fleet, with its terms fixed. */
export interface Lane {
  id: string;
  mode: LaneMode;
  plan: EditPlan | ReviewPlan | ExplorePlan;
  /** Why it cannot run, such as a shard that never delivered it. */
  settled?: Outcome;
}
