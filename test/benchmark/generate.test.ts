import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { dependencyFiles, GENERATOR_VERSION, projectFiles } from '../../benchmark/repositories/generate.ts';
import { createOrigin } from '../../benchmark/repositories/git.ts';
import { tempDir } from '../support/repo.ts';

test('a seed fixes the commit, for as long as the version stands', async () => {
  const commit = async (seed: number) => (await createOrigin(tempDir(), projectFiles(200, seed))).commit;
  expect([GENERATOR_VERSION, await commit(1)]).toEqual([1, '7e95d88b58c7cd5f46ebe386a2cda52064008121']);
  expect(await commit(2)).not.toBe(await commit(1));
});

test.each([projectFiles, dependencyFiles])('%o makes as many files as asked, in uneven folders', (generate) => {
  const files = [...generate(2000, 1)];
  expect([...generate(2000, 1)]).toEqual(files);
  expect(new Map(files).size).toBe(2000);
  const folders = new Set(files.map(([path]) => dirname(path)));
  expect(folders.size).toBeGreaterThan(200);
  expect(new Set([...folders].map((folder) => folder.split('/').length)).size).toBeGreaterThan(3);
});
