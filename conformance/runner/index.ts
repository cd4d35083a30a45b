export { KitError } from './error.ts';
export { LEVELS, type Level } from './fixture.ts';
export { type Kit, loadKit } from './kit.ts';
export { LATEST, VERSIONS, type Version } from './manifest.ts';
export type { FixtureResult, LevelScore, Report } from './report.ts';
export { DEFAULT_TIMEOUT_MS, type RunOptions, runKit } from './run.ts';
