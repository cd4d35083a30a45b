import type { JobKind, JobPlan } from './kind.ts';

const LOADERS: Record<JobPlan['kind'], () => Promise<JobKind>> = {
  edit: async () => (await import('../edit/kind.ts')).edit,
  review: async () => (await import('../review/kind.ts')).review,
  explore: async () => (await import('../review/kind.ts')).explore,
  text: async () => (await import('../tasks/kind.ts')).text,
};

export function loadKind(name: JobPlan['kind']): Promise<JobKind> {
  return LOADERS[name]();
}
