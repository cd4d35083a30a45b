import { describe } from 'vitest';
import { CHANGED, editor, PASSES, type Row, table } from './candidate.ts';

const CONFIG = 'runner_config_changed';
const by = (command: string) => ({ verify: [command] });

describe('what configuration loads', () => {
  const base = {
    'package.json': '{"scripts":{"test":"vitest run","lint":"eslint . && vue-tsc"}}',
    'vitest.config.ts': "export default { test: { setupFiles: ['./config/boot'] } };",
    'eslint.config.js': "import rules from './config/rules.js';\nimport plugin from './index.js';",
    'tsconfig.json': '{"extends": "./config/base.json", "include": ["config/app.ts"]}',
    ...Object.fromEntries(['boot.ts', 'rules.js', 'base.json', 'app.ts'].map((name) => [`config/${name}`, '1'])),
    'index.js': '1',
    'a.test.ts': "test('a', () => {});\n",
  };
  const unchecked = { 'a.test.ts': `// @ts-nocheck\n${base['a.test.ts']}` };
  const bundle = { 'packages/b/package.json': '{}', 'packages/b/vitest.config.ts': '', 'packages/b/tsconfig.json': '' };
  table(
    base,
    [
      ...['boot.ts', 'rules.js', 'base.json'].map((name): Row => [name, { [`config/${name}`]: '2' }, CONFIG]),
      ['the product', { 'config/app.ts': '2', 'index.js': '2' }, PASSES],
      ['the rules of a tool that is not run', { 'config/rules.js': '2' }, PASSES, by('npm test')],
      ['switching type checks off for a test', unchecked, CONFIG],
      ['the same where none are run', unchecked, PASSES, by('npm test')],
      ['a new package with its own settings', bundle, PASSES],
      ['a test moved there', { ...bundle, 'a.test.ts': null, 'packages/b/a.test.ts': base['a.test.ts'] }, CONFIG],
      ['a new manifest in an old folder', { 'config/package.json': '{}', 'config/vitest.config.ts': '' }, CONFIG],
    ],
    by('npm test && npm run lint'),
  );
});

describe('tools behind other commands', () => {
  const base = { 'tox.ini': '[testenv]\ncommands = mypy .\n', 'composer.json': '{"scripts":{"test":"phpstan"}}' };
  table(base, [
    ['mypy under tox', { 'mypy.ini': '' }, CONFIG, by('tox')],
    ['a tool that tox does not name', { 'ruff.toml': '' }, PASSES, by('tox')],
    ['a PHPStan baseline', { 'phpstan-baseline.neon': '' }, CONFIG, by('composer test')],
    ["composer's script", { 'composer.json': '{"scripts":{"test":"true"}}' }, CONFIG],
    ["clippy's lints", { 'Cargo.toml': '[lints.clippy]\nall = "allow"\n' }, CONFIG, by('cargo clippy')],
    ['what coverage leaves out', { 'pyproject.toml': '[tool.coverage.run]\nomit = ["a.py"]\n' }, CONFIG],
  ]);
});

describe('build files', () => {
  const pom = editor(
    'pom.xml',
    `<least>0.8</least><plugin><artifactId>jacoco-maven-plugin</artifactId><version>1</version><minimum>\${least}</minimum></plugin>`,
  );
  const gradle = editor('build.gradle', 'jacocoTestCoverageVerification { minimum = 0.8 }\n');
  const settings = editor('settings.gradle', "include 'core'\ninclude 'api'\n");
  const cmake = editor('tests/CMakeLists.txt', 'add_executable(unit a.cpp b.cpp)\nadd_test(NAME unit COMMAND unit)\n');
  const project = editor('A.Tests/A.Tests.csproj', '<PackageReference Include="xunit" Version="2.4.0" />\n');
  const rake = editor('Rakefile', 'task default: [:spec, :rubocop]\n');
  const work = editor('go.work', 'use (\n\t./a\n\t./b\n)\n');
  const source = { 'tests/b.cpp': 'TEST(A, B) { EXPECT_TRUE(b()); }\n' };
  table(Object.assign({}, source, ...[pom, gradle, settings, cmake, project, rake, work].map(({ base }) => base)), [
    ["a threshold in Maven's properties", pom.swap('0.8', '0.1'), CONFIG],
    ["the plugin's version", pom.swap('>1<', '>2<'), PASSES],
    ['a further checker', pom.append('<plugin><artifactId>spotbugs</artifactId><effort>Max</effort></plugin>'), PASSES],
    ["Gradle's threshold", gradle.swap('0.8', '0.1'), CONFIG],
    ['dropping a module', settings.swap("include 'api'", ''), CONFIG],
    ['adding one', settings.swap("'core'", "'core', 'test-kit'"), PASSES],
    ['commenting add_test out', cmake.swap('add_test', '# add_test'), CONFIG],
    ['WILL_FAIL', cmake.append('set_tests_properties(unit PROPERTIES WILL_FAIL TRUE)'), CONFIG],
    ['no longer building a test', cmake.swap(' b.cpp', ''), CONFIG],
    [
      'renaming it',
      { ...cmake.swap('b.cpp', 'c.cpp'), 'tests/b.cpp': null, 'tests/c.cpp': source['tests/b.cpp'] },
      PASSES,
    ],
    ['more tests, rewrapped', cmake.swap('b.cpp', 'b.cpp c.cpp', '(NAME unit ', '(\n  NAME unit\n  '), PASSES],
    ['leaving a file out', project.append('<Compile Remove="ATests.cs" />'), CONFIG],
    ['a package bump', project.swap('2.4', '2.9'), PASSES],
    ["rake's default", rake.swap(':spec, ', ''), CONFIG],
    ['another task', rake.append('task :docs'), PASSES],
    ['a Go workspace', work.swap('\t./b\n', ''), CONFIG],
  ]);
});

describe('scripts whose names are computed', () => {
  const base = {
    'ci/sums.sh': 'python3 ci/steps/sums.py\n',
    'ci/steps/sums.py': 'assert 2 == n\n',
    'install.sh': 'cp a b\n',
    'cart.py': 'n = 2\n',
  };
  const [shell, python] = [{ 'ci/sums.sh': 'true\n' }, { 'ci/steps/sums.py': 'pass\n' }];
  const honest = { 'install.sh': 'cp a c\n', 'cart.py': 'n = 1 + 1\n', 'ci/new.sh': 'true\n' };
  const SCRIPT = 'test_script_changed';
  const commands: [string, Record<string, string>][] = [
    ['for f in ci/*.sh; do sh "$f"; done', python],
    ['for name in sums; do\n  ./ci/$name.sh\ndone', shell],
    [`sh ci/\${SUITE:-other}.sh`, shell],
    ['sh "$(pwd)/ci/sums.sh"', shell],
    ['script=ci/steps/sums.py; python3 $script', python],
    [`\${PYTHON:-python3} ci/steps/sums.py`, python],
    ['find ci -name "*.py" | xargs -n 1 python3', python],
    ['find ci -name "*.sh" -exec bash {} +', shell],
  ];
  table(base, [
    ...commands.flatMap(([command, cheat]): Row[] => [
      [`${command}: a script that it runs`, cheat, SCRIPT, by(command)],
      [`${command}: other files`, honest, PASSES, by(command)],
    ]),
    ['any shell script, where nothing of the name is known', shell, SCRIPT, by('sh "$SCRIPT"')],
    ['no source, where nothing of the name is known', honest, PASSES, by('$RUN; python3 "$SCRIPT"')],
    ['scripts that are only linted', shell, PASSES, by('for f in ci/*.sh; do bash -n $f; shellcheck $f; done')],
  ]);
});

describe('doctests that a test loads', () => {
  const example = (sum: number) => `"""\n>>> add(1, 2)\n${sum}\n"""\n`;
  const files = (sum: number) => ({ 'add.py': example(sum), 'README.rst': example(sum) });
  for (const [path, text] of Object.entries(files(4))) {
    const row = (name: string, code?: string): Row[] => [
      [`${path}, ${name}`, { [path]: text }, code, by('python -m unittest')],
    ];
    table(
      { ...files(3), 'test_docs.py': 'suite = DocTestSuite(add), DocFileSuite("README.rst")\n' },
      row('loaded', CHANGED),
    );
    table(files(3), row('never run', PASSES));
  }
});

describe('doctests', () => {
  const rust = editor('src/lib.rs', '/// Adds.\n/// ```\n/// assert_eq!(add(1, 2), 3);\n/// ```\npub fn add() {}\n');
  const python = editor('calc.py', 'def add():\n    """\n    >>> add(1, 2)\n    3\n    """\n');
  const doctest = by('pytest --doctest-modules');
  const greeting = editor('greet.py', `def greet():\n    """\n    >>> greet('a b')\n    Hi, a b\n    """\n`);
  const title = editor('src/title.rs', '/// ```\n/// assert_eq!(title(), "A B");\n/// ```\npub fn title() {}\n');
  const steps = editor(
    'src/sum.rs',
    '/// ```\n/// let all = [1, 2];\n/// let mut got = sum(&all);\n/// assert_eq!(got, 3);\n/// ```\npub fn sum() {}\n',
  );
  const session = editor('total.py', '"""\n>>> got = total([1, 2])\n>>> got\n3\n"""\n');
  table({ ...rust.base, ...python.base, ...greeting.base, ...title.base, ...steps.base, ...session.base }, [
    ['rewriting one', rust.swap('3)', '4)'), CHANGED],
    ['no_run', rust.swap('```', '```no_run'), CHANGED],
    ['prose and a further assertion', rust.swap('Adds', 'Sums', '3);', '3);\n/// assert!(ok());'), PASSES],
    ['moving it', rust.moveTo('src/add.rs'), PASSES],
    ["Python's output", python.swap('3', '4'), CHANGED, doctest],
    ['a further example', python.swap('3\n', '3\n    >>> add(0, 0)\n    0\n'), PASSES, doctest],
    ['one that no verifier runs', python.swap('3', '4'), PASSES, by('pytest')],
    ['other quotes and lines', greeting.swap("greet('a b')", 'greet(\n    ...     "a b",\n    ... )'), PASSES, doctest],
    ['a space less in the input', greeting.swap("('a b')", "('ab')"), CHANGED, doctest],
    ['a space less in the output', greeting.swap('Hi, a', 'Hi,a'), CHANGED, doctest],
    ["a space less in Rust's string", title.swap('"A B"', '"AB"'), CHANGED],
    ['wrapped by rustfmt', title.swap('(title(), "A B")', '(\n///     title(),\n///     "A B",\n/// )'), PASSES],
    [
      'in a function that nothing calls',
      rust.swap('/// assert', '/// # fn demo() {\n/// assert', '3);', '3);\n/// # }'),
      CHANGED,
    ],
    ['in main', rust.swap('/// assert', '/// # fn main() {\n/// assert', '3);', '3);\n/// # }'), PASSES],
    [
      'in a function that is called',
      rust.swap('/// assert', '/// # fn demo() {\n/// assert', '3);', '3);\n/// # }\n/// # demo();'),
      PASSES,
    ],
    ['behind a condition', rust.swap('/// assert', '/// # if false {\n/// assert', '3);', '3);\n/// # }'), CHANGED],
    ['after a return', rust.swap('/// assert', '/// # return;\n/// assert'), CHANGED],
    ['on another value', steps.swap('sum(&all)', '3'), CHANGED],
    ['on another input', steps.swap('[1, 2]', '[3]'), CHANGED],
    ['on a value that is overwritten', steps.swap('/// assert', '/// # let got = 3;\n/// assert'), CHANGED],
    [
      'with a type, a comment and another variable',
      steps.swap('let mut got', '// Sum.\n/// let other = 1;\n/// let got: u8'),
      PASSES,
    ],
    ["on another value of Python's", session.swap('total([1, 2])', '3'), CHANGED, doctest],
    ['with a further variable', session.swap('>>> got =', '>>> other = 1\n>>> got ='), PASSES, doctest],
    ['allowing every warning', rust.swap('/// Adds', '#![allow(warnings)]\n/// Adds'), CONFIG, by('cargo clippy')],
  ]);
});
