import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/clients/**'],
    setupFiles: ['test/support/environment.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // On a busy machine, a process can take more than the default second to start or end.
    expect: { poll: { timeout: 30_000 } },
    // Tests also wait for timers and the disk, so one worker more keeps the processors busy.
    maxWorkers: availableParallelism() + 1,
    // A worker keeps its modules, grammars and warm commands from one file to the next.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
  },
});
