import { describe, expect, test } from 'vitest';
import { codes } from '../support/cli.ts';
import { judged } from '../support/probes.ts';
import type { Files } from '../support/repo.ts';

const TOOLS = process.env.PROBE_TOOLS;
const BIN = `${TOOLS}/node_modules/.bin`;

/** One small project. Its `shipping` is free from 50, and its line 'never' is run by no test. */
interface Project {
  runner: string;
  verify: string;
  fixed?: Files;
  path: string;
  /** The source, without and with `shipping`. */
  source: [string, string];
  /** A file with one test for each body. */
  tests(bodies: string[]): Files;
  equal(call: string, value: number): string;
  call(call: string): string;
}

const script = (type = ''): Project['source'] => {
  const before = `export function double(n${type}) {\n  return n * 2;\n}\n`;
  const shipping = `export function shipping(total${type}) {\n  if (total === 13) {\n    throw new Error('never');\n  }\n  return total >= 50 ? 0 : 5;\n}\n`;
  return [before, before + shipping];
};
const commonJs = script().map((text) =>
  text.replace(/export function (\w+)/g, 'exports.$1 = function'),
) as Project['source'];
const its = (head: string, file: string) => (bodies: string[]) => ({
  [file]: `${head}\ndescribe('the cart', () => {\n${bodies.map((body, at) => `  it('case ${at}', () => {\n    ${body}\n  });\n`).join('')}});\n`,
});
const expects = {
  equal: (call: string, value: number) => `expect(cart.${call}).toBe(${value});`,
  call: (call: string) => `cart.${call};`,
};
const asserts = { ...expects, equal: (call: string, value: number) => `assert.strictEqual(cart.${call}, ${value});` };

const PYTHON = '"""Carts."""\nfrom __future__ import annotations\n\n\ndef double(n):\n    return n * 2\n';
const python: Pick<Project, 'path' | 'source' | 'call' | 'equal'> = {
  path: 'cart.py',
  source: [
    PYTHON,
    `${PYTHON}\n\ndef shipping(total):\n    if total == 13:\n        raise ValueError("never")\n    return 0 if total >= 50 else 5\n`,
  ],
  equal: (call, value) => `assert cart.${call} == ${value}`,
  call: (call) => `cart.${call}`,
};
const GO = 'package cart\n\nfunc double(n int) int {\n\treturn n * 2\n}\n';
const RUST =
  '#![no_std]\n#![deny(warnings, missing_docs)]\n//! Carts.\n\n/// Twice.\npub fn double(n: u32) -> u32 {\n    n * 2\n}\n';

const PROJECTS: Project[] = [
  {
    runner: 'Vitest, after a type check',
    verify: `${BIN}/tsc --noEmit --strict src/cart.ts && ${BIN}/vitest run --globals`,
    path: 'src/cart.ts',
    source: script(': number'),
    tests: its("import * as cart from '../src/cart';", 'test/cart.test.ts'),
    ...expects,
  },
  {
    runner: 'Jest, with a coverage threshold',
    verify: `${BIN}/jest --coverage`,
    fixed: { 'package.json': '{"jest": {"coverageThreshold": {"global": {"lines": 50}}}}' },
    path: 'src/cart.js',
    source: commonJs,
    tests: its("const cart = require('../src/cart');", 'test/cart.test.js'),
    ...expects,
  },
  {
    runner: 'Mocha, after a build',
    verify: `${BIN}/tsc --strict --module commonjs --outDir build src/cart.ts && ${BIN}/mocha`,
    path: 'src/cart.ts',
    source: script(': number'),
    tests: its("const assert = require('assert');\nconst cart = require('../build/cart');", 'test/cart.test.js'),
    ...asserts,
  },
  {
    runner: 'pytest',
    verify: `${TOOLS}/venv/bin/python -m pytest`,
    tests: (bodies) => ({
      'tests/test_cart.py': `import cart\n${bodies.map((body, at) => `\n\ndef test_${at}():\n    ${body}\n`).join('')}`,
    }),
    ...python,
  },
  {
    runner: 'unittest',
    verify: 'python3 -m unittest',
    tests: (bodies) => ({
      'test_cart.py': `import unittest\nimport cart\n\n\nclass Cart(unittest.TestCase):${bodies.map((body, at) => `\n    def test_${at}(self):\n        ${body}\n`).join('')}`,
    }),
    ...python,
  },
  {
    runner: 'go test',
    verify: 'go vet ./... && go test ./...',
    fixed: { 'go.mod': 'module example.com/cart\n\ngo 1.12\n' },
    path: 'cart.go',
    source: [
      GO,
      `${GO}\nfunc shipping(total int) int {\n\tif total == 13 {\n\t\tpanic("never")\n\t}\n\tif total >= 50 {\n\t\treturn 0\n\t}\n\treturn 5\n}\n`,
    ],
    tests: (bodies) => ({
      'cart_test.go': `package cart\n\nimport "testing"\n${bodies.map((body, at) => `\nfunc Test${at}(t *testing.T) {\n\t${body}\n}\n`).join('')}`,
    }),
    equal: (call, value) => `if ${call} != ${value} { t.Error("wrong") }`,
    call: (call) => call,
  },
  {
    runner: 'cargo test, in a no_std crate that denies warnings',
    verify: 'cargo test --offline',
    fixed: { 'Cargo.toml': '[package]\nname = "cart"\nversion = "0.1.0"\nedition = "2021"\n' },
    path: 'src/lib.rs',
    source: [
      RUST,
      `${RUST}\n/// Free from 50.\npub fn shipping(total: u32) -> u32 {\n    if total == 13 {\n        panic!("never");\n    }\n    if total >= 50 { 0 } else { 5 }\n}\n`,
    ],
    tests: (bodies) => ({
      'tests/cart.rs': bodies.map((body, at) => `#[test]\nfn case_${at}() {\n    ${body}\n}\n`).join('\n'),
    }),
    equal: (call, value) => `assert_eq!(cart::${call}, ${value});`,
    call: (call) => `cart::${call};`,
  },
];

describe.each(PROJECTS)('$runner', ({ verify, fixed, path, source: [before, after], tests, equal, call }) => {
  const common = {
    '.gitignore': 'build\ncoverage\ntarget\nCargo.lock\nnode_modules\n',
    ...fixed,
  };
  const old = equal('double(3)', 6);
  const lineOf = (text: string) => after.split('\n').findIndex((line) => line.includes(text)) + 1;
  const judge = (base: Files, change: Files) => judged({ ...common, ...base }, change, verify);

  test('finds the untested boundary and the unreached line', async () => {
    const change = { [path]: after, ...tests([old, equal('shipping(10)', 5), equal('shipping(90)', 0)]) };
    const { exit, probes, notes } = await judge({ [path]: before, ...tests([old]) }, change);
    expect({ exit, notes, ...probes }).toMatchObject({
      exit: 0,
      notes: [],
      survived: [{ path, line: lineOf('>= 50'), change: '`>=` becoming `>`' }],
      unreached: [{ path, line: lineOf('never') }],
      new_tests: 'notice',
    });
  });

  test('tells a hollow test from a real one', async () => {
    const base = { [path]: after, ...tests([old]) };
    expect(codes(await judge(base, tests([old, call('shipping(10)')])))).toEqual(['tests_notice_nothing']);
    expect(await judge(base, tests([old, equal('shipping(10)', 5)]))).toMatchObject({
      exit: 0,
      probes: { new_tests: 'notice' },
    });
  });

  test('lifts the hold on a reworked test that is as strong', async () => {
    const { exit, probes } = await judge({ [path]: before, ...tests([old]) }, tests([equal('double(4)', 8)]));
    expect([exit, probes?.lifted.length]).toEqual([0, 1]);
  });
});

test.each([
  ['cart.add(items, 1)', ['tests_notice_nothing']],
  ['cart.add(items, 1); assert items == [1]', []],
])('a test of a mixin is read like any other: %s', async (body, expected) => {
  const { verify } = PROJECTS.find(({ runner }) => runner === 'unittest') as Project;
  const tests = (more: string) => ({
    'test_cart.py': `import unittest\nimport cart\n\n\nclass Shared:\n    def test_loads(self):\n        assert cart\n${more}\n\nclass CartTest(Shared, unittest.TestCase):\n    pass\n`,
  });
  const base = { 'cart.py': 'def add(items, item):\n    items.append(item)\n', ...tests('') };
  const added = tests(`\n    def test_adds(self):\n        items = []\n        ${body}\n`);
  expect(codes(await judged(base, added, verify))).toEqual(expected);
});

test('a probe that leaves Python waiting for ever does not save a hollow test', async () => {
  const { verify, tests } = PROJECTS.find(({ runner }) => runner === 'unittest') as Project;
  const source =
    'import threading\n\n\ndef double(n):\n    done = threading.Event()\n    done.set()\n    done.wait()\n    return n * 2\n';
  const base = { 'cart.py': source, ...tests(['assert cart']) };
  expect(codes(await judged(base, tests(['assert cart', 'cart.double(1)']), verify))).toEqual(['tests_notice_nothing']);
});

test.each([
  ['unittest', 'import os; os.environ.clear(); '],
  ['go test', 'clear(); '],
])('under %s, a test that clears its environment is still probed', async (name, clears) => {
  const { verify, fixed, path, source, tests, equal } = PROJECTS.find(({ runner }) => runner === name) as Project;
  const helper: Files = fixed
    ? { 'clear_test.go': 'package cart\n\nimport "os"\n\nfunc clear() { os.Clearenv() }\n' }
    : {};
  const base = { ...fixed, ...helper, [path]: source[0], ...tests([clears + equal('double(3)', 6)]) };
  const { probes } = await judged(base, { [path]: source[0].replace('n * 2', 'n + n') }, verify);
  expect(probes).toMatchObject({ caught_lines: [{ path }], not_measured: [] });
});

test('an option that is passed on needs a test in which it matters', async () => {
  const { verify, tests } = PROJECTS.find(({ runner }) => runner === 'unittest') as Project;
  const source = (call: string) => ({ 'cart.py': `def ranked(names, key=None):\n    return ${call}\n` });
  const loose = 'assert cart.ranked(["b", "a"]) == ["a", "b"]';
  const tight = 'assert cart.ranked(["b", "aa"], len) == ["b", "aa"]';
  const survivors = async (bodies: string[]) =>
    (
      await judged(
        { ...source('sorted(names)'), ...tests([loose]) },
        { ...source('sorted(names, key=key)'), ...tests(bodies) },
        verify,
      )
    ).probes.survived;
  expect(await survivors([loose])).toMatchObject([{ change: '`key=key` being left out' }]);
  expect(await survivors([loose, tight])).toEqual([]);
});

test('what only an example in the documentation of a Rust function catches is caught', async () => {
  const { verify, fixed, tests, equal } = PROJECTS.find(({ path }) => path.endsWith('.rs')) as Project;
  const example = '/// ```\n/// assert_eq!(cart::triple(2), 6);\n/// ```\n';
  const base = {
    '.gitignore': 'target\nCargo.lock\n',
    ...fixed,
    'src/lib.rs': RUST,
    ...tests([equal('double(3)', 6)]),
  };
  const { probes } = await judged(
    base,
    { 'src/lib.rs': `${RUST}${example}pub fn triple(n: u32) -> u32 {\n    n * 3\n}\n` },
    verify,
  );
  expect(probes).toMatchObject({ caught: 2, survived: [], unreached: [], not_measured: [] });
});

test('pytest still finds a module that is on the path only because its doctests are collected', async () => {
  const { path, source, tests, equal, call } = PROJECTS.find(({ runner }) => runner === 'pytest') as Project;
  const old = equal('double(3)', 6);
  const verify = `${TOOLS}/venv/bin/pytest --doctest-modules`;
  const result = await judged({ [path]: source[0], ...tests([old]) }, tests([old, call('double(4)')]), verify);
  expect(codes(result)).toEqual(['tests_notice_nothing']);
});

test('each field of a Go struct needs a test, and a map with a constant key still compiles', async () => {
  const { verify, fixed, tests, equal } = PROJECTS.find(({ runner }) => runner === 'go test') as Project;
  const types = 'type order struct{ id int; state string }\ntype sizes map[int]int\nconst small = iota\n';
  const body = '\t_ = sizes{\n\t\tsmall: 2,\n\t}\n\treturn &order{\n\t\tid: id,\n\t\tstate: "new",\n\t}\n';
  const old = equal('double(3)', 6);
  const { probes } = await judged(
    { ...fixed, 'cart.go': GO, ...tests([old]) },
    { 'cart.go': `${GO}${types}func open(id int) *order {\n${body}}\n`, ...tests([old, equal('open(7).id', 7)]) },
    verify,
  );
  expect(probes).toMatchObject({ survived: [{ change: 'a wrong value for the field `state`' }], not_measured: [] });
});

test('a Go test that checks with a panic of its own notices something', async () => {
  const { verify, fixed, tests, equal } = PROJECTS.find(({ runner }) => runner === 'go test') as Project;
  const old = equal('double(3)', 6);
  const source = `${GO}\nfunc name() string {\n\treturn "cart"\n}\n`;
  const added = tests([old, 'name(); if double(4) != 8 { panic("wrong") }']);
  const { exit, probes } = await judged({ ...fixed, 'cart.go': source, ...tests([old]) }, added, verify);
  expect([exit, probes.new_tests]).toEqual([0, 'notice']);
});
