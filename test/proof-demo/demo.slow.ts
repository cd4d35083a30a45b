import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { runDemo } from '../../proof-demo/demo.ts';
import { SCENES } from '../../proof-demo/scenes.ts';
import { cli, startCli } from '../support/cli.ts';
import { tempDir, writeFiles } from '../support/repo.ts';
import { noSandbox } from '../support/sandbox.ts';

test("plays every scene whatever the user's settings, and leaves nothing behind", async () => {
  const [home, tmp] = [tempDir(), tempDir()];
  writeFiles(home, {
    '.gitconfig': '[user]\nuseConfigOnly = true\n[commit]\ngpgSign = true\n[core]\nautocrlf = true\n',
    '.config/git/ignore': '*.mjs\n',
    '.config/agy-gate/config.yaml': 'verify: [broken\n',
  });
  const env = { HOME: home, TMPDIR: tmp, AGY_BIN: '/missing', AGY_GATE_HOME: join(home, 'state'), GIT_DIR: '/missing' };
  const { exitCode, stdout } = await cli(['demo'], { env, cwd: home });
  expect(stdout).toContain('a script that stands in for agy');
  expect(stdout.match(/(?<=gate +)[A-Z]{4,}/g)?.join(' ')).toBe(
    `PASSED REJECTED PASSED REJECTED ${noSandbox ? '' : 'REJECTED PASSED '}HELD REJECTED GROUNDED REJECTED`,
  );
  expect(stdout).toContain('1 new, and it fails without the change');
  expect(stdout).toContain('3 !== 2.5');
  expect(stdout).toContain(noSandbox ? 'Not shown' : 'notice nothing');
  expect(stdout).toContain('exited with 0 before its tests had all run');
  expect(exitCode).toBe(0);
  expect([readdirSync(tmp), readdirSync(home).sort()]).toEqual([[], ['.config', '.gitconfig']]);
});

test.runIf(process.platform === 'linux')('works where no sandbox can start, and says so', async () => {
  const bin = tempDir();
  writeFileSync(join(bin, 'bwrap'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  const { exitCode, stdout } = await cli(['demo'], { env: { PATH: `${bin}:${process.env.PATH}` }, ownProcess: true });
  expect(stdout).toContain('without a sandbox');
  expect(stdout).toMatch(/^Not shown.*A hollow test/m);
  expect(exitCode).toBe(0);
});

test('fails when a scene ends otherwise than it says', async () => {
  const scenes = SCENES.slice(0, 1).map((scene) => ({ ...scene, args: [...scene.args, '--verify', 'false'] }));
  const { exit, reasons } = await runDemo({ scenes });
  expect([exit, reasons[0]?.code]).toEqual([1, 'demo_surprise']);
});

test('cleans up after Ctrl-C, also when npm sends it twice', async () => {
  const tmp = tempDir();
  const demo = startCli(['demo', '--sandbox', 'off'], { env: { TMPDIR: tmp } });
  await vi.waitUntil(() => readdirSync(tmp).length > 0, { timeout: 30_000, interval: 5 });
  await new Promise((resolve) => demo.stdout.on('data', (text) => String(text).includes('1. ') && resolve(0)));
  demo.kill('SIGINT');
  setTimeout(() => demo.kill('SIGINT'), 5);
  expect((await demo).exitCode).toBe(22);
  expect(readdirSync(tmp)).toEqual([]);
});
