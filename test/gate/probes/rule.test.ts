import { expect, test } from 'vitest';
import type { ProbeEvidence } from '../../../gate/probes/evidence.ts';
import { ruleOnProbes } from '../../../gate/probes/rule.ts';

const UNCONFIRMED: ProbeEvidence = {
  of: 'change',
  caught: 1,
  survived: [],
  unconfirmed: [],
  unconfirmed_lines: [{ path: 'cart.js', line: 3 }],
  unreached: [],
  caught_lines: [],
  not_measured: [],
  new_tests: 'none',
  lifted: [],
};

test('what is unconfirmed needs no note, and is held under --prove tested', () => {
  expect(ruleOnProbes(UNCONFIRMED, { strict: false, canRepair: false })).toEqual({ rejects: [], notes: [] });
  expect(ruleOnProbes(UNCONFIRMED, { strict: true, canRepair: true }).holds).toMatchObject([
    { code: 'probes_not_measured', message: expect.stringContaining('cart.js:3') },
  ]);
});
