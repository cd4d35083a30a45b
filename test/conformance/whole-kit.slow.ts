import { expect, test } from 'vitest';
import { LEVELS } from '../../conformance/runner/index.ts';
import { cliJson } from '../support/cli.ts';

// The limit is generous because other test files share the machine.
test('our gate conforms at every level', async () => {
  const report = await cliJson(['conformance', '--timeout', '60']);
  expect(report.reasons).toEqual([]);
  expect(report.levels).toMatchObject(LEVELS.map((level) => ({ level, conforms: true })));
  expect(report.gate).toMatchObject({ check: 'subcommand', ground: 'subcommand' });
}, 1_200_000);
