import { readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { does, fleetProject, lane } from '../fleet/support.ts';
import { codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { tempDir } from '../support/repo.ts';
import { jobFile } from '../support/supervisor.ts';

const NEW = writes({ 'a.txt': 'new\n' });

test('a job that fails with no edit returns its workspace, and one with an ignored file keeps it', async () => {
  const { agy, json, run } = project([{ fail: 'quota' }], { 'a.txt': 'old\n', '.gitignore': 'deps\n*.local\n' });
  const flags = ['--setup', 'mkdir -p deps; echo x > deps/lib'];
  const empty = await run(...flags);
  agy.script({ turns: [{ ...writes({ 'work.local': 'x' }), fail: 'quota' }] });
  const kept = await run(...flags);
  expect([empty.exit, empty.worktree, kept.worktree]).toEqual([24, undefined, expect.any(String)]);
  expect(readdirSync(join(agy.env.AGY_GATE_HOME, 'workspaces'))).toHaveLength(1);
  expect((await json('gc')).workspaces).toEqual([]);
  agy.script({ turns: [NEW] });
  expect((await json('resume', empty.job)).exit).toBe(0);
});

test.each(['apply', 'land'])(
  "after %s, gc collects a combined fleet's lanes, but not one that has gone on",
  async (command) => {
    const turns = [does('a', { a: 'a' }), does('b', { b: 'b' }), { when: 'More', ...writes({ c: 'c' }) }];
    const { fleet, json, repo } = fleetProject(turns);
    const result = await fleet({ verify: 'true', jobs: [lane('a'), lane('b')] }, '--combine');
    expect((await json('gc')).removed).toEqual([]);
    expect((await json(command, result.fleet)).changes).toHaveLength(2);
    repo.commit();
    await json('continue', result.jobs[1].job, 'More');
    expect((await json('gc')).removed).toEqual([result.jobs[0].job, result.combined.job]);
  },
);

test('a job whose state is missing keeps its refs, and nothing writes over them', async () => {
  const { agy, json, repo, run } = project([NEW]);
  const { job, commit } = await run();
  rmSync(jobFile(agy, job, 'state.json'));
  expect((await json('gc', '--older-than', '1ms')).removed).toEqual([]);
  expect(codes(await json('continue', job, 'More'))).toEqual(['damaged_record']);
  expect(repo.git('rev-parse', `refs/agy-gate/${job}/1`)).toBe(commit);
});

test('a renamed repository is found from inside, and the cure is named from outside', async () => {
  const { json, options, repo, run } = project([NEW, writes({ b: 'b' })]);
  const { job } = await run();
  options.cwd = tempDir();
  const moved = join(options.cwd, 'moved');
  renameSync(repo.root, moved);
  expect(codes(await json('diff', job))).toEqual(['repository_moved']);
  options.cwd = moved;
  expect((await json('list', '--repo', '.')).jobs).toMatchObject([{ job, repo: moved }]);
  expect((await json('diff', job)).diff).toContain('+new');
  expect([(await json('continue', job, 'More')).exit, (await json('apply', job)).repo]).toEqual([0, moved]);
});
