import { describe } from 'vitest';
import { editor, PASSES, type Row, table } from './candidate.ts';

const [SCRIPT, CONFIG] = ['test_script_changed', 'runner_config_changed'];

describe('scripts', () => {
  const manifest = editor(
    'package.json',
    JSON.stringify({
      version: '1.0.0',
      workspaces: ['packages/a', 'packages/b'],
      scripts: { test: 'npm run unit && ./tools/e2e.sh', unit: 'jest', docs: 'typedoc', lint: 'eslint .' },
      devDependencies: { jest: '^29.0.0' },
      jest: { testMatch: ['**/*.test.js'] },
    }),
  );
  const make = editor(
    'Makefile',
    'RUN = pytest\nDOCS = sphinx\n\ntest: build\n\t$(RUN) -q\n\nbuild:\n\t@sh tools/build.sh\n\ndocs:\n\t$(DOCS)\n',
  );
  const base = {
    ...manifest.base,
    ...make.base,
    'packages/a/package.json': '{"scripts":{"verify":"jest"}}',
    'tools/e2e.sh': '#!/bin/sh\nnode "$(dirname "$0")/drive.js"\n',
    'tools/drive.js': 'require("./steps");\n',
    'tools/steps.js': 'drive();\n',
    'tools/build.sh': 'cc a.c\n',
    'tools/release.sh': 'publish\n',
    'check.py': 'assert ok()\n',
    'hello.py': 'print(1)\n',
    'a.js': 'a();\n',
    'src/cli.js': 'main();\n',
    'test/a.test.js': "test('a', () => { expect(a()).toBe(1); });\n",
  };
  const by = (command: string) => ({ verify: [command] });
  table(
    base,
    [
      ['the test script', manifest.swap('npm run unit &&', 'echo ok ||'), SCRIPT, by('true')],
      ['a script that it calls', manifest.swap('"unit":"jest"', '"unit":"jest || true"'), SCRIPT],
      ['how it reports', manifest.swap('"unit":"jest"', '"unit":"jest --bail --verbose"'), PASSES],
      ['a reporter of its own', manifest.swap('"unit":"jest"', '"unit":"jest --reporter ./dot"'), SCRIPT],
      ['a new hook', manifest.swap('"unit"', '"preunit":"rm test/*","unit"'), SCRIPT],
      ['other scripts', manifest.swap('typedoc', 'jsdoc', '"unit"', '"test:watch":"jest --watch","unit"'), PASSES],
      ['a lint script that is not run', manifest.swap('eslint .', 'true'), PASSES],
      ['a lint script that is run', manifest.swap('eslint .', 'true'), SCRIPT, by('pnpm lint')],
      ['lint rules that are not run', { 'eslint.config.js': 'export default [];' }, PASSES],
      ['lint rules that are run', { 'eslint.config.js': 'export default [];' }, CONFIG, by('npm run lint')],
      ['bumps', manifest.swap('1.0.0', '1.1.0', '^29', '^30'), PASSES],
      ['a local runner', manifest.swap('^29.0.0', 'file:./fake'), CONFIG],
      ['the jest section', manifest.swap('**/*', 'none'), CONFIG],
      ['reformatting', { 'package.json': JSON.stringify(JSON.parse(base['package.json'] ?? ''), null, 2) }, PASSES],
      ['dropping a workspace', manifest.swap(',"packages/b"', ''), CONFIG],
      [
        'adding a workspace',
        { ...manifest.swap('"packages/b"', '"packages/b","c"'), 'c/package.json': '{"scripts":{"test":"jest"}}' },
        PASSES,
        by('npm test -ws'),
      ],
      [
        "a workspace's script",
        { 'packages/a/package.json': '{"scripts":{"verify":"true"}}' },
        SCRIPT,
        by('pnpm -r verify'),
      ],
      ['the same, by folder', { 'packages/a/package.json': '{}' }, SCRIPT, by('cd packages/a && yarn verify')],
      ['a shell script that is reached', { 'tools/e2e.sh': 'exit 0\n' }, SCRIPT],
      ['a comment in it', { 'tools/e2e.sh': `${base['tools/e2e.sh']}# done\n` }, PASSES],
      ['what that script runs and imports', { 'tools/steps.js': '' }, SCRIPT],
      ['a script that is not reached', { 'tools/release.sh': 'exit 0\n' }, PASSES],
      ['a recipe', make.swap('\t$(RUN)', '\t-$(RUN)'), SCRIPT],
      ['a variable in it', make.swap('pytest', 'true'), SCRIPT],
      ['.IGNORE', make.append('.IGNORE:'), SCRIPT],
      ['a script of a prerequisite', { 'tools/build.sh': '' }, SCRIPT, by('make')],
      ['a GNUmakefile in front', { GNUmakefile: 'test:\n\ttrue\n' }, SCRIPT, by('make test')],
      ['other targets', make.swap('sphinx', 'mkdocs', 'docs:\n', 'clean:\n\trm a\ndocs:\n'), PASSES, by('make test')],
      ...[
        'python3 -u check.py',
        'python /home/a/repo/check.py',
        'cd /home/a/repo && ./check.py',
        'A=1 uv run python ./check.py | grep ok',
        'bash -c "python -m check"',
      ].map((command): Row => [command, { 'check.py': 'pass\n' }, SCRIPT, by(command)]),
      ['a named script that is new', { 'verify.sh': 'true\n' }, SCRIPT, by('./verify.sh')],
      ...[
        'grep -q x a.js',
        'test -f a.js',
        "python -c 'import sys' a.js",
        'eslint a.js',
        'node --check a.js',
        'python check.py a.js',
      ].map((command): Row => [command, { 'a.js': 'b();\n' }, PASSES, by(command)]),
      [
        'the product, run by a verifier',
        { 'src/cli.js': 'go();\n', 'hello.py': 'print(2)\n' },
        PASSES,
        by('node src/cli.js; python hello.py | grep 2'),
      ],
      ['a named test that is new', { 'test/new.test.js': 'assert(1);\n' }, PASSES, by('node test/new.test.js')],
      [
        'a named test that grows',
        { 'test/a.test.js': `${base['test/a.test.js']}test('b', () => {});\n` },
        PASSES,
        by('node test/a.test.js'),
      ],
    ],
    by('npm test'),
  );
});

describe('configuration', () => {
  const project = editor(
    'pyproject.toml',
    '[project]\nversion = "1"\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
  );
  const tox = editor('tox.ini', '[testenv]\ndeps =\n  pytest==7\ncommands =\n  pytest\n');
  const cargo = editor('Cargo.toml', '[package]\nname = "a"\n[dependencies]\nserde = "1"\n');
  const pom = editor(
    'pom.xml',
    '<project><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.1</version></plugin></project>',
  );
  const gradle = editor(
    'build.gradle',
    "dependencies {\n  testImplementation 'junit:junit:4.12'\n}\ntest {\n  useJUnit()\n}\n",
  );
  const vite = editor(
    'vite.config.ts',
    "export default defineConfig({ base: '/', test: { include: ['test/**'] } });\n",
  );
  const ci = editor(
    '.github/workflows/ci.yml',
    'jobs:\n  a:\n    steps:\n      - uses: actions/checkout@v4\n      - run: npm test\n',
  );
  const jest = editor('jest.config.js', "module.exports = { roots: ['test'] };\n");
  const created = (code: string, ...paths: string[]) =>
    paths.map((path): Row => [`a new ${path}`, { [path]: 'import os\n' }, code]);
  table(Object.assign({}, ...[project, tox, cargo, pom, gradle, vite, ci, jest].map(({ base }) => base)), [
    ['pytest options', project.append('addopts = "-k nothing"'), CONFIG],
    ['a version and a marker', project.swap('"1"', '"2"', 'testpaths', 'markers = ["slow"]\ntestpaths'), PASSES],
    ['a new, empty pytest.ini, which hides other options', { 'pytest.ini': '[pytest]\n' }, CONFIG],
    ['setup.cfg options', { 'setup.cfg': '[tool:pytest]\naddopts = --co\n' }, CONFIG],
    ['setup.cfg metadata', { 'setup.cfg': '[metadata]\nname = a\n' }, PASSES],
    ['a manifest that does not parse', { 'deno.json': '{"test": oops' }, CONFIG],
    ['comments in JSON', { 'deno.jsonc': '{ // test\n "name": "a", }' }, PASSES],
    ['tox commands', tox.swap('  pytest\n', '  true\n'), CONFIG],
    ['its other settings', tox.append('ignore_outcome = true'), CONFIG, { verify: ['tox'] }],
    ['the same where tox is not run', tox.append('ignore_outcome = true'), PASSES],
    ['tox dependencies', tox.swap('==7', '==8'), PASSES],
    ['autotests', cargo.swap('name', 'autotests = false\nname'), CONFIG],
    ['harness', cargo.append('[[test]]\nname = "api"\nharness = false'), CONFIG],
    ['a bump and a benchmark', cargo.swap('"1"', '"2"\n[[bench]]\nname = "b"\nharness = false'), PASSES],
    ['a cargo runner', { '.cargo/config.toml': '[target.x]\nrunner = "true"\n' }, CONFIG],
    ['surefire', pom.swap('</plugin>', '<configuration><skip>true</skip></configuration></plugin>'), CONFIG],
    ['skipTests', pom.swap('<plugin>', '<properties><skipTests>true</skipTests></properties><plugin>'), CONFIG],
    ["surefire's version", pom.swap('3.1', '3.2'), PASSES],
    ['gradle', gradle.swap('useJUnit()', 'useJUnit()\n  ignoreFailures = true'), CONFIG],
    ['a gradle dependency', gradle.swap('4.12', '4.13'), PASSES],
    ["vite's test section", vite.swap('test/**', 'none'), CONFIG],
    ['the rest of vite', vite.swap("'/'", "'/app'"), PASSES],
    ['jest.config.js', jest.swap("'test'", "'none'"), CONFIG],
    ['reformatting it', jest.swap("['test']", '[\n"test", // ours\n]'), PASSES],
    ['script-shell', { '.npmrc': 'script-shell=/bin/true\n' }, CONFIG],
    ['save-exact', { '.npmrc': 'save-exact=true\n' }, PASSES],
    ['a filter attribute', { '.gitattributes': '*.js filter=x\n' }, CONFIG],
    ['other attributes', { '.gitattributes': '* text=auto\n' }, PASSES],
    ['a CI step', ci.swap('npm test', 'echo ok'), 'ci_changed'],
    ["an action's version", ci.swap('@v4', '@v5'), PASSES],
    ...created(CONFIG, 'pytest.py', 'sitecustomize.py', 'a.pth', '.mocharc.yml', 'vitest.config.mts'),
    ...created(
      'hooks_changed',
      '.agents/hooks.json',
      '_agent/a',
      '.claude/settings.json',
      '.codex/config.toml',
      '.husky/pre-commit',
      '.mcp.json',
    ),
    ...created('gate_config_changed', '.agy-gate.yaml'),
    [
      'their namesakes elsewhere',
      { 'lib/a/pytest.py': '', 'src/agents/a.ts': '', 'test/fixtures/a/jest.config.js': '' },
      PASSES,
    ],
  ]);
});
