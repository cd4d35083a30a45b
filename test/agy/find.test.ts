import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { findAgy, listModels, readQuota } from '../../src/agy/index.ts';
import { SIMULATOR, simulate } from '../support/agy.ts';
import { tempDir } from '../support/repo.ts';

const failure = (exit: number, code: string) => ({ exit, reasons: [{ code }] });

test.each([
  ['9.0.1-beta', '9.0.1'],
  ['nightly', 'unknown'],
])('version %s is tolerated', async (printed, version) => {
  simulate({ version: printed }).use();
  expect(await findAgy()).toEqual({ bin: SIMULATOR, version });
});

test('a missing or too old agy is a missing prerequisite', async () => {
  simulate({ version: '1.1.9' }).use();
  await expect(findAgy()).rejects.toMatchObject(failure(2, 'agy_too_old'));
  vi.stubEnv('AGY_BIN', tempDir());
  await expect(findAgy()).rejects.toThrow('AGY_BIN names');
  vi.stubEnv('AGY_BIN', '');
  vi.stubEnv('PATH', tempDir());
  await expect(findAgy()).rejects.toMatchObject(failure(2, 'agy_missing'));
});

test('the agy on PATH is asked its version once, until it or the cache changes', async () => {
  simulate().use();
  const folder = tempDir();
  const install = (version: string) =>
    writeFileSync(join(folder, 'agy'), `#!/bin/sh\nprintf x >>"$0.asked"; echo ${version}\n`, { mode: 0o755 });
  const version = async () => (await findAgy({ cacheFolder: folder })).version;
  vi.stubEnv('AGY_BIN', '');
  vi.stubEnv('PATH', `${folder}:${process.env.PATH}`);
  install('1.5.1');
  expect([await version(), await version()]).toEqual(['1.5.1', '1.5.1']);
  install('1.5.2');
  expect(await version()).toBe('1.5.2');
  writeFileSync(join(folder, 'agy-version.json'), '{');
  expect(await version()).toBe('1.5.2');
  expect(readFileSync(join(folder, 'agy.asked'), 'utf8')).toBe('xxx');
});

test('models and quota are read, or their absence explained', async () => {
  const { script } = simulate({ models: ['gemini-3.8-flash-high'], quota: { 'gemini-5h': 0.25 } }).use();
  const agy = await findAgy();
  expect(await listModels(agy)).toEqual([{ slug: 'gemini-3.8-flash-high', label: 'Gemini 3.8 Flash (High)' }]);
  expect((await readQuota(agy))[0]?.buckets[1]).toMatchObject({ id: 'gemini-5h', remaining_fraction: 0.25 });
  script({ quota: false });
  await expect(readQuota(agy)).rejects.toMatchObject(failure(5, 'quota_unavailable'));
  script({ signedOut: true });
  await expect(listModels(agy)).rejects.toMatchObject(failure(18, 'signed_out'));
  await expect(readQuota(agy)).rejects.toMatchObject(failure(18, 'signed_out'));
});
