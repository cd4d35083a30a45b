import { lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { packageFile, VERSION } from '../../base/package.ts';
import { withoutPlugin, withPlugin } from '../../src/hosts/install/codex-config.ts';
import { cliJson, codes } from '../support/cli.ts';
import { type Files, tempDir, writeFiles } from '../support/repo.ts';

const CONFIG = '# mine\nmodel = "x" # keep\n\n[mcp_servers.other]\ncommand = "other"\n';

function user(files: Files = {}, env: Record<string, string> = {}) {
  const home = tempDir();
  writeFiles(home, files);
  const read = (path: string) => readFileSync(join(home, path), 'utf8');
  const paths = () => readdirSync(home, { recursive: true, encoding: 'utf8' }).sort();
  return {
    home,
    read,
    contents: () => paths().map((path) => [path, statSync(join(home, path)).isFile() && read(path)]),
    json: (...args: string[]) => cliJson(args, { env: { HOME: home, ...env } }),
  };
}

test.for([
  ['codex', {}],
  ['codex', { '.codex/config.toml': CONFIG, '.codex/plugins/cache/other/a': '' }],
  ['claude', { '.claude/settings.json': '{"theme":"dark"}', '.claude/skills/mine/SKILL.md': 'mine' }],
  ['pi', {}],
] as const)('installing for %s can be repeated, and undone without a trace', async ([host, files]) => {
  const { json, contents } = user(files);
  const before = contents();
  expect((await json('install', host)).exit).toBe(0);
  const installed = contents();
  expect(installed).not.toEqual(before);
  await json('install', host);
  expect(contents()).toEqual(installed);
  await json('uninstall', host);
  expect(contents()).toEqual(before);
});

test.for([
  ['pi', '.pi/agent/extensions'],
  ['pi', '.pi'],
  ['claude', '.claude/skills'],
  ['codex', '.codex/plugins'],
] as const)('uninstalling for %s keeps an empty %s that was there before', async ([host, folder]) => {
  const { json, contents, home } = user({ '.codex/config.toml': '' });
  mkdirSync(join(home, folder), { recursive: true });
  const before = contents();
  for (const command of ['install', 'install', 'uninstall']) expect((await json(command, host)).exit).toBe(0);
  expect(contents()).toEqual(before);
});

test("what is the user's is neither replaced nor removed", async () => {
  const { json, contents } = user({
    '.claude/skills/agy-gate/SKILL.md': 'my own',
    '.pi/agent/extensions/agy-gate.js': 'my own',
    '.codex/config.toml': 'model = ',
  });
  const before = contents();
  expect(codes(await json('install', 'claude'))).toEqual(['not_ours']);
  expect(codes(await json('install', 'codex'))).toEqual(['bad_host_config']);
  expect((await json('uninstall', 'pi')).paths).toEqual([]);
  expect(contents()).toEqual(before);
});

test('a linked config.toml under CODEX_HOME stays a link', async () => {
  const [codexHome, real] = [tempDir(), join(tempDir(), 'config.toml')];
  writeFileSync(real, CONFIG, { mode: 0o600 });
  symlinkSync(real, join(codexHome, 'config.toml'));
  await user({}, { CODEX_HOME: codexHome }).json('install', 'codex');
  expect(lstatSync(join(codexHome, 'config.toml')).isSymbolicLink()).toBe(true);
  expect(readFileSync(real, 'utf8')).toContain('agy-gate@agy-gate');
  expect(statSync(real).mode & 0o777).toBe(0o600);
});

test('an installed hook needs no PATH, and one from a marketplace says what is missing without blocking', async () => {
  const { json, home } = user();
  await json('install', 'codex');
  const runHook = (plugin: string) => {
    const { command } = JSON.parse(readFileSync(join(plugin, 'hooks/hooks.json'), 'utf8')).hooks.Stop[0].hooks[0];
    return execa('/bin/sh', ['-c', command], { env: { PATH: home }, input: '{"cwd":"/"}', reject: false });
  };
  const pinned = await runHook(join(home, '.codex/plugins/cache/agy-gate/agy-gate', VERSION));
  expect(pinned).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
  const copied = await runHook(packageFile('plugins/codex'));
  expect(copied).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('npm install --global .') });
});

test('config.toml comes back byte for byte, however it was saved', () => {
  const pieces = ['# note', '', 'a = 1', 'b = [\n  [1],\n  ["x"]\n]', '[plugins."o@o"]', '[[t]]', 'c = """\n[x]\n"""'];
  const saved = fc.tuple(fc.shuffledSubarray(pieces), fc.constantFrom('\n', '\r\n'), fc.boolean(), fc.boolean());
  const property = fc.property(saved, ([lines, newline, ended, bom]) => {
    const text = `${bom ? '\ufeff' : ''}${lines.join('\n')}${ended ? '\n' : ''}`.replaceAll('\n', newline);
    const installed = withPlugin(withPlugin(text, '/old', 'f'), '/new "one"', 'f');
    expect(parse(installed.replace('\ufeff', ''))).toMatchObject({
      marketplaces: { 'agy-gate': { source: '/new "one"' } },
      plugins: { 'agy-gate@agy-gate': { enabled: true } },
    });
    expect(withoutPlugin(installed, 'f')).toBe(text);
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});

test('uninstalling takes what Codex recorded for the plugin, and keeps what came after it', () => {
  const recorded = '\n[hooks.state."agy-gate@agy-gate:hooks/hooks.json:stop:0:0"]\ntrusted_hash = "x"\n';
  const later = '\n# my project\n[projects."/p"]\ntrust_level = "trusted"\n';
  expect(withoutPlugin(withPlugin(CONFIG, '/p', 'f') + recorded + later, 'f')).toBe(CONFIG + later);
});

test.for(['plugins = { "o@o" = { enabled = true } }\n', 'a = """\n[marketplaces.agy-gate]\nb\n"""\n'])(
  'a layout that cannot be edited safely is refused: %j',
  (text) => expect(() => withPlugin(text, '/p', 'f')).toThrow('cannot edit safely'),
);

test("Codex is told the names of agy's variables, and none of their values", async () => {
  const { json, read } = user({}, { AGY_LLM_GATEWAY_URL: 'http://gateway.invalid' });
  await json('install', 'codex');
  const manifest = read(`.codex/plugins/cache/agy-gate/agy-gate/${VERSION}/.mcp.json`);
  expect([manifest.includes('"AGY_LLM_GATEWAY_URL"'), manifest.includes('gateway.invalid')]).toEqual([true, false]);
});
