import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findProcess } from '../../base/process/table.ts';
import { codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { tempDir, writeFiles } from '../support/repo.ts';
import { SANDBOX } from '../support/sandbox.ts';
import { jobFile, reached, supervisorOf, survivors } from '../support/supervisor.ts';

const NEW = writes({ 'a.txt': 'new\n' });
const HANGS = { steps: [...NEW.steps, { spawn: 'sleep 300', force: true }, { read: 'a.txt' }, { sleep: 60_000 }] };
const FINISHES = { turns: [NEW] };

test("a job's name is the first words of its task", async () => {
  const { json } = project([NEW]);
  expect((await json('run', "Don't drop the cents, please", '--verify', 'true')).job).toMatch(
    /^dont-drop-cents-\w{4}$/,
  );
});

test('a background job is followed to its result', async () => {
  const { json, run, text } = project([{ steps: [{ sleep: 1000 }, ...NEW.steps] }]);
  const { job } = await run('--background');
  expect(codes(await json('wait', job, '--timeout', '1ms'))).toEqual(['not_finished']);
  expect((await text('logs', job, '--follow')).stdout).toMatch(/working[\s\S]*passed/);
  expect(await json('wait', job)).toMatchObject({ exit: 0, verdict: 'passed' });
  expect((await json('list')).jobs).toMatchObject([{ job, state: 'passed' }]);
});

test.each(
  [
    ['setup', 'setup: sleep', NEW, 1],
    ['the worker', 'reading a.txt', HANGS, 2],
    ['the verifier', 'verifying: grep', NEW, 1],
  ].flatMap((row) => [...new Set([SANDBOX, 'off'])].map((sandbox) => [sandbox, ...row])),
)(
  'with the sandbox %s, a supervisor killed during %s is interrupted and resumes',
  async (sandbox, _, step, turn, calls) => {
    const { agy, json, options, run } = project([turn]);
    options.env.PAUSE = '300';
    const pause = (phase: string) => (step.startsWith(phase) ? 'sleep $PAUSE' : 'true');
    const verifier = `grep -q old a.txt || ${pause('verifying')}`;
    const flags = ['--setup', pause('setup'), '--verify', verifier, '--verify', 'grep new a.txt'];
    const { job } = await run('--background', '--sandbox', sandbox, ...flags);
    await reached(agy, job, step);
    process.kill(supervisorOf(agy, job), 'SIGKILL');

    expect(codes(await json('wait', job))).toEqual(['interrupted']);
    expect((await json('status', job)).state).toBe('interrupted');
    await expect.poll(() => survivors(agy)).toEqual([]);
    if (!step.startsWith('setup')) expect((await json('diff', job)).diff).toContain('+new');
    options.env.PAUSE = '0';
    agy.script(FINISHES);
    expect((await json('resume', job)).exit).toBe(0);
    expect(agy.calls().map(({ conversation }) => conversation)).toEqual(Array(calls).fill(agy.calls()[0].conversation));
  },
);

test('cancel stops agy and its children, and keeps the work', async () => {
  const { agy, json, run } = project([HANGS]);
  const { job } = await run('--background');
  await reached(agy, job, 'reading a.txt');
  expect((await json('gc')).skipped).toEqual([{ job, reason: 'it is running' }]);
  expect(codes(await json('discard', job))).toEqual(['job_running']);
  expect((await json('cancel', job)).state).toBe('cancelled');
  expect(await json('result', job)).toMatchObject({ exit: 22, attempts: [{ changes: [{ path: 'a.txt' }] }] });
  await expect.poll(() => survivors(agy)).toEqual([]);
});

test('Ctrl-C during a verifier leaves no orphan', async () => {
  const { agy, runArgs, start } = project([NEW]);
  const running = start(...runArgs(['--verify', 'sleep 300 & wait']));
  await expect.poll(() => survivors(agy)).toContain('sleep');
  running.kill('SIGINT');
  expect([(await running).exitCode, survivors(agy)]).toEqual([22, []]);
});

test('a process that has reused the id of a dead supervisor is not signalled', async () => {
  const { agy, json, run } = project([HANGS]);
  const { job } = await run('--background');
  await reached(agy, job, 'reading a.txt');
  const pid = supervisorOf(agy, job);
  process.kill(pid, 'SIGKILL');
  const stranger = spawn('sleep', ['30']);
  onTestFinished(() => void stranger.kill());
  const [claim] = readdirSync(jobFile(agy, job, 'owner')).map((name) => jobFile(agy, job, `owner/${name}`));
  const forged = readlinkSync(claim).replace(`|${pid}|`, `|${stranger.pid}|`);
  rmSync(claim);
  symlinkSync(forged, claim);
  expect((await json('cancel', job)).state).toBe('interrupted');
  expect(findProcess(stranger.pid)).toBeDefined();
});

test('the deadline ends a job with its work kept, and extend moves it', async () => {
  const { agy, json, run } = project([HANGS]);
  const { exit, worktree, attempts } = await run('--timeout', '2s');
  // On a busy machine the time may be up before the first edit, and there is then nothing to keep.
  expect([exit, worktree !== undefined]).toEqual([9, attempts[0]?.changes.length === 1]);
  agy.script({ turns: [{ steps: [{ sleep: 2500 }, ...NEW.steps] }] });
  const { job } = await run('--timeout', '2s', '--background');
  await json('extend', job, '1m');
  expect((await json('wait', job)).exit).toBe(0);
});

test('the limit on agy runs holds across processes', async () => {
  const { agy, json, run } = project([HANGS]);
  writeFiles(agy.env.HOME, {
    [`${process.platform === 'darwin' ? 'Library/Preferences' : '.config'}/agy-gate/config.yaml`]: 'concurrency: 1',
  });
  const first = await run('--background');
  await reached(agy, first.job, 'reading a.txt');
  agy.script(FINISHES);
  const second = await run('--background');
  await reached(agy, second.job, 'queued');
  expect((await json('status', second.job)).state).toBe('queued');
  await json('cancel', first.job);
  expect((await json('wait', second.job)).exit).toBe(0);
});

test('a fallback model is used only when named, and reported', async () => {
  const { run } = project([
    { model: 'dear', fail: 'quota' },
    { model: 'spare', ...NEW },
  ]);
  expect((await run('--model', 'dear')).exit).toBe(24);
  expect(await run('--model', 'dear', '--fallback-model', 'spare')).toMatchObject({
    exit: 0,
    notes: expect.arrayContaining([expect.stringContaining('spare')]),
  });
});

test('gc keeps passed work until it is applied', async () => {
  const { json, repo, run } = project([NEW]);
  const { job } = await run();
  expect(await json('gc')).toMatchObject({ removed: [], skipped: [{ job }], workspaces: [{}] });
  await json('apply', job);
  expect((await json('gc', '--older-than', '12w')).removed).toEqual([job]);
  expect(repo.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
});

test('discard removes a link but not its target, and trusts no recorded path', async () => {
  const target = tempDir();
  writeFiles(target, { precious: 'x' });
  const { agy, json, repo, run } = project([
    { steps: [{ shell: `ln -s ${target} link`, force: true }], fail: 'crash' },
  ]);
  const { job, worktree } = await run();
  const file = jobFile(agy, job, 'result.json');
  writeFileSync(file, readFileSync(file, 'utf8').replace(worktree, repo.root));
  expect((await json('discard', job)).exit).toBe(0);
  expect([worktree, join(target, 'precious'), join(repo.root, 'a.txt')].map(existsSync)).toEqual([false, true, true]);
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('when the candidate cannot be saved, the worktree is kept and named', async () => {
  const { agy, json, repo, run } = project([]);
  const block = `for job in ${repo.root}/.git/refs/agy-gate/*; do mkdir -p $job/1; git rev-parse HEAD > $job/1/x; done`;
  agy.script({ turns: [{ steps: [...NEW.steps, { shell: block, force: true }] }] });
  const result = await run('--sandbox', 'off');
  expect([result.exit, readFileSync(join(result.worktree, 'a.txt'), 'utf8')]).toEqual([1, 'new\n']);
  repo.sh('rm -r .git/refs/agy-gate/*/1');
  expect((await json('diff', result.job)).diff).toContain('+new');
});

test('a damaged record is reported, and does not hide the other jobs', async () => {
  const { agy, json, run } = project([NEW]);
  const [broken, whole] = [await run(), await run()];
  writeFileSync(jobFile(agy, broken.job, 'job.json'), '{"version":1,"jo');
  expect(await json('list')).toMatchObject({ jobs: [{ job: whole.job }], damaged: [{ code: 'damaged_record' }] });
  expect(codes(await json('discard', broken.job))).toEqual(['damaged_record']);
  expect((await json('discard', broken.job, '--force')).exit).toBe(0);
});
