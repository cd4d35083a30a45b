import type { JobKind } from '../job/kind.ts';

export const text: JobKind = {
  continues: false,
  run: () => Promise.reject(new Error('Not built yet.')),
  render: () => '',
};
