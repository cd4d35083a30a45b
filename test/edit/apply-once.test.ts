import { expect, test } from 'vitest';
import { runWithFault } from '../faults/faults.ts';
import { project, writes } from '../support/job.ts';

const block = (name: string) => `test('${name}', () => {\n  check('${name}');\n});\n\n`;
const suite = (...names: string[]) => names.map(block).join('');
const appended = () => {
  const turns = [writes({ 't.txt': suite('a', 'b', 'c', 'job'), 'z.txt': 'job\n' }), writes({ more: 'job\n' })];
  return project(turns, { 't.txt': suite('a', 'b', 'c'), 'z.txt': 'z\n' });
};

/** The step of a clean `apply` at which `path` is put in place, found by applying and taking that back. */
async function stepThatWrites(world: ReturnType<typeof appended>, job: string, path: string) {
  const state = world.agy.env.AGY_GATE_HOME;
  world.repo.sh(`cp -a . ../copy-of-${job}; cp -a ${state} ${state}.copy`);
  const { steps } = await runWithFault(world, ['apply', job]);
  world.repo.sh(`rm -rf ${state}; mv ${state}.copy ${state}; cp -a ../copy-of-${job}/*.txt .`);
  return steps.indexOf(`rename ${world.repo.root}/${path}`);
}

test.each(['a', 'b'])('an appended test arrives once, when the user has deleted test %s', async (gone) => {
  const { json, repo, run } = appended();
  const { job } = await run();
  const left = ['a', 'b', 'c'].filter((name) => name !== gone);
  repo.write({ 't.txt': suite(...left) });
  expect((await json('apply', job)).exit).toBe(0);
  expect(await json('apply', job)).toMatchObject({ exit: 0, changes: [] });
  repo.write({ 't.txt': suite(...left.slice(1), 'job') });
  await json('continue', job, 'More');
  expect(await json('apply', job)).toMatchObject({ changes: [{ path: 'more' }], notes: [] });
  expect(repo.read('t.txt')).toBe(suite(...left.slice(1), 'job'));
});

test('a change that came by a squash is not brought again', async () => {
  const { json, repo, run } = appended();
  const { job, branch } = await run();
  repo.git('merge', '--squash', branch);
  repo.commit({ 't.txt': suite('b', 'c', 'job') });
  expect(await json('apply', job)).toMatchObject({ exit: 0, changes: [] });
});

test('the same line elsewhere in the file is not taken for the change', async () => {
  const text = (first: string, last: string) => `f\n${first}1\n2\n3\ng\n${last}4\n`;
  const { json, repo, run } = project([writes({ a: text('return;\n', '') })], { a: text('', '') });
  const { job } = await run();
  repo.write({ a: text('', 'return;\n') });
  await json('apply', job);
  expect(repo.read('a')).toBe(text('return;\n', 'return;\n'));
});

test('a test of the job that the user has reworded stays theirs', async () => {
  const { json, repo, run } = appended();
  const { job } = await run();
  await json('apply', job);
  const reworded = suite('b', 'c', 'job').replace("check('job')", 'better()');
  repo.write({ 't.txt': reworded });
  expect(await json('apply', job)).toMatchObject({ changes: [], notes: [expect.stringContaining('t.txt')] });
  expect((await json('gc')).removed).toEqual([]);
});

test('after SIGKILL, status says that the job is half applied, and the next apply finishes it', async () => {
  const world = appended();
  const { json, repo, run, text } = world;
  const { job } = await run();
  repo.write({ 't.txt': suite('b', 'c') });
  await runWithFault(world, ['apply', job], { step: await stepThatWrites(world, job, 'z.txt'), signal: 'SIGKILL' });
  expect(['t.txt', 'z.txt'].map(repo.read)).toEqual([suite('b', 'c', 'job'), 'z\n']);
  expect((await text('status', job)).stdout).toMatch(/partly[\s\S]*agy-gate apply/);
  repo.write({ 't.txt': suite('c', 'job') });
  expect((await json('apply', job)).changes).toEqual([{ path: 'z.txt', change: 'modified' }]);
  expect([repo.read('t.txt'), (await json('status', job)).partly_applied]).toEqual([suite('c', 'job'), undefined]);
});

test.each([
  ['at the last moment', 't.txt', 't.txt'],
  ['before its turn', 't.txt', 'z.txt'],
  ['after its turn', 'z.txt', 't.txt'],
])('a file that is saved %s keeps the save', async (_, during, saved) => {
  const world = appended();
  const { job } = await world.run();
  const script = `{ echo saved; cat ${saved}; } > ../save; cat ../save > ${saved}`;
  const { exitCode } = await runWithFault(world, ['apply', job], {
    step: await stepThatWrites(world, job, during),
    script,
  });
  const expected =
    saved === 't.txt' ? [0, `saved\n${suite('a', 'b', 'c', 'job')}`, 'job\n'] : [1, suite('a', 'b', 'c'), 'saved\nz\n'];
  expect([exitCode, ...['t.txt', 'z.txt'].map(world.repo.read)]).toEqual(expected);
  expect((await world.json('status', job)).partly_applied).toBeUndefined();
});
