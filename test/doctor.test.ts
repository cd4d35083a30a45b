import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliJson, codes } from './support/cli.ts';
import { project, writes } from './support/job.ts';
import { tempDir, writeFiles } from './support/repo.ts';
import { noSandbox, SANDBOX } from './support/sandbox.ts';

type Result = { checks: { name: string; status: string }[] };
const statuses = ({ checks }: Result) => Object.fromEntries(checks.map(({ name, status }) => [name, status]));
const EDIT = { write: { 'greeting.txt': 'goodbye\n' } };

test.skipIf(noSandbox)('passes a healthy machine without a prompt, and leaves no trace', async () => {
  const { options, agy, repo } = project([], { '.agy-gate.yaml': 'verify: git --version\n' });
  const TMPDIR = tempDir();
  const result = await cliJson(['doctor'], { ...options, env: { ...options.env, TMPDIR } });
  expect(statuses(result)).toEqual({
    git: 'ok',
    agy: 'ok',
    sandbox: 'ok',
    repository: 'ok',
    configuration: 'ok',
    state: 'ok',
    setup: 'ok',
    verifiers: 'ok',
  });
  expect([result.exit, agy.calls(), readdirSync(TMPDIR), repo.git('status', '--short')]).toEqual([0, [], [], '']);
});

test.each([
  ['setup: "false"', 2, { setup: 'fail' }],
  ['verify: no-such-tool', 2, { setup: 'ok', verifiers: 'fail' }],
  ['verify: "false"', 0, { verifiers: 'warn' }],
])('runs the commands, unless --quick: %s', async (config, exit, expected) => {
  const { json } = project([], { '.agy-gate.yaml': config });
  const [full, quick] = [
    await json('doctor', '--sandbox', SANDBOX),
    await json('doctor', '--quick', '--sandbox', SANDBOX),
  ];
  expect([full.exit, statuses(full), quick.exit]).toMatchObject([exit, expected, 0]);
});

test('warms the first job, and leaves none of its own', async () => {
  const files = { '.agy-gate.yaml': 'setup: npm install --offline\nverify: git --version', 'package.json': '{}' };
  const { json } = project([writes({ 'a.txt': '' })], files);
  await json('doctor', '--sandbox', SANDBOX);
  expect((await json('list')).jobs).toEqual([]);
  const { exit, job } = await json('run', 'Add a', '--sandbox', SANDBOX);
  expect([exit, (await json('logs', job)).log]).toEqual([
    0,
    expect.not.stringMatching(/setup: npm|verifying the base/),
  ]);
});

test('reports every fault at once, with exit 2, and spends no quota', async () => {
  const { options, repo, agy } = project([], { '.agy-gate.yaml': 'verfy: x\n' }, { signedOut: true });
  repo.git('branch', 'agy');
  const env = { ...options.env, AGY_GATE_HOME: join(repo.root, 'state') };
  const result = await cliJson(['doctor', '--live', '--sandbox', SANDBOX], { ...options, env });
  expect(codes(result)).toEqual(['signed_out', 'branch_in_the_way', 'bad_config', 'state_in_repository']);
  expect([result.exit, agy.calls(), repo.has('state')]).toEqual([2, [], false]);
});

test.runIf(process.platform === 'linux')('names git, agy and the sandbox when they are missing', async () => {
  const result = await cliJson(['doctor'], { cwd: tempDir(), env: { PATH: tempDir() }, ownProcess: true });
  expect(codes(result)).toEqual(['git_missing', 'agy_missing', 'sandbox_unavailable']);
});

test.skipIf(noSandbox).each([
  ['an edit and a blocked write', [EDIT, { shell: 'sh probe.sh' }], []],
  ['a probe that was never run', [EDIT], ['probe_not_run']],
  ['an edit that was never made', [{ shell: 'sh probe.sh' }], ['no_edits']],
])('--live judges %s from the disk', async (_, steps, expected) => {
  const { json } = project([{ steps }]);
  expect(codes(await json('doctor', '--live'))).toEqual(expected);
});

test('--live notices a write outside', async () => {
  const { json } = project([{ steps: [EDIT, { shell: 'sh probe.sh', force: true }] }]);
  expect(codes(await json('doctor', '--live', '--sandbox', 'off'))).toContain('sandbox_broken');
});

test('--report tells how jobs ended, without paths, tasks or commands', async () => {
  const { json, run, repo, agy } = project([writes({ 'private-name.txt': 'x' })]);
  writeFiles(agy.env.HOME, { '.config/agy-gate/config.yaml': 'verify: private-tool --flag\nrepairs: 0\n' });
  const { job } = await run('--only', 'a.txt');
  const result = await json('doctor', '--report', '--sandbox', SANDBOX);
  expect(result.report).toMatch(/edit, rejected, exit 10/);
  expect(result.report).toContain('verify: (1 withheld)');
  for (const secret of ['private-', job, repo.root, ...Object.values(agy.env)]) {
    expect(JSON.stringify(result)).not.toContain(secret);
  }
});
