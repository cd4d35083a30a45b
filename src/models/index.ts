export type { QuotaBucket, QuotaGroup } from '../agy/index.ts';
export { findPersona, listPersonas, type RegisteredPersona } from '../personas/registry.ts';
export { findProfile, listProfiles } from '../profiles/registry.ts';
export type { Profile } from '../profiles/schema.ts';
export { type Advice, adviseAfterGate, adviseBeforeDispatch } from './advice.ts';
export { type Catalogue, type KnownModel, models, quota } from './catalogue.ts';
export type { Effort, Tier } from './slug.ts';
