import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/clients/**'],
    setupFiles: ['test/support/environment.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: '100%',
    // A worker keeps its modules, grammars and warm commands from one file to the next.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
  },
});
