import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

export default defineConfig({
  test: { ...base.test, include: ['test/runners/*.{test,slow}.ts'], testTimeout: 300_000 },
});
