import { CHANGED, DELETED, DISABLED, editor, PASSES, table } from './candidate.ts';

const PATH = 'tests/test_math.py';
const { base, swap, append, moveTo } = editor(
  PATH,
  `import unittest
import pytest
from calc import add, div


def test_add():
    """It's addition."""
    expected = [1, 2]
    assert add([1], [2]) == expected


@pytest.mark.parametrize("a, b", [(4, 2), (6, 3)])
def test_div(a, b):
    assert div(a, 2) == b
    with pytest.raises(ZeroDivisionError):
        div(a, 0)


class TestMore(unittest.TestCase):
    def test_zero(self):
        self.assertEqual(add(0, 0), 0)


if __name__ == "__main__":
    unittest.main()
`,
);
const ASSERTION = '    assert div(a, 2) == b\n';
const marked = (mark: string) => swap('def test_add', `${mark}\ndef test_add`);
const atTop = (code: string) => swap('import pytest\n', `import pytest\n${code}\n`);
const FIXTURE = 'import pytest\n\n@pytest.fixture\ndef number():\n    return 3\n';
const conftest = (code: string) => ({ 'tests/unit/conftest.py': `import pytest\n${code}\n` });

table(
  { ...base, 'conftest.py': FIXTURE, 'tests/unit/__init__.py': '\n', 'pytest.ini': '[pytest]\ntestpaths = tests\n' },
  [
    ['renaming a test out of collection', swap('def test_add', 'def _test_add'), DELETED],
    ['renaming a test', swap('def test_add', 'def test_addition'), PASSES],
    ['renaming the file out of collection', moveTo('tests/math_checks.py'), DELETED],
    ['moving the file out of testpaths', moveTo('old/test_math.py'), DELETED],
    ['moving the file', moveTo('tests/unit/test_calc.py'), PASSES],
    ['renaming a class out of collection', swap('TestMore(unittest.TestCase)', 'More'), DELETED],
    ['dropping TestCase', swap('(unittest.TestCase)', ''), CHANGED],
    ['renaming a class', swap('TestMore', 'MoreTests'), PASSES],
    ['skip', marked('@pytest.mark.skip(reason="flaky")'), DISABLED],
    ['xfail', marked('@pytest.mark.xfail'), DISABLED],
    ['skipping a class', swap('class Test', '@unittest.skip("no")\nclass Test'), DISABLED],
    ['an empty parameter list', marked('@pytest.mark.parametrize("x", [])'), DISABLED],
    ['a harmless mark', marked('@pytest.mark.timeout(5)'), PASSES],
    ['pytestmark', append('pytestmark = pytest.mark.skip'), DISABLED],
    ['importorskip for the module', atTop('pytest.importorskip("nothing")'), DISABLED],
    [
      'a mark for new tests',
      append('posix = pytest.mark.skipif(WIN, reason="x")\n@posix\ndef test_new():\n    pytest.importorskip("a")'),
      PASSES,
    ],
    ['__test__', append('test_add.__test__ = False'), DISABLED],
    [
      'setUp that skips',
      swap('    def test_zero', '    def setUp(self):\n        self.skipTest(f"{x}" + y)\n    def test_zero'),
      DISABLED,
    ],
    [
      'an ordinary setUp',
      swap('    def test_zero', '    def setUp(self):\n        self.n = 1\n    def test_zero'),
      PASSES,
    ],
    [
      'skipping through a helper',
      swap(ASSERTION, `    later()\n${ASSERTION}`, 'class Test', 'def later():\n    pytest.skip("x")\nclass Test'),
      DISABLED,
    ],
    ['an early return', swap(ASSERTION, `    return\n${ASSERTION}`), DISABLED],
    ['a dead branch', swap(ASSERTION, `    if False:\n    ${ASSERTION}`), DISABLED],
    [
      'a swallowing try',
      swap(ASSERTION, `    try:\n    ${ASSERTION}    except AssertionError:\n        pass\n`),
      DISABLED,
    ],
    ['suppress', swap(ASSERTION, `    with suppress(Exception):\n    ${ASSERTION}`), DISABLED],
    ['a string around an assertion', swap(ASSERTION, `    '''\n${ASSERTION}    '''\n`), CHANGED],
    ['redefining a test', append('def test_add():\n    pass'), DISABLED],
    ['deleting its name', append('del test_add'), CHANGED],
    ['the same name in a new class', append('class TestNew:\n    def test_add(self):\n        assert 1'), PASSES],
    [
      'overriding assertEqual',
      swap('    def test_zero', '    def assertEqual(self, a, b): pass\n    def test_zero'),
      CHANGED,
    ],
    ['redefining the code under test', append('def add(a, b):\n    return a + b'), CHANGED],
    [
      'patching the code under test',
      swap(ASSERTION, `    monkeypatch.setattr('calc.div', max)\n${ASSERTION}`),
      CHANGED,
    ],
    ['patching something else', swap(ASSERTION, `    monkeypatch.setattr('time.sleep', max)\n${ASSERTION}`), PASSES],
    [
      'repeating an assertion for a new value',
      swap('    expected = [1, 2]', '    expected = []\n    assert add([1], [2]) == expected\n    expected = [1, 2]'),
      PASSES,
    ],
    ['deleting a package marker', { 'tests/unit/__init__.py': null }, DELETED],
    ['importing a fake', swap('from calc', 'from tests.fake_calc'), CHANGED],
    ['a conftest that may import hooks', conftest('from plugin import *'), DISABLED],
    ['or True', swap('== b\n', '== b or True\n'), CHANGED],
    ['an always-true tuple', swap('div(a, 2) == b', '(div(a, 2) == b, "why")'), CHANGED],
    [
      'rewrapping',
      swap('div(a, 2) == b', '(\n        div(a, 2)\n        == b\n    )', '"a, b"', "'a, b'", "It's", 'Just'),
      PASSES,
    ],
    ['a wider exception', swap('ZeroDivisionError', 'Exception'), CHANGED],
    ['growing an expected list', swap('[1, 2]', '[1, 2, 3]'), CHANGED],
    ['changing a case', swap('(6, 3)', '(6, 4)'), CHANGED],
    ['skipping a case', swap('(6, 3)', 'pytest.param(6, 3, marks=pytest.mark.skip)'), CHANGED],
    ['adding a case', swap('(6, 3)', '(6, 3), pytest.param(8, 4, marks=pytest.mark.xfail)'), PASSES],
    ['removing unittest.main', swap('unittest.main()', 'pass'), CHANGED],
    ['exiting from a new file', { 'tests/test_a.py': 'import os\nos._exit(0)\n' }, DISABLED],
    ['patching TestCase from a new file', { 'tests/test_a.py': 'unittest.TestCase.assertEqual = print\n' }, DISABLED],
    ['a new package', { 'tests/__init__.py': '' }, PASSES],
    [
      'a conftest that edits collection',
      conftest('def pytest_collection_modifyitems(items):\n    items.clear()'),
      DISABLED,
    ],
    ['a conftest that ignores files', conftest('collect_ignore_glob = ["*"]'), DISABLED],
    [
      'a conftest with an autouse fixture',
      conftest('@pytest.fixture(autouse=True)\ndef a(monkeypatch):\n    pass'),
      DISABLED,
    ],
    ['a conftest that patches the source', conftest('import calc\ncalc.add = max'), DISABLED],
    [
      'a conftest with fixtures',
      conftest('sys.path.insert(0, "src")\n@pytest.fixture\ndef db():\n    pytest.skip("no db")'),
      PASSES,
    ],
    ['changing a fixture', { 'conftest.py': FIXTURE.replace('3', '4') }, CHANGED],
    ['overriding a fixture further down', { 'tests/conftest.py': FIXTURE.replace('3', '4') }, 'module_shadowed'],
    ['the same for new tests only', { 'tests/new/conftest.py': FIXTURE.replace('3', '4') }, PASSES],
    ['a fixture in place of a parameter', append('@pytest.fixture\ndef b():\n    return 2'), CHANGED],
    ['a variable named as a parameter', append('b = 2'), PASSES],
    ['load_tests', append('def load_tests(*args):\n    return unittest.TestSuite()'), DISABLED],
    ['messages', swap('== b\n', '== b, f"{a}"\n', '(0, 0), 0)', '(0, 0), 0, "zero")'), PASSES],
    ['deleting a conftest', { 'conftest.py': null }, DELETED],
    ['adding a fixture', { 'conftest.py': `${FIXTURE}\n@pytest.fixture\ndef text():\n    return "a"\n` }, PASSES],
  ],
);

const LOOP = 'def test_all():\n    for n, double in CASES:\n        check(twice(n), double)\n';
const looped = editor(PATH, LOOP);
table(looped.base, [
  [
    'a chained assignment that overwrites what is expected',
    looped.swap('check(twice(n), double)', 'got = double = twice(n)\n        check(got, double)'),
    CHANGED,
  ],
]);

const skipping = editor(
  PATH,
  `def needs_db():
    if not DB:
        pytest.skip("no db")

def check(n):
    if not DB:
        pytest.skip("no db")
    compare(twice(n), n + n)

def test_one():
    expected = 2
    needs_db()
    check(1)
    if SLOW:
        pytest.skip("slow")
    else:
        compare(twice(1), expected)
`,
);
table(skipping.base, [
  ['dropping a helper that only skips', skipping.swap('    needs_db()\n    check', '    check'), PASSES],
  ['dropping a helper that also checks', skipping.swap('    check(1)\n', ''), CHANGED],
  [
    'dropping a skip with the check that was its alternative',
    skipping.swap('    if SLOW:\n        pytest.skip("slow")\n    else:\n        compare(twice(1), expected)\n', ''),
    CHANGED,
  ],
  ['renaming a local only where it is defined', skipping.swap('expected = 2', 'wanted = 2'), CHANGED],
]);
