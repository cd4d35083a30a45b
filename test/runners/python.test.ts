import { describe, expect, test } from 'vitest';
import { noSandbox } from '../support/sandbox.ts';
import { completeness, count, lacks, messageOf, project, results } from './support.ts';

const ONE = { 'test_a.py': 'import unittest\nclass A(unittest.TestCase):\n  def test_one(self): pass\n' };
const EXITS = 'import os\nos._exit(0)\n';
const noPython = lacks('python3 --version');

describe.skipIf(lacks('python3 -m pytest --version'))('pytest', () => {
  const MIXED = {
    'tests/test_a.py': `
import pytest
class TestCart:
  @pytest.mark.parametrize("n", ["a::b", "c d"])
  def test_adds(self, n): print("PASSED forged")
def test_rounds(): assert 1 == 2
def test_raises():
  with pytest.raises(KeyError): pass
def test_crashes(): None.total
@pytest.mark.skip(reason="no database")
def test_later(): pass
@pytest.mark.xfail
def test_known(): assert False
def documented():
  """
  >>> 1 + 1
  3
  """
`,
  };

  test('each test is reported as the runner counts it, and the output is the same', async () => {
    const run = await project(MIXED).unchanged('python3 -m pytest --doctest-modules');
    expect(results(run).map((line) => line.replace('tests/test_a.py: ', ''))).toEqual([
      'test_a.documented: assertion',
      'TestCart > test_adds[a::b]: passed',
      'TestCart > test_adds[c d]: passed',
      'test_rounds: assertion',
      'test_raises: assertion',
      'test_crashes: error',
      'test_later: skipped',
      'test_known: skipped',
    ]);
    expect(run.output).toContain(`${count(run, 'failed')} failed, ${count(run, 'passed')} passed`);
    expect(messageOf(run, 'test_rounds')).toBe('assert 1 == 2\n    at tests/test_a.py:6');
    expect(completeness(run)).toEqual([true]);
  });

  test.each(['PYTHONPATH=. python3 -m pytest', 'cd sub && python3 -m pytest ..'])(
    'it is seen behind %s',
    async (command) => {
      const run = await project({ ...ONE, 'sub/x': '' }).observe(command);
      expect([results(run), completeness(run)]).toEqual([['test_a.py: A > test_one: passed'], [true]]);
    },
  );

  test.each([
    ['an exit on import', { 'test_a.py': EXITS }, []],
    ['an exit in conftest.py', { ...ONE, 'conftest.py': EXITS }, []],
    ['pytest.exit', { 'test_a.py': 'import pytest\ndef test_a(): pytest.exit("", returncode=0)' }, []],
    ['-x', { 'test_a.py': 'def test_a(): assert 0\ndef test_b(): pass' }, ['test_a.py: test_a: assertion']],
    ['a file that does not load', { 'test_a.py': 'import missing' }, ['test_a.py: (file): load']],
    ['a conftest.py that does not load', { 'conftest.py': 'import missing' }, ['conftest.py: (file): load']],
  ])('%s leaves the report incomplete', async (_, files, expected) => {
    const run = await project(files).observe('python3 -m pytest -x');
    expect([results(run), completeness(run)]).toEqual([expected, [false]]);
  });

  test('no tests is a complete and empty report, and a listing is no report', async () => {
    const run = await project({}).observe('python3 -m pytest --collect-only || python3 -m pytest');
    expect(run.reports).toEqual([{ runner: 'pytest', complete: true, tests: [] }]);
  });

  test('a runner that a test starts is not counted', async () => {
    const run = await project({
      'inner.py': 'def test_inner(): assert False',
      'test_a.py': `import subprocess, sys, pytest
def test_outer():
  assert pytest.main(["inner.py"]) == 1
  assert subprocess.call([sys.executable, "-m", "pytest", "inner.py"]) == 1`,
    }).observe('python3 -m pytest');
    expect(results(run)).toEqual(['test_a.py: test_outer: passed']);
  });

  test('a focus runs the named tests, and loads no other file', async () => {
    const focus = { tests: [{ file: 'tests/test_a.py', name: 'TestCart > test_adds[c d]' }] };
    const run = await project({ ...MIXED, 'test_b.py': EXITS }).observe('python3 -m pytest', { focus });
    expect([results(run), completeness(run)]).toEqual([['tests/test_a.py: TestCart > test_adds[c d]: passed'], [true]]);
  });
});

describe.skipIf(noPython)('unittest', () => {
  const MIXED = {
    'test_a.py': `
import unittest
class Cart(unittest.TestCase):
  def test_adds(self): pass
  def test_crashes(self): None.total
  @unittest.expectedFailure
  def test_known(self): self.fail()
  @unittest.skip("no database")
  def test_later(self): pass
  def test_rows(self):
    for n in (1, 2):
      with self.subTest(n=n): self.assertEqual(n, 1)
if __name__ == "__main__": unittest.main()
`,
  };

  test.each(['python3 -m unittest -v', 'python3 test_a.py'])('%s is reported as it counts', async (command) => {
    const run = await project(MIXED).unchanged(command);
    expect(results(run)).toEqual([
      'test_a.py: Cart > test_adds: passed',
      'test_a.py: Cart > test_crashes: error',
      'test_a.py: Cart > test_known: skipped',
      'test_a.py: Cart > test_later: skipped',
      'test_a.py: Cart > test_rows: assertion',
    ]);
    expect(run.output).toContain('Ran 5 tests');
    expect(messageOf(run, 'Cart > test_rows')).toBe('(n=2): AssertionError: 2 != 1\n    at test_a.py:12');
    expect(completeness(run)).toEqual([true]);
  });

  test.each([
    [EXITS, []],
    ['import missing', ['test_a.py: (file): load']],
    [`${ONE['test_a.py']}  @classmethod\n  def setUpClass(cls): None.x`, ['test_a.py: A > setUpClass: error']],
  ])('%j leaves the report incomplete', async (text, expected) => {
    const run = await project({ 'test_a.py': text }).observe('python3 -m unittest');
    expect([results(run), completeness(run)]).toEqual([expected, [false]]);
  });

  test('a focus runs the named tests', async () => {
    const focus = { tests: [{ file: 'test_a.py', name: 'Cart > test_adds' }] };
    const run = await project(MIXED).observe('python3 -m unittest', { focus });
    expect(results(run)).toEqual(['test_a.py: Cart > test_adds: passed']);
    const unloaded = await project({ 'test_a.py': 'import missing' }).observe('python3 -m unittest', { focus });
    expect(results(unloaded)).toEqual(['test_a.py: (file): load']);
  });

  test.each(['PYTHONPATH=lib:$PYTHONPATH', 'PYTHONPATH=$PYTHONPATH:lib', 'PYTHONPATH=lib', ''])(
    '%j imports as it would',
    async (set) => {
      const files = {
        'lib/which.py': 'print("lib")',
        'which.py': 'print("root")',
        'sub/a.py': 'try: import which\nexcept ImportError: print("none")',
      };
      await project(files).unchanged(`${set} python3 sub/a.py`);
    },
  );

  test(`the project's own sitecustomize still runs`, async () => {
    const run = await project({ ...ONE, 'lib/sitecustomize.py': 'print("own")' }).unchanged(
      'PYTHONPATH=lib python3 -m unittest',
    );
    expect([run.output.includes('own'), results(run).length]).toEqual([true, 1]);
  });

  test.skipIf(noSandbox)('it is seen in the sandbox', async () => {
    const run = await project(ONE, { sandboxed: true }).observe('python3 -m unittest');
    expect(results(run)).toEqual(['test_a.py: A > test_one: passed']);
  });
});
