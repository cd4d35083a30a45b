import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, writes } from '../../support/job.ts';

const main = (exit: string) => ({ 'main.c': `int main(void) { return ${exit}; }\n` });

test.each([
  [
    'CMake',
    {
      'CMakeLists.txt':
        'cmake_minimum_required(VERSION 3.20)\nproject(a C)\nenable_testing()\nadd_executable(a main.c)\nadd_test(NAME a COMMAND a)\n',
    },
  ],
  ['make', { Makefile: 'main: main.c\ncheck: main\n\t./main\n' }],
])('%s: what init proposes rejects a broken edit and passes its repair', async (_, files) => {
  const { json } = project([writes(main('1')), writes(main('1 - 1'))], { ...files, ...main('0') });
  await json('init');
  expect((await json('run', 'Change main')).attempts).toMatchObject([{ exit: 14 }, { exit: 0 }]);
});

test('CMake: a broken edit does not pass where CTest finds no test', async () => {
  const { json } = project([writes(main('1'))], {
    ...main('0'),
    'CMakeLists.txt':
      'cmake_minimum_required(VERSION 3.20)\nproject(a C)\nadd_executable(a main.c)\nadd_test(NAME a COMMAND a)\n',
  });
  await json('init');
  expect(await json('run', 'Change main', '--repairs', '0')).toMatchObject({
    exit: 14,
    reasons: [{ code: 'no_tests' }],
  });
});

test('Gradle: the setup that init proposes runs once, although each verifier rewrites its files', async () => {
  const source = (body: string) => ({ 'src/main/java/A.java': `class A { ${body} }\n` });
  const { json } = project([writes(source('int a;'))], {
    ...source(''),
    'build.gradle': "plugins { id 'java' }\n",
    '.gitignore': '.gradle\nbuild\n',
  });
  await json('init');
  const { exit, job } = await json('run', 'Add a field', '--verify', 'gradle --no-daemon --offline classes');
  expect(exit).toBe(0);
  expect((await json('logs', job)).log.match(/setup[a-z ]*: gradle/g)).toHaveLength(1);
});

const pom = (name: string, rest: string) =>
  `<project><modelVersion>4.0.0</modelVersion><groupId>g</groupId><artifactId>${name}</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>${rest}</project>`;
const needing = (...ids: string[]) =>
  `<dependencies>${ids.map((id) => id.replace(/(.*):(.*):(.*)/, '<dependency><groupId>$1</groupId><artifactId>$2</artifactId><version>$3</version></dependency>')).join('')}</dependencies>`;
const library = (value: string) => ({
  'lib/src/main/java/Lib.java': `public class Lib { static int n = ${value}; }\n`,
});
const MODULES = {
  'pom.xml': pom('all', '<packaging>pom</packaging><modules><module>lib</module><module>app</module></modules>'),
  'lib/pom.xml': pom('lib', ''),
  'app/pom.xml': pom('app', needing('g:lib:1', 'junit:junit:4.13.2')),
  'app/src/test/java/AppTest.java':
    'public class AppTest { @org.junit.Test public void one() { org.junit.Assert.assertEquals(1, Lib.n); } }\n',
  '.gitignore': 'target\n',
};

test('Maven: modules that do not compile on the base can be mended', async () => {
  const { json } = project([writes(library('2')), writes(library('1'))], { ...MODULES, ...library('"1"') });
  await json('init');
  expect(await json('run', 'Mend the build')).toMatchObject({
    attempts: [{ exit: 14 }, { exit: 0 }],
    tests: { ran: 1 },
  });
});

test('Maven: source that stops calling the lambda of a test is held', async () => {
  const visiting = (body: string) => ({
    'lib/src/main/java/Lib.java': `public class Lib { static void visit(java.util.function.IntConsumer see) { ${body} } }\n`,
  });
  const tests = {
    'app/src/test/java/AppTest.java':
      'public class AppTest { @org.junit.Test public void one() { Lib.visit(n -> org.junit.Assert.assertEquals(1, n)); } }\n',
  };
  const { json } = project([writes(visiting(''))], { ...MODULES, ...tests, ...visiting('see.accept(1);') });
  await json('init');
  expect(await json('run', 'Tidy')).toMatchObject({ exit: 15, reasons: [{ code: 'test_disabled' }] });
});

test('Maven: a repair of the source is set up again, after a change of the manifest did not compile', async () => {
  const manifest = { 'lib/pom.xml': pom('lib', '<name>Library</name>') };
  const turns = ['"1"', '2 - 1'].map((value) => writes({ ...manifest, ...library(value) }));
  const { json } = project(turns, { ...MODULES, ...library('1') });
  await json('init');
  expect((await json('run', 'Name the library')).attempts).toMatchObject([{ exit: 14 }, { exit: 0 }]);
});

test('Maven: the jar that its wrapper downloads is there for the verifiers', async () => {
  const jar = '.mvn/wrapper/maven-wrapper.jar';
  const { json, repo } = project([writes(library('2 - 1'))], {
    ...MODULES,
    ...library('1'),
    '.mvn/wrapper/maven-wrapper.properties': '',
    mvnw: `#!/bin/sh\ncase "$*" in *--offline*) test -e ${jar} ;; *) touch ${jar} ;; esac && exec mvn "$@"\n`,
  });
  chmodSync(join(repo.root, 'mvnw'), 0o755);
  await json('init');
  expect(await json('run', 'Compute n')).toMatchObject({ exit: 0, tests: { ran: 1 } });
});
