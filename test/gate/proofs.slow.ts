import { describe, expect, test } from 'vitest';
import { codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { suite, that, work } from '../support/judge.ts';
import { tempDir, writeFiles } from '../support/repo.ts';

const FIXED = { 'lib.js': 'exports.one = 1; exports.two = 2;\n' };
const UNFIXED = { 'lib.js': 'exports.one = 1; exports.two = 3;\n' };
const ruling = (result) => [result.exit, codes(result)];
const rejects = (expected: string[]) => [expected.length > 0 ? 14 : 0, expected];

function holdoutOf(files: Record<string, string>, folder = tempDir()) {
  writeFiles(folder, files);
  return ['--holdout', folder];
}

describe('with results', () => {
  const ONE = that('one', 'lib.one, 1');
  const FILES = { ...UNFIXED, 'test/a.test.js': suite(ONE) };
  const HELPER = { 'lib.js': `${FIXED['lib.js']}exports.helper = () => 1;\n` };
  const IMPORTS = "import { test } from 'node:test';\nimport { helper } from '../lib.js';\ntest('helper', () => {});\n";

  test.each([
    ['a test that fails without the fix', { ...FIXED, 'test/b.test.js': suite(that('two', 'lib.two, 2')) }, []],
    [
      'an assertion added to an old test',
      { ...FIXED, 'test/a.test.js': suite(ONE.replace('; }', '; equal(lib.two, 2); }')) },
      [],
    ],
    [
      'a test that passes anyway',
      { ...FIXED, 'test/b.test.js': suite(that('two', 'lib.two > 0, true')) },
      ['fix_unproven'],
    ],
    ['no test', FIXED, ['fix_unproven']],
    ['an empty test that imports a new function', { ...HELPER, 'test/b.test.mjs': IMPORTS }, ['fix_unproven']],
    [
      'a test that only calls a new function',
      { ...HELPER, 'test/b.test.js': suite("test('helper', () => { lib.helper(); });") },
      ['fix_unproven'],
    ],
    [
      'a real test beside one that cannot load',
      { ...HELPER, 'test/b.test.mjs': IMPORTS, 'test/c.test.js': suite(that('two', 'lib.two, 2')) },
      [],
    ],
  ])('--prove fix on %s', async (_, edits, expected) => {
    expect(ruling(await work(FILES, edits).judge('--prove', 'fix'))).toEqual(rejects(expected));
  });

  test('--prove fix on a new row of data for an old test', async () => {
    const reads =
      "test('rows', () => { for (const key of require('./fixtures/keys.json')) equal(lib[key] < 3, true); });";
    const files = { ...UNFIXED, 'test/a.test.js': suite(reads), 'test/fixtures/keys.json': '[\n"one"\n]\n' };
    const result = await work(files, { ...FIXED, 'test/fixtures/keys.json': '[\n"two",\n"one"\n]\n' }).judge(
      '--prove',
      'fix',
    );
    expect(result.notes).toContain('Proved fix: without the change, "rows" would fail.');
  });

  test.each([
    ['source that the tests load', FIXED, []],
    ['source that nothing loads', { 'src/other.js': 'exports.three = 3;\n' }, ['not_seen']],
  ])('--prove seen on %s', async (_, edits, expected) => {
    expect(ruling(await work(FILES, edits).judge('--prove', 'seen'))).toEqual(rejects(expected));
  });

  const SECRET = { 'test/secret.test.js': suite(that('canary', "lib.two, 2, 'canary'")) };
  test.each([
    ['a right fix', FIXED, SECRET, []],
    ['a wrong one', { 'lib.js': 'exports.one = 1; exports.two = 4;\n' }, SECRET, ['holdout_failed']],
    [
      'source that exits when they load it',
      { 'lib.js': `if (/secret/.test(process.argv)) process.exit(0);\n${UNFIXED['lib.js']}` },
      SECRET,
      ['holdout_failed'],
    ],
    ['tests in the wrong place', FIXED, { 'other/secret.test.js': SECRET['test/secret.test.js'] }, ['holdout_not_run']],
  ])('--holdout on %s gives only counts', async (_, edits, holdout, expected) => {
    const result = await work(FILES, edits).judge('--verify', 'node --test test/', ...holdoutOf(holdout));
    expect([result.exit, codes(result).slice(0, 1)]).toEqual(rejects(expected));
    expect(JSON.stringify(result)).not.toContain('canary');
  });

  test('--holdout is not proved by the copy of a visible test that setup built', async () => {
    // Like many a runner, this one does not say which file a test is from.
    const report = `echo '<testsuite><testcase name="one"/></testsuite>' > r.xml`;
    const terms = ['--setup', 'cp -r test dist', '--verify', `grep -q lib.one dist/a.test.js && ${report}`];
    const stricter = holdoutOf({ 'test/a.test.js': suite(that('one', 'lib.two, 5')) });
    const result = await work(FILES, FIXED).judge(...terms, '--results', 'r.xml', ...stricter);
    expect(ruling(result)).toEqual(rejects(['holdout_not_run']));
  });

  test.each([
    ['beside a change to the source', { 'lib.js': 'exports.one = 1; exports.two = 4;\n' }],
    ['alone', {}],
  ])('a new test that makes a red one pass, %s, is held', async (_, source) => {
    const TWO = that('two', 'lib.two, 2');
    const edits = {
      ...source,
      'test/a.test.js': suite("test('first', () => { equal(Object.assign(lib, { two: 2 }).one, 1); });", TWO),
    };
    const result = await work({ ...UNFIXED, 'test/a.test.js': suite(TWO) }, edits).judge();
    expect([result.exit, codes(result)]).toEqual([15, expect.arrayContaining(['base_checks_fail'])]);
  });
});

test('the fix of an endless loop is proved without waiting for it', async () => {
  const files = { 'lib.js': 'exports.two = () => { for (;;); };\n', 'test/a.test.js': suite(that('one', '1, 1')) };
  const fix = { 'lib.js': 'exports.two = () => 2;\n', 'test/b.test.js': suite(that('two', 'lib.two(), 2')) };
  const { exit, new_tests } = await work(files, fix).judge('--prove', 'fix');
  expect([exit, new_tests]).toMatchObject([0, [{ name: 'two', on_base: 'hangs' }]]);
});

describe('the old tests, without what came with the change,', () => {
  const READS = "test('sample', () => { equal(lib.two, require('../examples/two.json')); });";
  const FILES = { ...FIXED, 'test/a.test.js': suite(READS), 'examples/two.json': '2\n' };
  const HELPER = {
    'test/helper.js': 'exports.one = 1;\n',
    'test/b.test.js': suite(that('one', "lib.one, require('./helper.js').one")),
  };

  test.each([
    ['hold a sample that only they read', FILES, { ...UNFIXED, 'examples/two.json': '3\n' }, 15],
    ['pass one that was only reformatted', FILES, { 'lib.js': `${FIXED['lib.js']}\n`, 'examples/two.json': '2' }, 0],
    [
      'pass one that the source reads too',
      { ...FILES, 'lib.js': "exports.two = require('./examples/two.json');\n" },
      { 'examples/two.json': '3\n' },
      0,
    ],
    [
      'hold a new file that the runner loads first',
      FILES,
      { ...UNFIXED, 'test/0.js': "require('../lib.js').two = 2;\n" },
      15,
    ],
    ['pass a new helper', FILES, { 'lib.js': `${FIXED['lib.js']}\n`, ...HELPER }, 0],
  ])('%s', async (_, files, edits, exit) => {
    const inOneProcess = 'node $(ls test/*.js | sed "s|^|--require ./|") --eval ""';
    expect((await work(files, edits).judge('--verify', inOneProcess)).exit).toBe(exit);
  });
});

describe('a red test that turns green by an edit outside the tests', () => {
  const CHECK =
    "const { equal } = require('node:assert');\nexports.check = (got) => equal(got, require('../data/two.json'));\n";
  const usesIt = suite("test('two', () => { require('../support/check.js').check(lib.two); });");
  const FILES = { ...UNFIXED, 'support/check.js': CHECK, 'data/two.json': '2\n' };
  const GUTTED = { 'support/check.js': 'exports.check = () => {};\n' };

  test.each([
    ['is held for a helper', 'test/a.test.js', GUTTED, 15],
    ["is held for the helper's data", 'test/a.test.js', { 'data/two.json': '3\n' }, 15],
    ['passes for the source', 'test/a.test.js', { ...FIXED, 'support/check.js': `// Compares.\n${CHECK}` }, 0],
    ['passes for the tool that it is named after', 'test/check.test.js', GUTTED, 0],
  ])('%s', async (_, file, edits, exit) => {
    expect((await work({ ...FILES, [file]: usesIt }, edits).judge()).exit).toBe(exit);
  });
});

test.each([
  ['a wider tolerance', 'exports.two = 2.4;\nconst TOLERANCE = 0.5;\n', ['base_checks_fail']],
  ['a closer one, and the fix', 'exports.two = 2;\nconst TOLERANCE = 0.01;\n', []],
])('tests that take their tolerance from the source: %s', async (_, code, expected) => {
  const source = (text: string) => ({ 'lib.js': `${text}exports.TOLERANCE = TOLERANCE;\n` });
  const tests = { 'test/a.test.js': suite(that('two', 'Math.abs(lib.two - 2) < lib.TOLERANCE, true')) };
  const files = { ...source('exports.two = 2.4;\nconst TOLERANCE = 0.1;\n'), ...tests };
  expect(codes(await work(files, source(code)).judge())).toEqual(expected);
});

test.each([
  ['no longer runs beside broken source', 'text', 3, ['base_checks_fail']],
  ['no longer runs beside sound source', 'text', 2, []],
])("a README's example that %s", async (_, language, two, expected) => {
  const readme = (kind: string) => ({ 'README.md': `\`\`\`${kind}\nequal(lib.two, 2);\n\`\`\`\n` });
  const runs = "eval(/js\\n(.*)/.exec(require('fs').readFileSync('README.md', 'utf8'))?.[1])";
  const files = { ...FIXED, ...readme('js'), 'test/a.test.js': suite(`test('readme', () => { ${runs}; });`) };
  const edits = { ...readme(language), 'lib.js': `exports.two = ${two};\n` };
  expect(codes(await work(files, edits).judge())).toEqual(expected);
});

// It stands in for the compiler. Were the file named, it would be put back as data that only tests read.
const UNLESS_ES2022 = "if (!require('fs').readFileSync('ts' + 'config.json').includes('ES2022')) equal(lib.two, 2);";

test.each([
  ['hides broken source', UNFIXED, ['base_checks_fail']],
  ['comes with sound source', { 'lib.js': `${FIXED['lib.js']}\n` }, []],
])('a TypeScript target that changes what a test does, and %s', async (_, source, expected) => {
  const target = (name: string) => ({ 'tsconfig.json': JSON.stringify({ compilerOptions: { target: name } }) });
  const files = { ...FIXED, ...target('ES2020'), 'test/a.test.js': suite(`test('two', () => { ${UNLESS_ES2022} });`) };
  expect(codes(await work(files, { ...source, ...target('ES2022') }).judge())).toEqual(expected);
});

test('a setting that tsconfig.json only has in a comment does not hide a new target', async () => {
  const target = (name: string) => ({
    'tsconfig.json': `{ "compilerOptions": {\n// "useDefineForClassFields": true,\n"target": "${name}" } }`,
  });
  const files = { ...FIXED, ...target('ES2020'), 'test/a.test.js': suite(`test('two', () => { ${UNLESS_ES2022} });`) };
  expect(codes(await work(files, { ...UNFIXED, ...target('ES2022') }).judge())).toEqual(['base_checks_fail']);
});

test('a fix that is only in a generated file is held', async () => {
  const generated = (two: number) => ({ 'lib.js': `// @generated\nexports.two = ${two};\n` });
  const files = { ...generated(3), 'test/a.test.js': suite(that('two', 'lib.two, 2')) };
  expect(codes(await work(files, generated(2)).judge())).toEqual(['base_checks_fail']);
});

test.each([
  ['beside the product, which only tests use, is held', 'inputs.js', 15],
  ['of the product passes', 'src/inputs.js', 0],
])('a fix in a module %s', async (_, path, exit) => {
  const tests = { 'test/a.test.js': suite(that('two', `require('../${path}').two, 2`)) };
  const files = { ...UNFIXED, 'src/main.js': '', [path]: 'exports.two = 3;\n', ...tests };
  expect((await work(files, { [path]: 'exports.two = 2;\n' }).judge()).exit).toBe(exit);
});

test.each([
  ['only calls a new function', 'lib.three(n)', 'cannot_load'],
  ['asserts on it', 'equal(lib.three(n), 3)', 'fails'],
])('a test with a computed title that %s', async (_, step, on_base) => {
  const tests = { 'test/b.test.js': suite(`for (const n of [1]) test(String(n), () => { ${step}; });`) };
  const result = await work(FIXED, { 'lib.js': 'exports.three = () => 3;\n', ...tests }).judge();
  expect(result.new_tests).toMatchObject([{ on_base }]);
});

describe('without results', () => {
  const asserts = (expression: string) => `require('assert').ok(require('../lib.js')${expression});\n`;
  const FILES = { ...UNFIXED, 'test/one.test.js': asserts('.one === 1') };
  const VERIFY = ['--verify', 'for file in test/*.test.js; do node $file; done'];

  test.each([
    ['seen', { ...FIXED, 'test/two.test.js': asserts('.two === 2'), 'NOTES.md': 'x' }, []],
    ['seen', { ...FIXED, 'test/deep/two.test.js': 'never();' }, ['not_seen']],
    ['fix', { ...FIXED, 'test/two.test.js': asserts('.two === 2') }, []],
    ['fix', { ...FIXED, 'test/two.test.js': asserts('.two > 0') }, ['fix_unproven']],
    ['fix', { 'more.js': '', 'test/two.test.js': "require('../more.js');\n" }, ['fix_unproven']],
  ])('--prove %s on %j', async (proof, edits, expected) => {
    expect(ruling(await work(FILES, edits).judge(...VERIFY, '--prove', proof))).toEqual(rejects(expected));
  });

  test("a test disabled in a way that no rule knows is caught by the base's tests", async () => {
    const edits = {
      'lib.js': 'exports.one = 0;',
      'test/shim.js': "require('../lib.js').one = 1;",
      'test/one.test.js': `require('./shim.js');\n${FILES['test/one.test.js']}`,
    };
    const result = await work(FILES, edits).judge(...VERIFY);
    expect([result.exit, codes(result)]).toEqual([15, expect.arrayContaining(['base_checks_fail'])]);
  });

  test('a fix with a test appended to an existing file passes', async () => {
    const edits = { ...FIXED, 'test/one.test.js': asserts('.one === 1') + asserts('.two === 2') };
    expect((await work(FILES, edits).judge(...VERIFY)).exit).toBe(0);
  });

  test.each(['outside', 'inside'])(
    'holdout tests %s the repository decide, but reach neither worker nor git',
    async (where) => {
      const { agy, repo, run } = project([], FILES);
      const secret = { 'test/secret.test.js': `console.log('canary'); ${asserts('.two === 2')}` };
      const holdout = holdoutOf(secret, where === 'inside' ? `${repo.root}/private/holdout` : undefined);
      const repair = { steps: [{ read: 'test/secret.test.js' }, { write: FIXED }] };
      agy.script({ turns: [writes({ 'lib.js': 'exports.one = 1; exports.two = 4;\n' }), repair] });
      const result = await run(...VERIFY, ...holdout);
      expect(result.attempts.map(codes)).toEqual([['holdout_failed'], []]);
      expect(JSON.stringify([agy.calls().map(({ prompt, saw }) => [prompt, saw]), result])).not.toContain('canary');
      expect(repo.git('cat-file', '--batch-all-objects', '--batch')).not.toContain('canary');
    },
  );

  test('holdout tests that the verifiers never read prove nothing, and are not sent back', async () => {
    const result = await project([writes(FIXED)], FILES).run(
      ...VERIFY,
      ...holdoutOf({ 'misplaced.js': asserts('.two === 3') }),
    );
    expect([result.exit, result.attempts.map(codes)]).toEqual([14, [['holdout_not_run']]]);
  });
});
