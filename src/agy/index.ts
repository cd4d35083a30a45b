export { currentAgy } from './current.ts';
export { type Agy, findAgy } from './find.ts';
export { AGENT_CONFIG_FOLDERS, artifactFolder } from './folders.ts';
export { PROMPT_LIMIT_BYTES, resumeCommand } from './invocation.ts';
export { listModels, type Model, type QuotaBucket, type QuotaGroup, readQuota } from './queries.ts';
export { runTurn } from './run-turn.ts';
export type { Access, Progress, Turn, TurnRequest } from './turn.ts';
export { addUsage, NO_USAGE, type Usage } from './usage.ts';
export { NEWEST_KNOWN_VERSION } from './versions.ts';
