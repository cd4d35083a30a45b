import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { BIN, cli, cliJson } from '../support/cli.ts';
import { tempDir, writeFiles } from '../support/repo.ts';
import { CART, finding, report } from '../support/review.ts';
import { SANDBOX } from '../support/sandbox.ts';
import { reports, scene } from './support.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const HOSTILE = 'Bad\n::error::forged \x1b[31m <img src=x> [link](https://x.invalid) @all';
const cwd = tempDir();
writeFiles(cwd, {
  'a b,#é.js': CART,
  'report.json': `\ufeff${JSON.stringify(
    report([
      finding({ file: 'a b,#é.js', title: HOSTILE, problem: HOSTILE, cwe: 'CWE-125' }),
      finding({ title: HOSTILE }),
    ]),
  )}\r\n`,
});
const ground = (args: string[], env = {}) => cli(['ground', '--report', 'report.json', ...args], { cwd, env });

test('the terminal shows an excerpt, and text stays text', async () => {
  const { stdout, exitCode } = await ground(['--output', 'out/review.md']);
  expect([exitCode, stdout.split('\n').at(-1)]).toEqual([10, 'Changes requested: 1 high, 1 rejected']);
  expect(stdout).toContain('> 3 │   for (let i = 0;');
  expect(stdout).not.toMatch(/^\s*::/m);
  expect(stdout).not.toContain('\x1b');
  expect(readFileSync(join(cwd, 'out/review.md'), 'utf8')).not.toMatch(/(?<!\\)(?:<img|\[link|@all)/);
});

test('annotations cannot be forged, and the step summary is written', async () => {
  const summary = join(cwd, 'summary.md');
  const { stdout } = await ground(['--format', 'github'], { GITHUB_STEP_SUMMARY: summary });
  expect(stdout.match(/^::\w+ [^,:]*/gm)).toEqual(['::error file=a b%2C#é.js', '::notice title=Rejected']);
  expect(stdout.split('\n')).toHaveLength(3);
  expect(readFileSync(summary, 'utf8')).toContain('## Changes requested');
});

test('SARIF validates against the schema, and says when the review was partial', async () => {
  const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
  const log = JSON.parse((await ground(['--format', 'sarif'])).stdout);
  expect([validate(log), validate.errors]).toEqual([true, null]);
  expect(validate({ ...log, version: '1' })).toBe(false);
  const text = { text: expect.any(String) };
  expect(log.runs[0].tool.driver.rules).toMatchObject([{ shortDescription: text, fullDescription: text, help: text }]);
  expect(log.runs[0].results[0].partialFingerprints).not.toHaveProperty('primaryLocationLineHash');
  expect(log.runs[0].invocations[0].executionSuccessful).toBe(false);
  expect(log.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri).toBe('a%20b%2C%23%C3%A9.js');
});

test.each([
  [12, '{"summary": "cut'],
  [12, '{"verdict": "approve"}'],
  [12, JSON.stringify(report()).replace('{', `{"findings": ${JSON.stringify([finding()])},`)],
])('exit %i for the report %s', async (exit, input) => {
  expect((await cliJson(['ground', '--report', '-'], { cwd, input })).exit).toBe(exit);
});

test('a megabyte of JSON arrives whole through a slow pipe', () => {
  const many = Array.from({ length: 1000 }, (_, at) => finding({ quote: `invented(${at}, "${'x'.repeat(1000)}")` }));
  const pipeline = `"${process.execPath}" "${BIN}" ground --report - --json | (sleep 1; cat)`;
  const stdout = execFileSync('sh', ['-c', pipeline], { cwd, input: JSON.stringify(report(many)), maxBuffer: 2 ** 24 });
  expect(JSON.parse(stdout.toString()).rejected).toHaveLength(1000);
});

test("the action's review step annotates, reports and fails", async () => {
  const { repo, agy } = scene([reports([finding()])]);
  repo.commit();
  const step = parse(readFileSync(join(ROOT, 'action.yml'), 'utf8')).runs.steps.at(-1);
  const runner = { RUNNER_TEMP: tempDir(), GITHUB_OUTPUT: join(tempDir(), 'output'), GITHUB_ACTION_PATH: ROOT };
  const inputs = { BASE: repo.base, FAIL_ON: 'high', ARGS: `--sandbox=${SANDBOX}\n--focus=$(loops) and more\n` };
  const env = { ...agy.env, ...runner, ...inputs };
  const { exitCode, stdout } = await execa('bash', ['-eo', 'pipefail', '-c', step.run], {
    cwd: repo.root,
    env,
    reject: false,
  });
  expect([exitCode, stdout]).toEqual([10, expect.stringContaining('::error file=cart.js,line=3')]);
  expect(readFileSync(runner.GITHUB_OUTPUT, 'utf8')).toMatch(/^exit=10\nverdict=request_changes\njson=.*\nsarif=/);
  expect(agy.calls()[0]?.prompt).toContain('$(loops) and more');
});
