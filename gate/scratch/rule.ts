import type { Ruling } from '../ruling.ts';

const MESSAGE = 'looks like a scratch file, and nothing loads or names it. Delete it, or make it a test';

/** Scratch files go back to the worker while it has a turn left, and are then held. */
export function ruleOnScratch(paths: string[] = [], canRepair: boolean): Ruling {
  const reasons = paths.map((path) => ({ code: 'scratch_file', path, message: MESSAGE }));
  return canRepair ? { rejects: reasons } : { holds: reasons };
}
