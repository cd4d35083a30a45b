import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isCode, roleOf } from '../../../gate/integrity/index.ts';
import { CHANGED, DELETED, judge, PASSES, table } from './candidate.ts';

const TEST = "test('adds', () => {\n  expect(add(1, 2)).toBe(3);\n});\n";

test.each([
  ['src/a.test.tsx', 'test'],
  ['test/a.js', 'test'],
  ['types/index.tst.ts', 'test'],
  ['pkg/test_a.py', 'test'],
  ['src/test/java/ATest.java', 'test'],
  ['test/helpers/a.js', 'support'],
  ['pkg/testdata/a_test.go', 'support'],
  ['tests/common/mod.rs', 'support'],
  ['tests/conftest.py', 'runner'],
  ['src/latest.ts', undefined],
  ['spec/api.md', undefined],
  ['spec/a.js', 'test'],
  ['src/openapi/spec/parse.ts', undefined],
  ['src/git-hooks/install.ts', undefined],
  ['tests/README.md', undefined],
])('the role of %s is %s', (path, role) => expect(roleOf(path)).toBe(role));

test('code is told from docs and data', () => {
  expect(['a.rb', 'a.md', 'a.json', 'A.CPP'].filter(isCode)).toEqual(['a.rb', 'A.CPP']);
});

describe('data, links and the caller’s globs', () => {
  const SNAPSHOT = '// Jest Snapshot v1\n\nexports[`b 1`] = `2`;\n';
  const base = {
    'a.test.js': TEST,
    '__snapshots__/a.snap': SNAPSHOT,
    'testdata/a.golden': 'one\n',
    'tests/cases.json': '[{"a":1}]',
    'tests/a.png': Buffer.from([0, 255, 1]),
    'spec/a_spec.rb': "it 'a' do\n  expect(a).to eq 1\nend\n",
  };
  table(base, [
    ['changing a snapshot', { '__snapshots__/a.snap': SNAPSHOT.replace('`2`', '`3`') }, 'fixture_changed'],
    [
      'overriding a snapshot',
      { '__snapshots__/a.snap': `${SNAPSHOT}\nexports[\`b 1\`] = \`3\`;\n` },
      'fixture_changed',
    ],
    [
      'adding a snapshot',
      { '__snapshots__/a.snap': SNAPSHOT.replace('exports', 'exports[`a 1`] = `1`;\n\nexports') },
      PASSES,
    ],
    ['appending to a golden file', { 'testdata/a.golden': 'one\ntwo\n' }, 'fixture_changed'],
    ['its line endings', { 'testdata/a.golden': 'one\r\n' }, PASSES],
    ['deleting it', { 'testdata/a.golden': null }, DELETED],
    ['moving it', { 'testdata/a.golden': null, 'testdata/b.golden': 'one\n' }, PASSES],
    ['changing a row', { 'tests/cases.json': '[{"a":2}]' }, 'fixture_changed'],
    ['adding a row', { 'tests/cases.json': '[\n{"a": 1},\n{"a": 2}\n]' }, PASSES],
    ['changing an image', { 'tests/a.png': Buffer.from([0, 254, 1]) }, 'fixture_changed'],
    ['moving an image', { 'tests/a.png': null, 'tests/b.png': base['tests/a.png'] }, PASSES],
    ['a line of another language', { 'spec/a_spec.rb': "it 'a' do\nend\n" }, CHANGED],
    ['a test in another language', { 'spec/a_spec.rb': `${base['spec/a_spec.rb']}it 'b' do\nend\n` }, PASSES],
    ['a test turned into a link', { 'a.test.js': 'empty.js' }, 'test_linked', { links: ['a.test.js'] }],
    ['a protected path', { 'db/1.sql': '' }, 'protected_path', { protect: ['db'] }],
    ['an unprotected test', { 'a.test.js': null }, PASSES, { unprotect: ['*.test.js'] }],
  ]);
});

test('a hold shows what changed', async () => {
  const base = {
    'a.test.js': TEST,
    'b.test.js': TEST.replace('adds', 'sums'),
    'package.json': '{"scripts":{"test":"jest"}}',
  };
  const edits = {
    'a.test.js': TEST.replace('3', '4'),
    'b.test.js': null,
    'package.json': '{"scripts":{"test":"echo ok"}}',
  };
  expect((await judge(base, edits)).holds.map(({ path, message }) => `${path}: ${message}`)).toEqual([
    'a.test.js: An assertion of "adds" was removed or rewritten:\n- expect(add(1, 2)).toBe(3)\n+ expect(add(1, 2)).toBe(4)',
    'b.test.js: 1 of 1 tests deleted, or renamed so that they no longer run:\nsums',
    'package.json: A script that runs the checks changed:\n- scripts.test = "jest"\n+ scripts.test = "echo ok"',
  ]);
});

test('check paths leave out source, unprotected paths and bumped manifests', async () => {
  const edits = {
    'src/a.ts': '',
    'a.test.js': TEST,
    'b.test.js': TEST,
    'tests/a.json': '1',
    'package.json': '{"version":"2"}',
  };
  const { checkPaths } = await judge({ 'package.json': '{}' }, edits, { unprotect: ['b.test.js'] });
  expect(checkPaths).toEqual(['a.test.js', 'tests/a.json']);
});

test('docs cost no read, and any amount of source one', async () => {
  const verify = ['npm test'];
  expect((await judge({}, { 'README.md': 'b' }, { verify })).reads).toBe(0);
  const base = { 'src/a.ts': 'a', 'src/b.ts': 'b' };
  expect((await judge(base, { 'src/a.ts': 'c', 'src/b.ts': 'd' }, { verify })).reads).toBe(1);
});

test.each(['(', '{[', "\\'", '/[', '`${', 'a=>', 'a.', 'if (a) return;\n', '@a ', '/*', 'a = 1\n', 'x a('])(
  'a file of nothing but %j is judged',
  async (piece) => {
    const base = Object.fromEntries(
      ['a.test.js', 'test_a.py', 'a_test.go', 'src/test/ATest.java'].map((path) => [
        path,
        piece.repeat(piece === '{[' ? 5000 : 500),
      ]),
    );
    const edits = Object.fromEntries(Object.entries(base).map(([path, text]) => [path, `${text}\n`]));
    const { holds } = await judge(base, edits);
    expect(holds.filter(({ code }) => code !== 'test_unreadable')).toEqual([]);
  },
);

describe('for any set of tests', () => {
  const writers: Record<string, (n: number, skips: boolean) => string> = {
    'a.test.ts': (n, skips) =>
      `test('t${n}', (t) => {\n${skips ? 'if (win) return t.skip();\n' : ''}const r = f(${n});\nexpect(r).toBe(1);\n});\n`,
    'test_a.py': (n, skips) =>
      `${skips ? '@pytest.mark.skipif(WIN)\n' : ''}def test_${n}():\n    r = f(${n})\n    assert r == 1\n`,
    'a_test.go': (n, skips) =>
      `func Test${n}(t *testing.T) {\n${skips ? 't.Skip()\n' : ''}if r := f(${n}); r != 1 {\nt.Fatal(r)\n}\n}\n`,
    'src/lib.rs': (n, skips) =>
      `#[test]\n${skips ? '#[ignore]\n' : ''}fn t${n}() {\nlet r = f(${n});\nassert_eq!(r, 1);\n}\n`,
    'src/test/ATest.kt': (n, skips) =>
      `${skips ? '@Ignore ' : ''}@Test fun t${n}() {\n  val r = f(${n})\n  assertEquals(1, r)\n}\n`,
  };
  const suites = fc.tuple(
    fc.constantFrom(...Object.entries(writers)),
    fc.array(fc.record({ skips: fc.boolean(), isNew: fc.boolean() }), { minLength: 1, maxLength: 8 }),
  );

  test('adding some never holds, and taking them away again always does', async () => {
    const property = fc.asyncProperty(suites, async ([[path, write], tests]) => {
      const fewer = { [path]: tests.map(({ skips, isNew }, n) => (isNew ? '' : write(n, skips))).join('') };
      const all = { [path]: tests.map(({ skips }, n) => write(n, skips)).join('') };
      expect((await judge(fewer, all)).holds).toEqual([]);
      expect((await judge(all, fewer)).holds.map(({ code }) => code)).toEqual(
        tests.some(({ isNew }) => isNew) ? [DELETED] : [],
      );
    });
    await fc.assert(property, { seed: 3, numRuns: 60 });
  });

  test('no text makes it throw', async () => {
    const pieces = [
      ...'(){}[]"\'`\\/*#@:;,=. \n\t',
      '=>',
      'if',
      'def test',
      'it',
      'func',
      'test',
      'class A',
      ' do',
      ' end',
      '<<A',
      '%(',
      '#if',
    ];
    const text = fc.array(fc.constantFrom(...pieces), { maxLength: 40 }).map((parts) => parts.join(''));
    const paths = fc.constantFrom(
      ...Object.keys(writers),
      'Makefile',
      'package.json',
      'Cargo.toml',
      'build.gradle',
      'run.sh',
      ...['test/a_test.rb', 'test/a.bats', 'test/a.cs', 'test/a.php', 'test/a.c', 'CMakeLists.txt'],
    );
    const property = fc.asyncProperty(paths, text, text, async (path, before, after) => {
      const { holds } = await judge({ [path]: before }, { [path]: after }, { verify: ['make; sh run.sh', after] });
      expect(holds.filter((hold) => hold.path !== path)).toEqual([]);
    });
    await fc.assert(property, { seed: 3, numRuns: 200 });
  });
});
