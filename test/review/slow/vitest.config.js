import { defineConfig } from 'vitest/config';
import base from '../../../vitest.config.js';

export default defineConfig({
  test: { ...base.test, include: ['test/review/slow/*.slow.ts'], testTimeout: 180_000, maxWorkers: 1 },
});
