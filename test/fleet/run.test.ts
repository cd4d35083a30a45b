import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fleetStatus, planFleet, runFleet } from '../../src/fleet/index.ts';
import { codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { SANDBOX } from '../support/sandbox.ts';
import { does, exits, fleetArgs, fleetProject, lane } from './support.ts';

const turnsFor = (...names: string[]) => names.map((name) => does(name, { [`${name}.out`]: '' }));
const skipped = ({ jobs }: { jobs: { skipped: boolean }[] }) => jobs.map((job) => job.skipped);

test('every lane leaves its record, branch and receipt, and no worktree', async () => {
  const files = Object.fromEntries(['a', 'b', 'c d', "e'$(f)", 'g', 'h'].map((name) => [`src/${name}.txt`, name]));
  const turns = Object.keys(files).map((file) => ({ when: file, steps: [{ write: { [file]: 'done' } }] }));
  const { fleet, repo, json } = fleetProject(turns, files);
  const result = await fleet(
    { each: 'src/*', task: 'Finish it', only: '{file}', verify: 'grep -x done {file}' },
    '--concurrency',
    '4',
  );
  expect([result.exit, result.jobs.length, (await json('list')).jobs.length]).toEqual([0, 6, 6]);
  for (const { id, branch, receipt } of result.jobs) {
    expect(`each:${repo.git('diff', '--name-only', repo.base, branch)}`).toBe(id);
    expect(existsSync(receipt)).toBe(true);
  }
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('quota stops new lanes, and the next run carries on', async () => {
  const { fleet, agy, json } = fleetProject([
    ...turnsFor('a'),
    { when: 'Do b.', fail: 'quota' },
    ...turnsFor('b', 'c'),
  ]);
  const terms = { verify: 'true', concurrency: 1, jobs: ['a', 'b', 'c'].map((id) => lane(id)) };
  const first = await fleet(terms);
  expect([first.exit, exits(first), agy.calls().length]).toEqual([24, { a: 0, b: 24, c: 24 }, 2]);
  expect(first.jobs[2]).toMatchObject({ job: null, reasons: [{ code: 'not_started' }] });
  expect((await json('fleet', 'status', first.fleet)).jobs.map(({ state }: { state: string }) => state)).toEqual([
    'passed',
    'failed',
    'not started',
  ]);

  const second = await fleet(terms);
  expect([second.exit, skipped(second), second.jobs[1].job]).toEqual([0, [true, false, false], first.jobs[1].job]);
});

test('a pass is reused only while its terms, its base and its job stand', async () => {
  const { fleet, json, repo } = fleetProject(turnsFor('a', 'b', 'c'));
  const terms = (verify: string) => ({ verify: 'true', jobs: [lane('a'), lane('b', { verify }), lane('c')] });
  const first = await fleet(terms('true'));
  await json('discard', first.jobs[2].job);
  expect(skipped(await fleet(terms('test -e b.out')))).toEqual([true, false, false]);
  const one = { verify: 'true', jobs: [lane('a')] };
  expect(skipped(await fleet(one, '--fresh'))).toEqual([false]);
  repo.write({ 'a.txt': 'edited\n' });
  expect(skipped(await fleet(one))).toEqual([false]);
});

test('lanes may review and explore, untouched by the defaults of edits', async () => {
  const cited = { file: 'sum.js', line: 1, quote: 'export const sum = (a, b) => a - b;' };
  const finding = {
    ...cited,
    title: 'Subtracts',
    problem: 'p',
    fix: 'f',
    severity: 'high',
    category: 'bug',
    confidence: 'high',
  };
  const { fleet } = fleetProject(
    [
      {
        when: 'arithmetic',
        structured: { summary: 's', verdict: 'request_changes', files_reviewed: ['sum.js'], findings: [finding] },
      },
      {
        when: 'Where is sum',
        structured: { answer: 'sum.js', claims: [{ claim: 'Here', ...cited }], open_questions: [] },
      },
    ],
    { 'sum.js': `${cited.quote}\n` },
  );
  const jobs = [
    { id: 'review', mode: 'review', each: '*.js', task: 'arithmetic' },
    { id: 'find', mode: 'explore', task: 'Where is sum?' },
    { id: 'clean', mode: 'review' },
  ];
  const result = await fleet({ verify: 'false', only: 'x', jobs });
  expect([result.exit, exits(result)]).toEqual([10, { 'review:sum.js': 10, find: 0, clean: 0 }]);
});

test('a fleet in the background can be followed and cancelled', async () => {
  const { fleet, json } = fleetProject([{ when: 'Do slow.', fail: 'hang' }]);
  const { fleet: id } = await fleet(
    { verify: 'true', concurrency: 1, jobs: [lane('slow'), lane('next')] },
    '--background',
  );
  expect(codes(await json('fleet', 'wait', id, '--timeout', '1s'))).toEqual(['not_finished']);
  expect((await json('fleet', 'cancel', id)).exit).toBe(0);
  expect(await json('fleet', 'wait', id)).toMatchObject({ exit: 22, jobs: [{ exit: 22 }, { exit: 22, job: null }] });
});

test('a fleet that was killed is interrupted, and the next run finishes its edits', async () => {
  const { fleet, json, start, repo, agy } = fleetProject([{ ...does('a', { 'a.out': 'kept' }), fail: 'hang' }]);
  const terms = { verify: 'grep kept a.out', jobs: [lane('a')] };
  const running = start(...fleetArgs(terms));
  const [id] = /fleet-\w+/.exec(String((await once(running.stderr, 'data'))[0])) ?? expect.unreachable();
  await expect.poll(() => agy.calls()[0]?.saw).toMatchObject([{ step: 'write' }]);
  running.kill('SIGKILL');
  await running;
  expect(await json('fleet', 'status', id)).toMatchObject({ state: 'interrupted', jobs: [{ state: 'interrupted' }] });
  expect(codes(await json('fleet', 'wait', id))).toEqual(['interrupted']);

  const envelope = { files_changed: [{ path: 'a.out', change: 'created' as const }] };
  agy.script({ turns: [{ envelope }] });
  const { exit, jobs } = await fleet(terms);
  expect([exit, repo.git('show', `${jobs[0].branch}:a.out`)]).toEqual([0, 'kept']);
});

test('the library reports progress and obeys a signal', async () => {
  const { agy, repo } = fleetProject([...turnsFor('a'), { when: 'Do b.', fail: 'hang' }]);
  agy.use();
  const plan = await planFleet({ verify: 'true', jobs: [lane('a'), lane('b')] }, { repo: repo.root, sandbox: SANDBOX });
  const controller = new AbortController();
  const result = await runFleet(plan, {
    signal: controller.signal,
    onProgress: ({ done }) => done === 1 && controller.abort(),
  });
  expect(exits(result)).toEqual({ a: 0, b: 22 });
  expect(fleetStatus(result.fleet)).toMatchObject({
    state: 'cancelled',
    jobs: [{ state: 'passed' }, { state: 'cancelled' }],
  });
});

test('discarding a fleet takes its jobs, branches and record', async () => {
  const { json, repo } = project([writes({ 'a.txt': 'new\n' })], {
    'f.yaml': 'verify: "true"\njobs: [{id: a, task: A}]',
  });
  const { fleet } = await json('fleet', 'f.yaml', '--combine', '--sandbox', SANDBOX);
  expect((await json('discard', fleet)).jobs).toHaveLength(2);
  expect([repo.git('branch', '--list', 'agy/*'), (await json('fleet', 'status', fleet)).exit]).toEqual(['', 64]);
});
