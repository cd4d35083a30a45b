import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { packageFile } from '../../base/package.ts';
import { FORMATS, type FormatName, jsonSchemaOf } from '../../src/cli/schemas.ts';
import { cli } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { finding, report } from '../support/review.ts';

const NAMES = Object.keys(FORMATS) as FormatName[];
const shipped = (path: string) => readFileSync(packageFile(path), 'utf8');
const accepts = (name: FormatName, value: unknown) => new Ajv({ strict: false }).validate(jsonSchemaOf(name), value);

test.each(NAMES)('schemas/%s.json is current (`npx vitest run test/cli/schemas -u` rewrites it)', async (name) => {
  await expect(`${JSON.stringify(jsonSchemaOf(name), null, 2)}\n`).toMatchFileSnapshot(
    packageFile(`schemas/${name}.json`),
  );
});

test('the folder holds no other schema, and the command prints what it holds', async () => {
  expect(readdirSync(packageFile('schemas')).sort()).toEqual(NAMES.map((name) => `${name}.json`).sort());
  expect((await cli(['schema', 'envelope'])).stdout).toBe(shipped('schemas/envelope.json').trimEnd());
});

test('they take real files, and refuse faulty ones', async () => {
  const { receipt } = await project([writes({ 'a.txt': 'new' })]).run();
  const samples: [FormatName, object, object][] = [
    ['receipt', JSON.parse(readFileSync(receipt, 'utf8')), { tree: 'x' }],
    ['config', { verify: 'npm test', only: ['src'] }, { pass_env: 'A' }],
    ['user-config', { pass_env: 'A', sandbox: 'off' }, { repairs: -1 }],
    ['fleet', parse(shipped('examples/fleet.yaml')), { jobs: [{ tsak: 'x' }] }],
    ['fleet', { jobs: [{ id: 'Cups', task: 'x' }] }, { jobs: [{ id: 'a b' }] }],
    ['review-report', report([finding()]), { findings: [finding({ severity: 'grave' })] }],
    ['persona', { description: 'Mine' }, { modes: ['write'] }],
    ['profile', parse(shipped('profiles/bug-fix.yaml')), { model: 'x' }],
  ];
  for (const [name, sample, fault] of samples) {
    expect([name, accepts(name, sample), accepts(name, { ...sample, ...fault })]).toEqual([name, true, false]);
  }
});
