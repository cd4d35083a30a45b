import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project, writes } from '../support/job.ts';
import { writeFiles } from '../support/repo.ts';

/** What release 0.1.0 left of four jobs and a combined fleet: the repository's history, and the state folder's files. */
const STORED = readFileSync(new URL('stored-by-0.1.0.txt', import.meta.url), 'utf8');

function upgraded() {
  const world = project([writes({ 'more.txt': 'more\n' })]);
  const [{ root }, state] = [world.repo, world.agy.env.AGY_GATE_HOME];
  const { history, files } = JSON.parse(STORED.replaceAll('<repo>', root).replaceAll('<state>', state));
  execFileSync('git', ['fast-import', '--quiet', '--force'], { cwd: root, input: history });
  world.repo.git('reset', '--quiet', '--hard');
  writeFiles(state, Object.fromEntries(Object.entries(files).map(([path, value]) => [path, JSON.stringify(value)])));
  const fleet =
    Object.keys(files)
      .find((path) => path.startsWith('fleets/'))
      ?.split('/')[1] ?? '';
  return { ...world, fleet };
}

test('its jobs and receipts open, and an applied job is not applied twice', async () => {
  const { json, repo, text } = upgraded();
  expect(await json('list')).toMatchObject({ damaged: [], jobs: { length: 7 } });
  expect((await text('result', 'held')).stdout).toContain('agy-gate approve');
  const { receipt, commit } = await json('result', 'applied');
  expect(await json('receipt', 'verify', receipt)).toMatchObject({ exit: 0, commit });
  repo.write({ 'a.txt': '3\njob\n4\n5\n' });
  expect(await json('apply', 'applied')).toMatchObject({ exit: 0, changes: [] });
});

test('its held and rejected jobs can be approved, rechecked and landed', async () => {
  const { json, repo } = upgraded();
  expect([(await json('approve', 'held')).exit, (await json('recheck', 'rejected', '--only', 'c.txt')).exit]).toEqual([
    0, 0,
  ]);
  repo.commit({ 'moved.txt': 'on\n' });
  expect(await json('land', 'held')).toMatchObject({ changes: [{ path: 'b.txt' }], approval: { holds: [{}] } });
});

test('its uncommitted work stays out of a landing, and leaves the branch at the next turn', async () => {
  const { json, repo } = upgraded();
  expect(repo.git('ls-tree', '--name-only', (await json('land', 'dirty')).branch)).toBe('a.txt\nb.txt\nd.txt');
  expect(repo.git('rev-parse', (await json('continue', 'dirty', 'More')).branch)).toBe(repo.git('rev-parse', 'main'));
});

test('its fleet applies and lands, and is then collected', async () => {
  const { fleet, json } = upgraded();
  expect([(await json('apply', fleet)).changes.length, (await json('land', fleet)).exit]).toEqual([2, 0]);
  expect((await json('gc')).removed).toHaveLength(3);
});
