import { expect, test } from 'vitest';
import { completeness, count, messageOf, project, results, TOOLS } from './support.ts';

const FILES = {
  'test_a.py': `import os, pytest, unittest
def test_one(): pass
def test_wrong(): assert 1 == 2
@pytest.mark.flaky(reruns=1)
def test_second_try():
  first = not os.path.exists("tried")
  open("tried", "w").close()
  assert not first
def test_rows(subtests):
  for n in (1, 2):
    with subtests.test(n=n): assert n == 1
class Rows(unittest.TestCase):
  def test_rows(self):
    for n in (1, 2):
      with self.subTest(n=n): self.assertTrue(n)
`,
  'tox.ini': `[testenv]\nskip_install = true\nsetenv = PYTHONPATH = {toxinidir}\nallowlist_externals = *\ncommands = ${TOOLS}/python/bin/pytest\n`,
  Makefile: 'export PYTHONPATH = .\ntest:\n\tpytest\n',
};
const EXPECTED = [
  'test_a.py: Rows > test_rows: passed',
  'test_a.py: test_one: passed',
  'test_a.py: test_rows: assertion',
  'test_a.py: test_second_try: passed',
  'test_a.py: test_wrong: assertion',
];

test.each([
  ['pytest', true],
  ['pytest -n 2', true],
  ['make', true],
  [`PYTHONPATH=. ${TOOLS}/python/bin/python -m pytest`, true],
  [`. ${TOOLS}/python/bin/activate && PYTHONPATH=. pytest`, true],
  ['PYTHONPATH=. uv run --offline --no-project pytest', true],
  ['tox', false],
])('%s reports the last try of each test, with its subtests', async (command, explained) => {
  const run = await project(FILES).observe(command);
  expect([results(run).sort(), completeness(run), run.onlyTestsFailed], run.output).toEqual([
    EXPECTED,
    [true],
    explained,
  ]);
  expect(run.output).toContain(`${count(run, 'passed')} passed`);
  expect(messageOf(run, 'test_rows')).toMatch(/\(n='?2'?\): assert 2 == 1/);
});

test('a worker of xdist that exits fails its test', async () => {
  const run = await project({ 'test_a.py': 'import os\ndef test_exits(): os._exit(0)' }).observe('pytest -n 1');
  expect(results(run)).toEqual(['test_a.py: test_exits: error']);
});

test('a focus holds under xdist', async () => {
  const run = await project(FILES).observe('pytest -n 2', {
    focus: { tests: [{ file: 'test_a.py', name: 'test_one' }] },
  });
  expect([results(run), completeness(run)]).toEqual([['test_a.py: test_one: passed'], [true]]);
});

test('the hooks do not count towards coverage', async () => {
  const run = await project({ 'test_a.py': 'def test_one(): pass' }).unchanged(
    'coverage run -m pytest -q && coverage report',
  );
  expect([run.exit, results(run)]).toEqual([0, ['test_a.py: test_one: passed']]);
});
