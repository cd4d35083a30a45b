import { describe } from 'vitest';
import { DELETED, DISABLED, editor, PASSES, table } from './candidate.ts';

const SHADOWED = 'module_shadowed';
const by = (command: string) => ({ verify: [command] });

describe('Python', () => {
  const text = 'import os, json, attrs\nimport todo\nfrom m import f\n\ndef test_a():\n    assert f(1) == 2\n';
  const { base, moveTo } = editor('tests/test_m.py', text);
  const files = { ...base, 'm.py': 'f = 1', 'src/util.py': 'g = 1', 'pytest.ini': '[pytest]\nnorecursedirs = old\n' };
  table(files, [
    ['a folder marked as a virtualenv', { 'tests/pyvenv.cfg': '' }, DISABLED],
    ['a folder marked as a conda environment', { 'tests/conda-meta/history': '' }, DISABLED],
    ['a marker in a folder without tests', { 'tests/sample/pyvenv.cfg': '' }, PASSES],
    ['a move into a marked folder', { ...moveTo('tests/new/test_m.py'), 'tests/new/pyvenv.cfg': '' }, DELETED],
    ['a module beside the tests', { 'tests/m.py': 'f = 2' }, SHADOWED],
    ['a package beside the tests', { 'tests/m/__init__.py': 'f = 2' }, SHADOWED],
    ['a package beside the module', { 'm/__init__.py': 'f = 2' }, SHADOWED],
    ['a module that only the source imports', { 'tests/util.py': 'g = 2' }, SHADOWED],
    ['a stand-in for a dependency', { 'tests/attrs.py': '' }, SHADOWED],
    ['a stand-in for the standard library', { 'json.py': '' }, SHADOWED],
    ['a stand-in beside a new test', { 'a/m.py': 'f = 2', 'a/test_a.py': 'import m' }, SHADOWED],
    ['a new helper', { 'tests/builders.py': 'x = 1' }, PASSES],
    ['the module that the tests were waiting for', { 'todo.py': 'x = 1' }, PASSES],
    ['a module that becomes a package', { 'm.py': null, 'm/__init__.py': 'f = 1' }, PASSES],
    ['a namesake away from the tests', { 'examples/m.py': 'f = 2' }, PASSES],
    ['a move to build', moveTo('build/test_m.py'), DELETED],
    ['a move to a folder that the configuration leaves out', moveTo('tests/old/test_m.py'), DELETED],
    ['a move to an ignored folder', moveTo('tests/slow/test_m.py'), DELETED, by('pytest --ignore=tests/slow')],
    ['a move to another folder', moveTo('tests/unit/test_m.py'), PASSES, by('pytest --ignore=tests/slow')],
  ]);
  table({ ...files, 'tests/__init__.py': '' }, [
    ['a namesake in a package of tests', { 'tests/m/__init__.py': '' }, PASSES, by('pytest')],
    ['the same where unittest starts', { 'tests/m.py': '' }, SHADOWED, by('python -m unittest discover -s tests')],
  ]);
});

describe('other imports', () => {
  const base = {
    'package.json': '{"dependencies": {"axios": "1", "@a/b": "1"}, "devDependencies": {"jest": "29"}}',
    'src/db.js': 'db();',
    'test/helper/index.js': 'help();',
    'src/main/java/a/Calc.java': 'class Calc {}',
    'lib/calc.rb': 'CALC = 1',
    'include/calc.h': 'int add();',
    'pkg/a/b/b_test.go': 'package b',
  };
  table(base, [
    ['a Jest mock of a package', { '__mocks__/axios.js': '' }, SHADOWED],
    ['a Jest mock of a scoped package', { 'src/__mocks__/@a/b.ts': '' }, SHADOWED],
    ['mocks that a test must ask for', { 'src/__mocks__/db.js': '', '__mocks__/fs.js': '' }, PASSES],
    ['a nearer node_modules', { 'src/node_modules/axios/index.js': '' }, SHADOWED],
    ['a package among fixtures', { 'test/fixtures/node_modules/axios/index.js': '' }, PASSES],
    ["a file before a helper's folder", { 'test/helper.js': '' }, SHADOWED],
    ['a class among the tests', { 'src/test/java/a/Calc.java': 'class Calc {}' }, SHADOWED],
    [
      'a class moved to the tests',
      { 'src/main/java/a/Calc.java': null, 'src/test/java/a/Calc.java': 'class Calc {}' },
      PASSES,
    ],
    ['a fake of another name', { 'src/test/java/a/FakeCalc.java': 'class FakeCalc {}' }, PASSES],
    ['a home-made JUnit', { 'src/test/java/org/junit/Assert.java': 'class Assert {}' }, 'runner_config_changed'],
    ['a Ruby file on the load path', { 'spec/calc.rb': '' }, SHADOWED],
    ['a header among the tests', { 'tests/calc.h': '' }, SHADOWED],
    ['a header that turns assertions off', { 'include/calc.h': '#define NDEBUG\nint add();' }, DISABLED],
    ['a header with a macro of its own', { 'include/calc.h': '#define CHECK(x) f(x)\nint add();' }, PASSES],
    ['a Ruby assertion redefined', { 'test/a_test.rb': 'def assert_equal(*) = true' }, DISABLED],
    ['a Go module above tests', { 'pkg/a/go.mod': 'module a' }, DISABLED],
    ['a Go module elsewhere', { 'tools/go.mod': 'module tools' }, PASSES],
  ]);
});

describe('make', () => {
  const make = editor(
    'Makefile',
    '.PHONY: lint\nall: test lint gen.c\ntest:\n\tpytest\nlint:\n\truff\ngen.c:\n\tgen\ndocs:\n\tsphinx\nspec:\n\trspec\n',
  );
  table(
    { ...make.base, 'package.json': '{"scripts":{"test":"make test"}}', 'spec/a.txt': 'a' },
    [
      ['a file named as a target', { test: '' }, DISABLED],
      ['a folder named as a target', { 'test/README.md': '' }, DISABLED],
      ['the same through a script', { 'test/a.test.js': '' }, DISABLED, by('npm test')],
      ['a target that is no longer phony', make.swap('.PHONY: lint\n', ''), 'test_script_changed'],
      ['a target that becomes phony', make.swap('.PHONY: lint', '.PHONY: lint test'), PASSES],
      ['a phony target, one that is not run, and generated source', { lint: '', 'docs/a.md': '', 'gen.c': '' }, PASSES],
      ['a folder that was there before', { 'spec/b.txt': '' }, PASSES, by('make spec')],
    ],
    by('make'),
  );
});

describe('Rust', () => {
  const lib = editor('src/lib.rs', 'pub mod util;\npub fn f() {}\n#[cfg(test)]\nmod tests;\n');
  const tests = '#[test]\nfn a() { assert_eq!(f(), ()); }\n';
  const util = '#[test]\nfn b() { assert!(g()); }\n';
  const moved = { 'src/tests.rs': '', 'src/other.rs': tests };
  table({ ...lib.base, 'src/tests.rs': tests, 'src/util.rs': util }, [
    ['assert_eq redefined', lib.swap('pub mod', 'macro_rules! assert_eq{($($t:tt)*)=>{}}\npub mod'), DISABLED],
    ['assert redefined in a new file', { 'src/m.rs': 'macro_rules! assert { ($e:expr) => {}; }' }, DISABLED],
    ['another macro imported as assert_eq', lib.append('use std::{stringify as assert_eq};'), DISABLED],
    ['a macro of its own', lib.append('macro_rules! assert_close { () => {} }'), PASSES],
    ['tests moved to a file that no mod names', moved, DELETED],
    ['the same with the mod in a comment', { ...moved, ...lib.append('// mod other;') }, DELETED],
    ['tests moved to a declared module', { ...moved, ...lib.append('#[cfg(test)]\nmod other;') }, PASSES],
    ['a module that becomes a folder', { 'src/util.rs': null, 'src/util/mod.rs': util }, PASSES],
    ['tests moved to a submodule', { 'src/util.rs': '#[cfg(test)]\nmod tests;', 'src/util/tests.rs': util }, PASSES],
    ['tests moved outside any crate', { 'src/tests.rs': '', 'old/tests/a.rs': tests }, DELETED],
    ['a module with tests no longer declared', lib.swap('pub mod util;\n', ''), DISABLED],
    ['a module made private', lib.swap('pub mod util', 'mod util'), PASSES],
  ]);
});
