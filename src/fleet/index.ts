export { startFleet } from './open.ts';
export { type FleetPlan, type Lane, planFleet } from './plan.ts';
export { renderFleet } from './render.ts';
export type { FleetResult, LaneResult } from './result.ts';
export { type FleetProgress, type FleetWatcher, runFleet } from './run.ts';
export { type Fleet, type FleetOptions, FleetOptionsSchema, FleetSchema } from './schema.ts';
export { cancelFleet, type FleetStatus, fleetResult, fleetStatus, waitForFleet } from './status.ts';
export { isFleet } from './store.ts';
export { jobToTake } from './take.ts';
