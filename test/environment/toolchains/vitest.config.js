import { defineConfig } from 'vitest/config';
import base from '../../../vitest.config.js';

export default defineConfig({
  test: { ...base.test, include: ['test/environment/toolchains/*.slow.ts'], testTimeout: 600_000, maxWorkers: 1 },
});
