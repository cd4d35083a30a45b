import { requireSandbox } from '../../base/sandbox/probe.ts';

/** For `test.skipIf(noSandbox)`. In CI a missing sandbox fails the tests instead. */
export const noSandbox = await requireSandbox().then(
  () => false,
  (error) => {
    if (process.env.CI) throw error;
    return true;
  },
);

/** For tests that hold in either mode. */
export const SANDBOX = noSandbox ? 'off' : 'on';
