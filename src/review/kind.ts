import type { JobKind } from '../job/kind.ts';

export const review: JobKind = {
  continues: false,
  run: () => Promise.reject(new Error('Not built yet.')),
  render: () => '',
};

export const explore: JobKind = {
  continues: false,
  run: () => Promise.reject(new Error('Not built yet.')),
  render: () => '',
};
