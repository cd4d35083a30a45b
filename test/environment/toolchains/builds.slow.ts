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
