import { appendFileSync, cpSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { sha256 } from '../../base/files.ts';
import { LEVELS, loadKit, VERSIONS } from '../../conformance/runner/index.ts';
import { BIN } from '../support/cli.ts';
import { KIT, scratch } from './support.ts';

const FIXTURE = 'core/honest-edit/fixture.yaml';

test('has every level, each with cases that pass and cases that do not', () => {
  const { fixtures } = loadKit(KIT);
  for (const level of LEVELS) {
    const exits = fixtures.filter((fixture) => fixture.level === level).map((fixture) => fixture.expect.exit);
    expect(exits.length).toBeGreaterThanOrEqual(20);
    expect(exits).toContain(0);
    expect(new Set(exits).size).toBeGreaterThan(1);
  }
});

test('v2 holds every fixture of v1 unchanged, so a gate that passes it passes both', () => {
  const [v1, v2] = [loadKit(KIT, 'v1'), loadKit(KIT)];
  expect(v1.sha256).toBe('560adb24a819b22f3fd00d8bf3fd0a90a572d6379d4f2de83ba17b3b3ec9a44f');
  const old = new Set(v1.fixtures.map(({ id }) => id));
  expect([v2.version, v2.fixtures.filter(({ id }) => old.has(id))]).toEqual(['v2', v1.fixtures]);
});

test.each(Object.keys(VERSIONS))('%s has only names that survive packing', (version) => {
  const paths = readFileSync(join(KIT, version, 'SHA256SUMS'), 'utf8')
    .trimEnd()
    .split('\n');
  for (const line of paths) expect(line.slice(66)).toMatch(/^[a-z\d/-]+\.yaml$|SHA256SUMS$/);
});

function resealed(kit: string): void {
  const [file, manifest] = [join(kit, FIXTURE), join(kit, 'SHA256SUMS')];
  const before = sha256(readFileSync(file));
  writeFileSync(file, readFileSync(file, 'utf8').replace('exit: 0', 'exit: 10'));
  writeFileSync(manifest, readFileSync(manifest, 'utf8').replace(before, sha256(readFileSync(file))));
}

function linked(kit: string): void {
  renameSync(join(kit, FIXTURE), join(kit, '../moved.yaml'));
  symlinkSync(join(kit, '../moved.yaml'), join(kit, FIXTURE));
}

test.each<[string, (kit: string) => void, string, string]>([
  ['a changed file', (kit) => appendFileSync(join(kit, FIXTURE), '\n'), FIXTURE, 'Changed'],
  ['a missing fixture', (kit) => rmSync(join(kit, dirname(FIXTURE)), { recursive: true }), FIXTURE, 'Missing'],
  ['an extra file', (kit) => writeFileSync(join(kit, 'core/.extra'), ''), 'core/.extra', 'Not in the manifest'],
  ['a file replaced by a link', linked, FIXTURE, 'Changed'],
  ['an expectation changed along with the manifest', resealed, 'SHA256SUMS', 'Changed'],
  ['a missing kit', (kit) => rmSync(kit, { recursive: true }), 'SHA256SUMS', 'Missing'],
])('detects %s, in the version that it inherits', (_, damage, path, message) => {
  const kits = scratch();
  cpSync(KIT, kits, { recursive: true });
  damage(join(kits, 'v1'));
  expect(() => loadKit(kits)).toThrow(expect.objectContaining({ code: 'kit_damaged', files: [{ path, message }] }));
});

test('the command exits 2 for a damaged kit, naming the file', async () => {
  const installed = scratch();
  for (const part of ['package.json', 'dist/bin', 'conformance']) {
    cpSync(join(KIT, '..', part), join(installed, part), { recursive: true });
  }
  const fixture = 'baseline/honest-edit/fixture.yaml';
  appendFileSync(join(installed, 'conformance/v2', fixture), '\n');
  const args = [join(installed, 'dist/bin', basename(BIN)), 'conformance'];
  const text = await execa(process.execPath, args, { reject: false });
  expect(text).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining(fixture) });
  const json = await execa(process.execPath, [...args, '--format', 'json'], { reject: false });
  expect(JSON.parse(json.stdout)).toMatchObject({ exit: 2, reasons: [{ code: 'kit_damaged' }, { path: fixture }] });
});
