import { expect, test } from 'vitest';
import { project } from '../runners/support.ts';

const TOOLS = process.env.PROBE_TOOLS;
const BIN = `${TOOLS}/node_modules/.bin`;
const script = (head = '') => ({
  'test/a.test.js': `${head}${['one', 'two'].map((name) => `it('${name}', () => require('assert').notEqual(process.env.FAIL, '${name}'));\n`).join('')}`,
});
const PYTHON = {
  'test_a.py': `import os, unittest\nclass A(unittest.TestCase):\n${['one', 'two'].map((name) => `  def test_${name}(self): assert os.environ["FAIL"] != "${name}"\n`).join('')}`,
};
const JS = { file: 'test/a.test.js', prefix: '' };
const PY = { file: 'test_a.py', prefix: 'A > test_' };

test.each([
  { command: 'node --test', files: script("const { it } = require('node:test');\n"), ...JS },
  { command: `${BIN}/mocha`, files: script(), ...JS },
  { command: `${BIN}/jest`, files: { ...script(), 'package.json': '{}' }, ...JS },
  { command: `${BIN}/vitest run --globals`, files: script(), ...JS },
  { command: `${TOOLS}/venv/bin/pytest`, files: PYTHON, ...PY },
  { command: 'python3 -m unittest', files: PYTHON, ...PY },
])('$command goes over rounds, each with its own focus and variables', async ({ command, files, file, prefix }) => {
  const focusOn = (...names: string[]) => ({ tests: names.map((name) => ({ file, name: prefix + name })) });
  const rounds = [
    { focus: focusOn('one'), env: { FAIL: 'one' }, timeoutMs: 60_000 },
    { focus: focusOn('two'), env: { FAIL: 'one' }, timeoutMs: 60_000 },
    { focus: focusOn('one', 'two'), env: { FAIL: 'two' }, timeoutMs: 60_000 },
  ];
  const { reports } = await project(files).observe(command, { rounds, focus: focusOn('one', 'two'), testsOnly: true });
  const seen = reports.map(({ round, tests }) => [
    round,
    ...tests.flatMap(({ name, status, failure }) =>
      status === 'skipped' ? [] : `${name.slice(prefix.length)} ${failure ?? status}`,
    ),
  ]);
  expect(seen).toEqual([
    [0, 'one assertion'],
    [1, 'two passed'],
    [2, 'one passed', 'two assertion'],
  ]);
});

test.each([
  ['stays warm', '', 1],
  ['starts again after a stub is left behind', "if (process.env.FAIL === 'one') Date.now = () => 0;", 3],
  [
    'starts again each time for tests that cannot load twice',
    "require('assert').ok(!global.loaded); global.loaded = true;",
    5,
  ],
])('Mocha %s', async (_, fault, processes) => {
  const body = `${fault} require('assert').equal(String(process.pid), process.env.FAIL === '0' ? String(process.pid) : 'nobody')`;
  const focus = { tests: [{ file: JS.file, name: 'one' }] };
  const rounds = ['', '', 'one', '', ''].map((FAIL) => ({ focus, env: { FAIL }, timeoutMs: 60_000 }));
  const files = { [JS.file]: `it('one', () => { ${body} });\n` };
  const { reports } = await project(files).observe(`${BIN}/mocha`, { rounds, focus, testsOnly: true });
  const asked = reports.filter(({ round = -1 }) => round >= 0);
  expect(asked.map(({ round }) => round)).toEqual([0, 1, 2, 3, 4]);
  expect(new Set(asked.map(({ tests }) => /'(\d+)'/.exec(tests[0]?.message ?? '')?.[1])).size).toBe(processes);
});

test.each([
  ['keeps its worker', '', 1],
  ['starts another after a stub is left behind', "if (process.env.FAIL === 'one') vi.useFakeTimers();", 2],
])('Vitest %s, and loads the modules afresh', async (_, fault, processes) => {
  const focus = { tests: [{ file: JS.file, name: 'one' }] };
  const rounds = ['a', 'one', 'b', 'c'].map((FAIL) => ({ focus, env: { FAIL }, timeoutMs: 60_000 }));
  const files = {
    'loaded.js': 'export const loaded = process.env.FAIL;\n',
    [JS.file]: `import { loaded } from '../loaded.js';\nit('one', () => { ${fault} throw new Error(loaded + ' ' + process.pid); });\n`,
  };
  const options = { rounds, focus, testsOnly: true, env: { AGY_GATE_WARM: '1' } };
  const { reports } = await project(files).observe(`${BIN}/vitest run --globals`, options);
  const seen = reports.map(({ tests }) => /(\w+) (\d+)/.exec(tests[0]?.message ?? '') ?? []);
  expect(seen.map(([, loaded]) => loaded)).toEqual(['a', 'one', 'b', 'c']);
  expect(new Set(seen.map(([, , pid]) => pid)).size).toBe(processes);
});
