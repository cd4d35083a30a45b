import { createHash } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readFileSync, rmdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { kindOf } from '../../base/git/change.ts';
import { bytesOfText, textOfBytes } from '../../base/git/path-bytes.ts';
import { openRepository } from '../../base/git/repository.ts';
import { Checkout } from '../../gate/snapshot/checkout.ts';
import { createRepo, type Repo } from '../support/repo.ts';

async function snapshotOf(repo: Repo) {
  const checkout = Checkout.of(await openRepository(repo.root), repo.git('rev-parse', `${repo.base}^{tree}`), {
    trusted: false,
    forgeable: true,
  });
  try {
    const { changes } = await checkout.snapshot();
    return {
      kinds: Object.fromEntries(changes.map((change) => [change.path, kindOf(change)])),
      tree: await checkout.freeze(changes),
    };
  } finally {
    checkout.close();
  }
}

const name = fc.constantFrom(
  'a',
  'b',
  'A',
  ' x ',
  '-n',
  ':(top)',
  '*',
  'é\n"\\',
  ...(process.platform === 'linux' ? ['\udcff'] : []),
);
const path = fc.array(name, { minLength: 1, maxLength: 2 }).map((names) => names.join('/'));
const edit = fc.record({
  action: fc.constantFrom('write', 'write', 'delete', 'rename', 'mode', 'link', 'stage', 'commit'),
  path,
  pick: fc.nat(),
  text: fc.constantFrom('one', 'two', ''),
});

/** The model is a map of what each path holds. It knows nothing of git, and the disk is made to follow it. */
function play(repo: Repo, model: Map<string, string>, { action, path, pick, text }) {
  const disk = (at: string) => bytesOfText(`${repo.root}/${at}`);
  const put = (at: string, held: string) => {
    for (const other of model.keys()) {
      if (other !== at && !other.startsWith(`${at}/`) && !at.startsWith(`${other}/`)) continue;
      rmSync(disk(other));
      model.delete(other);
    }
    if (existsSync(disk(at))) rmdirSync(disk(at));
    mkdirSync(disk(dirname(at)), { recursive: true });
    const [type, content] = held.split(':');
    if (type === 'link') symlinkSync(`to-${content}`, disk(at));
    else writeFileSync(disk(at), content, { mode: type === 'program' ? 0o755 : 0o644 });
    model.set(at, held);
  };
  const [existing, held] = [...model][pick % model.size] ?? [];
  if (action === 'write' || action === 'link')
    put(pick % 2 && existing ? existing : path, `${action === 'link' ? 'link' : 'file'}:${text}`);
  if (action === 'stage') repo.git('add', '--all');
  if (action === 'commit') repo.commit();
  if (!existing) return;
  if (action === 'mode' && held.startsWith('file')) {
    chmodSync(disk(existing), 0o755);
    model.set(existing, held.replace('file', 'program'));
  }
  if (action === 'delete' || action === 'rename') {
    rmSync(disk(existing));
    model.delete(existing);
  }
  if (action === 'rename') put(path, held);
}

test("after any edits, the gate's changes are the model's and its tree is git's", async () => {
  const edits = fc.array(edit, { minLength: 3, maxLength: 12 });
  const property = fc.asyncProperty(edits, edits, fc.constantFrom('2', '4'), async (before, after, indexVersion) => {
    const [repo, model] = [createRepo({}), new Map<string, string>()];
    for (const step of before) play(repo, model, step);
    repo.base = repo.commit();
    repo.git('update-index', '--index-version', indexVersion);
    const base = new Map(model);
    for (const step of after) play(repo, model, step);

    const kind = (at: string) => (base.has(at) ? (model.has(at) ? 'modified' : 'deleted') : 'created');
    const changed = [...base.keys(), ...model.keys()].filter((at) => base.get(at) !== model.get(at));
    const { kinds, tree } = await snapshotOf(repo);
    expect(kinds).toEqual(Object.fromEntries(changed.map((at) => [at, kind(at)])));
    expect(tree).toBe(repo.sh('git add --all; git write-tree'));
  });
  await fc.assert(property, { seed: 2027, numRuns: Number(process.env.PROPERTY_RUNS ?? 50) });
});

test('an index that vouches for an edited file is not believed, in a repository too large to read whole', async () => {
  const repo = createRepo(Object.fromEntries(Array.from({ length: 1200 }, (_, n) => [`f${n}`, 'old\n'])));
  repo.sh(`echo bad > f7; touch -t 202001010000 f7; echo 'f7 filter=hide' > .git/info/attributes
    git -c filter.hide.clean='echo old' add f7; rm .git/info/attributes`);
  expect(repo.git('status', '--porcelain')).toBe('');
  expect((await snapshotOf(repo)).kinds).toEqual({ f7: 'modified' });
});

test('any bytes survive being held as a name', () => {
  fc.assert(
    fc.property(fc.uint8Array(), (bytes) => bytesOfText(textOfBytes(Buffer.from(bytes))).equals(bytes)),
    { seed: 1, numRuns: 2000 },
  );
});

test('an index that vouches for an edit is not believed, however many files are touched after it', async () => {
  const others = Array.from({ length: 600 }, (_, n) => [`other/${n}`, '']);
  const repo = createRepo({ hidden: 'old', untouched: '', ...Object.fromEntries(others) });
  const old = repo.git('rev-parse', 'HEAD:hidden');
  repo.sh('sleep 1.1; printf new > hidden; touch -d 2020-01-01 hidden; sleep 0.02; touch other/*; git add .');
  const file = `${repo.root}/.git/index`;
  const index = readFileSync(file);
  index.write(old, index.indexOf(repo.git('rev-parse', ':hidden'), 0, 'hex'), 'hex');
  createHash('sha1')
    .update(index.subarray(0, -20))
    .digest()
    .copy(index, index.length - 20);
  writeFileSync(file, index);
  expect(repo.git('diff', '--name-only')).toBe('');
  expect((await snapshotOf(repo)).kinds).toEqual({ hidden: 'modified' });
});
