import { chmodSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { hiddenPathAdvice } from '../../../base/sandbox/denied.ts';
import { inside } from '../../base/sandbox/support.ts';
import { type Files, tempDir, writeFiles } from '../../support/repo.ts';

function folderIn(parent: string, files: Files): string {
  const folder = mkdtempSync(join(parent, 'agy-gate-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFiles(folder, files);
  return folder;
}

const asRoot = test.skipIf(process.getuid?.() !== 0);

asRoot('/opt and /srv are hidden, but for the software that a command is led to', async () => {
  const [app, site] = ['/opt', '/srv'].map((parent) => folderIn(parent, { data: 'canary' }));
  const tool = folderIn('/opt', { 'v1/run': '#!/bin/sh\necho ran', data: 'tool ', '.env': 'canary' });
  const [wheels, bin] = [folderIn('/opt', { data: 'wheels' }), tempDir()];
  chmodSync(join(tool, 'v1/run'), 0o755);
  symlinkSync(join(tool, 'v1/run'), join(bin, 'tool'));
  const env = { PATH: `${bin}:${process.env.PATH}`, PIP_FIND_LINKS: `file://${wheels}` };
  const { output } = await inside('tool; cd /; cat {opt,srv}/agy-gate-test-*/{data,.env} 2>/dev/null', {}, env);
  expect(output).toMatch(/^ran\n(tool wheels|wheelstool )$/);
  for (const path of [`${app}/data`, `${site}/data`])
    expect(hiddenPathAdvice(`cat: ${path}: No such file`, { writable: [], network: false })).toMatchObject({ path });
});

asRoot('a program that a command names is shown although it is a link to the system', async () => {
  const venv = folderIn('/opt', { 'bin/activate': '' });
  symlinkSync('/bin/sh', join(venv, 'bin/python'));
  expect((await inside(`${venv}/bin/python -c 'echo ran'`)).output).toBe('ran\n');
});

asRoot('a folder of the root is hidden, unless a command is led into it', async () => {
  const [data, tool] = [folderIn('/', { data: 'canary' }), folderIn('/', { data: 'tool', 'bin/run': '' })];
  const env = { PATH: `${tool}/bin:${process.env.PATH}` };
  expect((await inside('cd /; cat agy-gate-test-*/data', {}, env)).output).toBe('tool');
  const path = `${data}/data`;
  expect(hiddenPathAdvice(`cat: ${path}: No such file`, { writable: [], network: false })).toMatchObject({ path });
});

asRoot('the checkouts beside one outside the home folder are hidden, unless the user shows them', async () => {
  const parent = folderIn('/var/lib', {
    ...{ 'mine/.git/HEAD': '', 'other/.git/HEAD': '', 'shown/.git/HEAD': '' },
    ...{ 'other/data': 'canary', 'shown/data': 'shown' },
  });
  const policy = { hidden: [join(parent, 'mine')], readable: [join(parent, 'shown')] };
  expect((await inside(`cd ${parent}; cat */data`, policy)).output).toBe('shown');
});
