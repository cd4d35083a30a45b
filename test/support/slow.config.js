import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

// For the slow suites that need no other toolchain. Each names its own folder with `--dir`.
export default defineConfig({
  test: { ...base.test, include: ['**/*.slow.ts'], exclude: ['**/toolchains/**'], testTimeout: 600_000 },
});
