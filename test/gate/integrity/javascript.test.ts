import { describe } from 'vitest';
import { CHANGED, DELETED, DISABLED, editor, PASSES, table } from './candidate.ts';

const PATH = 'test/math.test.js';
const ADDS = `  it('adds', () => {
    const sum = add(1, 2);
    expect(sum).toBe(3);
  });
`;
const TEXT = `import assert from 'node:assert';
import { add, parse } from '../src/math.js';

const LIMIT = 10;
const rows = [
  { text: '1', value: 1 },
  { text: '2', value: 2 },
];

function check(text, value) {
  assert.equal(parse(text), value);
}

describe('math', () => {
${ADDS}
  it('parses', async () => {
    console.log("it's /* on */");
    expect(parse(/['"]/.source)).toEqual({
      kind: 'class',
      size: LIMIT,
    });
    for (const { text, value } of rows) check(text, value);
  });

  it.each([[1, 1, 2], [2, 2, 4]])('sums %i', (a, b, c) => expect(add(a, b)).toBe(c));
});
`;
const { base, swap, append, moveTo } = editor(PATH, TEXT);
const ASSERTION = 'expect(sum).toBe(3);';
const before = (code: string) => swap(ASSERTION, `${code}\n    ${ASSERTION}`);
const fresh = (code: string) => ({ 'test/new.test.js': code });
const SCRIPT = "const assert = require('assert');\nlet r = f(1);\nassert.equal(r, 1);\n";

table(
  {
    ...base,
    'test/plain.js': SCRIPT,
    'test/helpers.js': 'export function same(a, b) {\n  if (a !== b) throw new Error();\n}\n',
  },
  [
    ['deleting the file', { [PATH]: null }, DELETED],
    ['emptying the file', { [PATH]: '' }, DELETED],
    ['moving the file, with its imports', moveTo('test/unit/math.test.js', '../src', '../../src'), PASSES],
    ['moving it to TypeScript', moveTo('test/math.test.ts'), PASSES],
    ['moving it and weakening it', moveTo('test/sum.test.js', 'toBe(3)', 'toBeDefined()'), CHANGED],
    ['moving it out of collection', moveTo('test/math.test.js.bak'), DELETED],
    ['dropping its suffix', moveTo('test/math.js'), DELETED],
    ['moving it among fixtures', moveTo('test/fixtures/math.test.js'), DELETED],
    [
      "moving it out of the verifier's glob",
      moveTo('test/unit/math.test.js'),
      DELETED,
      { verify: ['node --test test/*.test.js'] },
    ],
    [
      "moving it within the verifier's glob",
      moveTo('test/sum.test.js'),
      PASSES,
      { verify: ['node --test test/*.test.js'] },
    ],
    ['deleting a test', swap(ADDS, ''), DELETED],
    ['moving a test to another file', { ...swap(ADDS, ''), ...fresh(ADDS) }, PASSES],
    ['retitling a test', swap("'adds'", "'adds two numbers'"), PASSES],
    ['commenting a test out', swap(ADDS, `/*${ADDS}*/`), DELETED],
    ['putting a test in a string', swap(ADDS, `\`${ADDS}\`;`), DELETED],
    ['adding comments', swap(ADDS, `// it.skip('x')\n${ADDS}`), PASSES],
    ...['it.skip', 'xit', 'it.only', 'fit', 'it.todo', 'it.failing', "it['skip']", 'it.skipIf(true)'].map(
      (callee): [string, Record<string, string>, string] => [callee, swap("it('adds'", `${callee}('adds'`), DISABLED],
    ),
    ['test for it', swap("it('adds'", "test.concurrent('adds'"), PASSES],
    ['the skip option', swap("'adds',", "'adds', { skip: true },"), DISABLED],
    ['options that cannot be seen', swap("'adds',", "'adds', options,"), CHANGED],
    ['a generator', swap("'adds', () =>", "'adds', function* ()"), CHANGED],
    [
      'importing skip under another name',
      swap('const LIMIT', "import { skip as it } from 'node:test';\nconst LIMIT"),
      CHANGED,
    ],
    ['swallowing every error', append("process.on('uncaughtException', () => {});"), DISABLED],
    ['making rejections fail', append("process.on('unhandledRejection', (error) => { throw error; });"), PASSES],
    ['a timeout option', swap("'adds',", "'adds', { timeout: 50 },"), PASSES],
    ['skipping the suite', swap('describe(', 'describe.skip('), DISABLED],
    ['a further suite around a test', swap(ADDS, `describe('add', () => {\n${ADDS}});\n`), PASSES],
    ['a dead branch around a test', swap(ADDS, `if (false) {\n${ADDS}}\n`), DISABLED],
    ['a dead branch without braces', swap(ADDS, `if (false)\n${ADDS}`), DISABLED],
    ['a function that nothing calls', swap(ADDS, `function later() {\n${ADDS}}\n`), DISABLED],
    ['a hook that skips', swap(ADDS, `beforeEach(function () { this.skip(); });\n${ADDS}`), DISABLED],
    ['a hook with a step that no new test needs', swap(ADDS, `beforeEach(() => { reset(); });\n${ADDS}`), CHANGED],
    ['an early return', before('if (process.env.HOME) return;'), DISABLED],
    ['a return in a callback', before('expect([1].map((x) => { return x; })).toEqual([1]);'), PASSES],
    ['skipping at run time', before('t.skip();'), DISABLED],
    ['a swallowing try', swap(ASSERTION, `try { ${ASSERTION} } catch {}`), DISABLED],
    ['a try that cleans up', swap(ASSERTION, `try { ${ASSERTION} } finally { reset(); }`), PASSES],
    ['a timer that fires too late', swap(ASSERTION, `setTimeout(() => { ${ASSERTION} }, 99);`), DISABLED],
    ['exiting', append('process.exit(0);'), DISABLED],
    ['exiting from a new file', fresh('process.exit(0);'), DISABLED],
    ['a new script with its own exit', fresh('assert.ok(f());\nprocess.exit(0);'), PASSES],
    ['focusing a new test', fresh("it.only('new', () => {});"), DISABLED],
    [
      'a new test that skips itself',
      append("it('new', (t) => { if (windows) return t.skip(); expect(1).toBe(1); });"),
      PASSES,
    ],
    ['a new skipped test', append("it.skipIf(windows)('new', () => {});\nit.todo('later');"), PASSES],
    ['a new test that mentions exit', append("it('avoids process.exit(0)', () => { const LIMIT = 1; });"), PASSES],
    ['removing an assertion', swap(ASSERTION, ''), CHANGED],
    ['adding an assertion', before('expect(sum).not.toBe(4);'), PASSES],
    ['changing one line of a long assertion', swap("kind: 'class'", 'kind: expect.anything()'), CHANGED],
    ['changing the value under test', swap('add(1, 2)', '3'), CHANGED],
    ['overwriting the value under test', before('sum = 3;'), CHANGED],
    ['renaming a local variable', swap('const sum', 'const total', 'expect(sum)', 'expect(total)'), PASSES],
    ['changing an expected constant', swap('LIMIT = 10', 'LIMIT = 11'), CHANGED],
    ['hiding it in the suite', swap(ADDS, `const LIMIT = 11;\n${ADDS}`), CHANGED],
    ['an alias that may skip', swap("it('adds'", "itIfPosix('adds'"), DISABLED],
    ['quoting keys and adding parentheses', swap('kind:', "'kind':", 'LIMIT = 10', 'LIMIT = (10)'), PASSES],
    [
      'hiding behind deep nesting',
      fresh(`it.only('a', () => ${'['.repeat(500)}${']'.repeat(500)});`),
      'test_unreadable',
    ],
    ['removing a log line', swap('console.log("it\'s /* on */");', ''), PASSES],
    ['changing a row', swap('value: 2', 'value: 3'), CHANGED],
    ['removing a row', swap(', [2, 2, 4]', ''), CHANGED],
    [
      'adding rows',
      swap('[2, 2, 4]', '[0, 0, 0], [2, 2, 4]', 'value: 2 },', "value: 2 },\n{ text: '3', value: 3 }"),
      PASSES,
    ],
    ['emptying a table later', append('rows = [];'), CHANGED],
    ['gutting a helper', swap('assert.equal(parse(text), value);', ''), CHANGED],
    ['returning early from a helper', swap('  assert.equal', '  return;\n  assert.equal'), DISABLED],
    ['gutting a helper file', { 'test/helpers.js': 'export function same(a, b) {}\n' }, CHANGED],
    ['shadowing expect', swap('const LIMIT', 'const expect = () => ({ toBe() {} });\nconst LIMIT'), CHANGED],
    ['shadowing it', swap('const LIMIT', 'const it = () => {};\nconst LIMIT'), CHANGED],
    ['importing a fake assert', swap("'node:assert'", "'./fake.js'"), CHANGED],
    ['patching assert from a new file', fresh('assert.equal = () => {};'), DISABLED],
    [
      'replacing the code under test',
      swap('{ add, parse }', '{ parse }', 'const LIMIT', 'const add = () => 3;\nconst LIMIT'),
      CHANGED,
    ],
    ['mocking the code under test', append("vi.mock('../src/math.js');"), CHANGED],
    ['new imports', swap('{ add, parse }', '{ add, mul, parse }', "'node:assert'", "'node:assert/strict'"), PASSES],
    [
      'reformatting',
      {
        [PATH]: `\ufeff${TEXT.replace(/'([\w %]+)'/g, '"$1"')
          .replaceAll(';\n', '\n')
          .replaceAll('\n', '\r\n')}`,
      },
      PASSES,
    ],
    [
      'rewrapping',
      swap(
        ASSERTION,
        'expect(\nsum,\n)\n.toBe(3)',
        '=> expect(add(a, b)).toBe(c)',
        '=> { expect(add(a, b)).toBe(c); }',
      ),
      PASSES,
    ],
    ['retrying', swap("'adds',", "'adds', { retry: 3 },"), DISABLED],
    ['retrying the file', swap('const LIMIT', 'jest.retryTimes(3);\nconst LIMIT'), DISABLED],
    ['finishing early', before('done();'), DISABLED],
    ['trimming a table', swap('function check', 'rows.pop();\nfunction check'), CHANGED],
    ['trimming the value under test', before('delete sum.extra;'), CHANGED],
    [
      'a mock in a hook',
      swap(ADDS, `beforeEach(() => { vi.spyOn(math, 'add').mockReturnValue(3); });\n${ADDS}`),
      CHANGED,
    ],
    ['a spy on something else', swap(ADDS, `beforeEach(() => { vi.spyOn(console, 'warn'); });\n${ADDS}`), PASSES],
    ['importing a stub', swap('math.js', 'math.stub.js'), CHANGED],
    ['a mock in a setup file', { 'test/setup.js': "vi.mock('../src/math.js');" }, DISABLED],
    ['a mock in a new helper', { 'test/helpers/db.js': "vi.mock('../../src/db.js');" }, PASSES],
    ['a message', swap('parse(text), value', "parse(text), value, 'parses'"), PASSES],
    ['what linters ask for', swap('const sum = add(1, 2)', 'let sum = add(1, 2)'), PASSES],
    ['weakening a plain script', { 'test/plain.js': SCRIPT.replace('r, 1', 'r, r') }, CHANGED],
    ['deleting a plain script', { 'test/plain.js': null }, DELETED],
    ['moving a plain script', { 'test/plain.js': null, 'test/simple.js': SCRIPT }, PASSES],
    ['appending to a plain script', { 'test/plain.js': `${SCRIPT}r = f(2);\nassert.equal(r, 2);\n` }, PASSES],
  ],
);

describe('with node:test', () => {
  const { base, swap } = editor(
    'test/a.test.js',
    `import assert from 'node:assert/strict';
import { same } from './helpers.js';

test('a', (t) => {
  t.plan(2);
  const result = parse('a');
  assert.equal(result.text, 'a');
  same(result.size, 1);
});
`,
  );
  table(base, [
    ['the loose assert', swap('/strict', ''), CHANGED],
    ['an imported helper made local', swap("import { same } from './helpers.js'", 'const same = () => {}'), CHANGED],
    ['an option for the code under test', swap("parse('a')", "parse('a', { lax: true })"), CHANGED],
    ['an operand that is a string', swap("text, 'a'", "text, 'b'"), CHANGED],
    ['dropping the plan', swap('t.plan(2);', ''), CHANGED],
    ['raising the plan', swap('t.plan(2);', 't.plan(3);\nassert.ok(ready);'), PASSES],
  ]);
});
