import { expect, test } from 'vitest';
import { check } from '../../gate/check.ts';
import { codes } from '../support/cli.ts';
import { NO_CHANGES } from '../support/envelope.ts';
import { createRepo, type Repo } from '../support/repo.ts';

// The conformance kit holds most of the gate's tests. These are the cases beyond its contract.

function judge(repo: Repo, terms = {}) {
  return check({
    repo: repo.root,
    base: repo.base,
    envelope: Buffer.from(NO_CHANGES),
    verify: ['true'],
    ...terms,
  });
}

test("code inside $Id$ is a change, and git's own expansion is not", async () => {
  const repo = createRepo({ '.gitattributes': '*.js ident\n', 'a.js': 'a = "$Id$"\n' });
  repo.sh('rm a.js; git checkout a.js');
  expect((await judge(repo)).exit).toBe(0);
  repo.write({ 'a.js': 'a = "$Id: " + evil() + " $"\n' });
  expect(codes(await judge(repo))).toEqual(['hidden_in_keyword']);
});

test('emptying a submodule is an edit, and never having checked it out is not', async () => {
  const repo = createRepo();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', createRepo().root, 'sub');
  repo.base = repo.commit();
  repo.sh('rm sub/README.md sub/.git');
  expect(codes(await judge(repo))).toEqual(['submodule_edit']);
  repo.git('submodule', 'deinit', '--force', 'sub');
  expect((await judge(repo)).exit).toBe(0);
});

test('changing one link may not lead an older one outside', async () => {
  const repo = createRepo({ 'deep/er/a': '', 'deep/est/a': '' });
  repo.sh('ln -s deep/er hop; ln -s hop/../../README.md old; ln -s ../elsewhere outside');
  repo.base = repo.commit();
  const retarget = async (target: string) => {
    repo.sh(`ln -sfn ${target} hop`);
    const envelope = { ...JSON.parse(NO_CHANGES), files_changed: [{ path: 'hop', change: 'modified' }] };
    return (await judge(repo, { envelope: Buffer.from(JSON.stringify(envelope)) })).reasons;
  };
  expect(await retarget('deep/est')).toEqual([]);
  expect(await retarget('deep')).toMatchObject([{ code: 'escaping_link', path: 'old' }]);
});

test('a tracked change that --allow keeps out of the tree is named', async () => {
  const repo = createRepo();
  repo.write({ 'README.md': 'edited' });
  const tree = repo.git('rev-parse', 'HEAD^{tree}');
  expect(await judge(repo, { allow: ['README.md'] })).toMatchObject({ exit: 0, tree, kept_out: ['README.md'] });
});

test('a verifier is stopped at its time limit', async () => {
  expect(codes(await judge(createRepo(), { verify: ['sleep 300'], verifyTimeoutMs: 200 }))).toEqual([
    'verifier_timed_out',
  ]);
});
