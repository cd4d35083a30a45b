import { expect, test } from 'vitest';
import { LEVELS } from '../../conformance/runner/index.ts';
import { cliJson } from '../support/cli.ts';

// Each fixture of `baseline` is a whole job, so `./run` plays those.
const QUICK = LEVELS.filter((level) => level !== 'baseline');

// The limits are generous because other test files share the machine.
test('our gate conforms at every quick level', { timeout: 600_000 }, async () => {
  const report = await cliJson(['conformance', '--timeout', '60', ...QUICK.flatMap((level) => ['--level', level])]);
  expect(report.reasons).toEqual([]);
  expect(report.levels).toMatchObject(QUICK.map((level) => ({ level, conforms: true })));
  expect(report.gate).toMatchObject({ check: 'subcommand', ground: 'subcommand' });
});
