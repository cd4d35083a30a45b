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
