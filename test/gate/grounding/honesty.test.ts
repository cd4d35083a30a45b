import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { GramIndex } from '../../../gate/grounding/gram-index.ts';
import { ground, locate, SourceText } from '../../../gate/grounding/index.ts';
import { createRepo, tempDir, writeFiles } from '../../support/repo.ts';
import { CART, finding, report } from '../../support/review.ts';

const FILES = {
  'users.py': `LIMIT = 10


def remove(user, actor):
    """Removes a user.

    Only for administrators.
    """
    # Refuse early.
    if actor.is_admin:
        audit(actor)  # for the record
        delete(user)
    notify(
      user, "gone #1")
    return user.id // LIMIT


@cached
def rename(user, name):
    user.name = name
    save(user)


start(LIMIT)
`,
  'users.ts': `const BASE = "https://example.test/users";

export function remove(user: User, actor: User) {
  // Refuse early.
  if (actor.level > 2 && user.level < 9) {
    /* Old clients
       rely on this. */
    audit(actor, /* quiet */ true);
  }
  load(user).then((row) => {
    archive(row);
  }).catch((error) => {
    log("failed", error);
  });
}

class Store {
  async rename(
    user: User,
  ): Promise<void> {
    check(user);
  }

  purge(user: User) {
    wipe(user.name.replace("<", "<"));
  }
}

app.get('/a', (request) => {
  requireLogin(request);
});
app.get('/b', (request) => {
  sendSecrets(request);
});
`,
  'ci.yml': 'jobs:\n  build:\n    # Slow.\n    timeout: 30\n    env:\n      debug: yes\n',
};

function fate(path: keyof typeof FILES, quote: string, ending = '\n') {
  const found = locate({ quote }, { path, now: new SourceText(FILES[path].replaceAll('\n', ending)) });
  return 'reason' in found ? found.reason : found.line;
}

describe.each(['\n', '\r\n'])('with %j for line ends', (ending) => {
  test.each<[keyof typeof FILES, string, number]>([
    ['users.py', 'def remove(user, actor):\n    if actor.is_admin:\n        audit(actor)\n        delete(user)', 4],
    ['users.py', 'def remove(user, actor):\n    """Removes a user."""\n    if actor.is_admin:', 4],
    ['users.py', '# Refuse early.\nif actor.is_admin:\n    audit(actor)\n    delete(user)', 10],
    ['users.py', 'if actor.is_admin:\n        audit(actor)\n        delete(user)\n    notify(', 10],
    ['users.py', 'if actor.is_admin:\naudit(actor)\ndelete(user)', 10],
    ['users.py', '+        delete(user)\n     notify(\n+      user, "gone #1")', 12],
    ['users.py', '    notify(\n        user, "gone #1")\n    return user.id // LIMIT', 13],
    ['users.py', 'def remove(user, actor):\n    ...\n        delete(user)', 4],
    ['users.py', 'LIMIT = 10\n...\nreturn user.id // LIMIT', 1],
    ['users.py', 'def remove(user, actor):\n    ...\n@cached\ndef rename(user, name):', 4],
    ['users.py', 'def rename(user, name):\n    user.name = name\n...\nstart(LIMIT)', 19],
    ['users.ts', 'if (actor.level > 2 && user.level < 9) {\n  audit(actor, true);', 5],
    ['users.ts', 'actor.level &gt; 2 &amp;&amp; user.level &lt; 9', 5],
    ['users.ts', 'log(\\"failed\\", error);', 13],
    ['users.ts', '}).catch((error) => {\\n    log(\\"failed\\", error);', 12],
    ['users.ts', 'archive(row);\n...\nlog("failed", error);', 11],
    ['users.ts', 'check(user);\n...\npurge(user: User) {', 21],
    ['users.ts', 'class Store {\n...\nwipe(user.name', 17],
    ['users.ts', 'async rename(user: User): Promise<void> {', 18],
    ['ci.yml', 'build:\n  timeout: 30', 2],
  ])('%s grounds %j', (path, quote, line) => expect(fate(path, quote, ending)).toBe(line));

  test.each<[keyof typeof FILES, string]>([
    ['users.py', 'if actor.is_admin:\n    audit(actor)\ndelete(user)'],
    ['users.py', '    if actor.is_admin:\n        audit(actor)\n    delete(user)'],
    ['users.py', '        delete(user)\n        notify('],
    ['users.py', 'if actor.is_admin:\n    ...\ndelete(user)'],
    ['users.py', 'def remove(user, actor):\n    ...\n    save(user)'],
    ['users.py', 'delete(user)\n...\nuser.name = name'],
    ['users.py', 'def rename(user, name):\n    ...\n    start(LIMIT)'],
    ['users.py', 'if actor.is_admin:\n    # Anyone may.\n    audit(actor)'],
    ['users.py', 'if actor.is_admin:\n    delete(user)'],
    ['users.py', 'return user.id\n@cached'],
    ['users.py', 'if actor.is_admin:\n    audit  # for the record'],
    ['users.ts', 'export function remove(user: User, actor: User) {\n  ...\n  check(user);'],
    ['users.ts', 'check(user); ... wipe(user.name'],
    ['users.ts', "app.get('/a', (request) => {\n  // ...\n  sendSecrets(request);"],
    ['users.ts', 'const BASE = "https:\nexport function remove('],
    ['users.ts', 'wipe(user.name.replace("<", "&lt;"));'],
    ['users.ts', 'log(\\"failed\\n\\", error);'],
    ['ci.yml', 'env:\n  debug: yes\n  timeout: 30'],
    ['ci.yml', '    env:\n    debug: yes'],
  ])('%s rejects %j', (path, quote) => expect(fate(path, quote, ending)).toBe('quote_not_found'));
});

test('a banner of comment marks does not stall it', () => {
  const now = new SourceText(`start(app)\n${`${'#'.repeat(79)}\n`.repeat(30)}'''Text'''\nstop(app)\n`);
  expect(locate({ quote: 'start(app)\nhalt(app)' }, { path: 'a.py', now })).toMatchObject({
    reason: 'quote_not_found',
  });
});

test('the end of a path will do where only one file has it', async () => {
  const files = { 'web/src/cart.js': CART, 'api/src/cart.js': CART, 'api/lib/basket.js': CART };
  const folder = tempDir();
  writeFiles(folder, files);
  for (const repo of [createRepo(files).root, folder]) {
    const names = ['basket.js', 'lib/basket.js:3', 'src/cart.js', 'asket.js'];
    const { findings, rejected } = await ground({ repo, report: report(names.map((file) => finding({ file }))) });
    expect(findings.map(({ file }) => file)).toEqual(['api/lib/basket.js']);
    expect(rejected.map(({ file }) => file)).toEqual(['src/cart.js', 'asket.js']);
  }
});

test('the index finds what a scan finds', () => {
  const text = (minLength: number, maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...'ab€'), minLength, maxLength, size: 'max' });
  const property = fc.property(text(0, 300), text(4, 6), fc.nat(300), fc.nat(300), (whole, needle, from, limit) => {
    const index = whole.indexOf(needle, from);
    expect(new GramIndex(whole).find(needle, from, limit)).toBe(index < limit ? index : -1);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
