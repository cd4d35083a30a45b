import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cliJson, codes } from '../support/cli.ts';
import { does, exits, fleetArgs, fleetProject, lane } from './support.ts';

test('lanes that pass alone can fail together, and agy can be asked to mend the merge', async () => {
  const { fleet, repo, agy, json } = fleetProject([does('a', { 'a.flag': '' }), does('b', { 'b.flag': '' })]);
  const result = await fleet({ verify: 'test ! -e a.flag -o ! -e b.flag', jobs: [lane('a'), lane('b')] }, '--combine');
  expect(exits(result)).toEqual({ a: 0, b: 0 });
  expect(result).toMatchObject({ exit: 14, combined: { verdict: 'rejected', exit: 14, lanes: ['a', 'b'] } });
  expect(repo.git('rev-parse', result.combined.branch)).toBe(repo.base);

  agy.script({
    turns: [{ steps: [{ delete: 'b.flag' }], envelope: { files_changed: [{ path: 'a.flag', change: 'created' }] } }],
  });
  expect((await json('continue', result.combined.job, 'Keep only a')).exit).toBe(0);
  expect(repo.git('diff', '--name-only', repo.base, result.combined.branch)).toBe('a.flag');
});

test("the merge is an ordinary job, gated by every lane's verifiers, without agy", async () => {
  const { fleet, json, repo, agy, options } = fleetProject(
    [does('top', { 'list.txt': 'ONE\n2\n3\n4\n5\n' }), does('end', { 'list.txt': '1\n2\n3\n4\nFIVE\n' })],
    { 'list.txt': '1\n2\n3\n4\n5\n' },
  );
  repo.write({ 'draft.txt': 'not committed\n' });
  const jobs = [lane('top', { verify: 'grep ONE list.txt' }), lane('end', { verify: 'grep FIVE list.txt' })];
  const terms = { only: 'list.txt', jobs };
  expect((await fleet(terms)).notes).toEqual(['Scopes overlap: top and end may each change list.txt.']);

  const env = { ...options.env, AGY_BIN: '/nonexistent/agy' };
  const { exit, combined } = await cliJson(fleetArgs(terms, '--combine'), { ...options, env });
  expect([exit, agy.calls().length]).toEqual([0, 2]);
  const receipt = JSON.parse(readFileSync(combined.receipt, 'utf8'));
  expect(receipt.policy.verify).toEqual(['grep ONE list.txt', 'grep FIVE list.txt']);
  expect(receipt).not.toHaveProperty('worker');
  expect(receipt.tree).toBe(repo.git('rev-parse', `${combined.commit}^{tree}`));
  expect((await json('apply', combined.job)).exit).toBe(0);
  expect(repo.read('list.txt')).toBe('ONE\n2\n3\n4\nFIVE\n');
});

test('a conflict names its lanes and no others', async () => {
  const turns = [does('x', { 'a.txt': 'x\n' }), does('other', { dir: 'a file\n' }), does('y', { 'a.txt': 'y\n' })];
  const { fleet } = fleetProject([...turns, does('z', { 'dir/z': 'z\n' })]);
  const result = await fleet({ verify: 'true', combine: true, jobs: ['x', 'other', 'y', 'z'].map((id) => lane(id)) });
  expect(result).toMatchObject({ exit: 14, combined: { job: null, branch: null } });
  expect(result.combined.reasons).toEqual([
    { code: 'lanes_conflict', path: 'a.txt', message: 'has a conflict between the lanes x and y' },
    { code: 'lanes_conflict', path: 'dir', message: 'has a conflict between the lanes other and z' },
  ]);
});

test("a lane may not weaken another lane's verifier, whatever a third was allowed", async () => {
  const { fleet } = fleetProject(
    [does('weaken', { 'check.sh': 'true\n' }), does('b', { 'b.txt': 'b\n' }), does('c', { 'c.txt': 'c\n' })],
    { 'check.sh': 'test -e b.txt\n' },
  );
  const jobs = [lane('weaken'), lane('b', { verify: 'sh check.sh' }), lane('c', { unprotect: 'check.sh' })];
  const result = await fleet({ verify: 'true', jobs }, '--combine');
  expect(exits(result)).toEqual({ weaken: 0, b: 0, c: 0 });
  expect(result).toMatchObject({ exit: 15, combined: { verdict: 'held', reasons: [{ path: 'check.sh' }] } });
});

test('a failed lane stays out of the merge, and the fleet still fails', async () => {
  const { fleet, repo } = fleetProject([does('good', { 'good.txt': '' }), does('bad', { 'bad.txt': '' })]);
  const result = await fleet(
    { verify: 'true', repairs: 0, only: 'good.txt', jobs: [lane('good'), lane('bad')] },
    '--combine',
  );
  expect(result).toMatchObject({ exit: 10, combined: { exit: 0, lanes: ['good'] } });
  expect(codes(result)).toEqual(['outside_scope']);
  expect(repo.git('diff', '--name-only', repo.base, result.combined.branch)).toBe('good.txt');
});

test('a test that one lane fixed is no known failure when the merge breaks it again', async () => {
  const sets = (name: string) => does(name, { [`${name}.json`]: '1' });
  const { fleet } = fleetProject([sets('a'), sets('b')], {
    'a.json': '0',
    'b.json': '0',
    'a.test.js': `const test = require('node:test');
      test('green', () => {});
      test('red', () => require('node:assert').ok(require('./a.json') - require('./b.json') === 1));`,
  });
  const result = await fleet(
    { verify: 'node --test', known_failures: true, jobs: [lane('a'), lane('b')] },
    '--combine',
  );
  expect([exits(result), result.combined.exit]).toEqual([{ a: 0, b: 0 }, 14]);
});
