import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { simulate } from '../support/agy.ts';
import { cliJson, codes } from '../support/cli.ts';
import { createRepo, type Repo, tempDir } from '../support/repo.ts';
import { does, exits, fleetArgs, lane } from './support.ts';

const NAMES = ['a', 'b', 'c'];
const FLEET = { jobs: NAMES.map((id) => lane(id, { only: `${id}.txt`, verify: `grep new ${id}.txt` })) };
let origin: Repo;
let exported: string;

/** Runs a fleet in a clone of its own, with its own state, as another machine would. */
async function elsewhere(fleet: object, flags: string[], env: object = { AGY_BIN: '/nonexistent/agy' }) {
  const clone = tempDir();
  origin.git('clone', '--quiet', '--depth=1', `file://${origin.root}`, clone);
  const agy = simulate({ turns: NAMES.map((id) => does(id, { [`${id}.txt`]: 'new\n' })) });
  return { clone, result: await cliJson(fleetArgs(fleet, ...flags), { cwd: clone, env: { ...agy.env, ...env } }) };
}

function copyOfExport(): string {
  const folder = tempDir();
  cpSync(exported, folder, { recursive: true });
  return folder;
}

beforeAll(async () => {
  origin = createRepo({ 'a.txt': 'old\n' });
  origin.commit({ 'b.txt': 'old\n' });
  exported = tempDir();
  const shard = async (index: number) =>
    exits((await elsewhere(FLEET, ['--shard', `${index}/2`, '--export', exported], {})).result);
  expect(await Promise.all([shard(1), shard(2)])).toEqual([{ a: 0, c: 0 }, { b: 0 }]);
});

test('two shards are combined in a third clone, which has no agy', async () => {
  const { clone, result } = await elsewhere(FLEET, ['--from', exported]);
  expect(result).toMatchObject({ exit: 0, combined: { verdict: 'passed', lanes: NAMES } });
  expect(origin.git('-C', clone, 'diff', '--name-only', 'HEAD', result.combined.branch)).toBe('a.txt\nb.txt\nc.txt');
  const { lanes } = JSON.parse(readFileSync(join(exported, 'shard-2-of-2.json'), 'utf8'));
  expect(JSON.parse(readFileSync(join(exported, lanes[0].receipt), 'utf8')).tree).toBe(result.jobs[1].tree);
});

test("the caller's own scope and verifiers decide, and a missing shard is no pass", async () => {
  const folder = copyOfExport();
  rmSync(join(folder, 'shard-2-of-2.json'));
  const [a, b, c] = FLEET.jobs;
  const { result } = await elsewhere({ jobs: [{ ...a, only: 'docs/' }, b, { ...c, verify: 'false' }] }, [
    '--from',
    folder,
  ]);
  expect(exits(result)).toEqual({ a: 10, b: 4, c: 14 });
  expect(result.combined.reasons).toMatchObject([{ code: 'nothing_to_combine' }]);
});

test('a damaged bundle, or one from another base, is refused', async () => {
  const folder = copyOfExport();
  const bundle = join(folder, 'shard-1-of-2.bundle');
  writeFileSync(bundle, readFileSync(bundle).subarray(0, -30));
  expect(codes((await elsewhere(FLEET, ['--from', folder])).result)).toEqual(['bad_export']);

  const moved = createRepo({ 'a.txt': 'different\n' });
  expect(
    codes(await cliJson(fleetArgs(FLEET, '--from', exported), { cwd: moved.root, env: simulate({ turns: [] }).env })),
  ).toEqual(['other_base']);
});

test('a bundle with a path that git would never check out is refused', async () => {
  const folder = copyOfExport();
  const commit = origin.sh(`
    inner=$(printf '100644 blob %s\\tx\\n' "$(git rev-parse HEAD:a.txt)" | git mktree)
    git update-ref refs/odd "$(git commit-tree -p HEAD -m odd "$(printf '040000 tree %s\\t..\\n' "$inner" | git mktree)")"
    git bundle create --quiet '${folder}/shard-2-of-2.bundle' refs/odd ^HEAD
    git rev-parse refs/odd`);
  const file = join(folder, 'shard-2-of-2.json');
  writeFileSync(
    file,
    JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), lanes: [{ id: 'b', exit: 0, commit }] }),
  );
  expect((await elsewhere(FLEET, ['--from', folder])).result.reasons).toMatchObject([
    { code: 'bad_export', message: expect.stringContaining('hasDotdot') },
  ]);
});
