import type { JobKind } from '../job/kind.ts';
import type { JobPlan } from '../job/plan.ts';
import { readRecord } from '../job/store.ts';

const LOADERS: Record<JobPlan['kind'], () => Promise<JobKind>> = {
  edit: async () => (await import('../edit/kind.ts')).edit,
  review: async () => (await import('../review/kind.ts')).review,
  explore: async () => (await import('../review/kind.ts')).explore,
  text: async () => (await import('../tasks/kind.ts')).text,
};

export function loadKind(name: JobPlan['kind']): Promise<JobKind> {
  return LOADERS[name]();
}

export async function kindOf(job: string): Promise<JobKind> {
  return loadKind(readRecord(job).kind);
}
