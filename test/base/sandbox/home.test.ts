import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { linkDownloads } from '../../../base/sandbox/home/downloads.ts';
import { homeIn } from '../../../base/sandbox/home/home.ts';
import * as overlay from '../../../base/sandbox/home/overlay.ts';
import { withoutCredentials, withoutProxies } from '../../../base/sandbox/home/settings.ts';
import { tempDir } from '../../support/repo.ts';
import { noSandbox } from '../../support/sandbox.ts';
import { homeWith, inside } from './support.ts';

describe.skipIf(noSandbox).each(['overlays where there are any', 'links'])('a home made of %s', (kind) => {
  beforeEach(() => {
    if (kind === 'links') vi.spyOn(overlay, 'canOverlay').mockReturnValue(false);
  });

  test("a tool can add to the user's toolchain, which stays as it was", async () => {
    const home = homeWith({ '.rustup/toolchains/old/rustc': 'old ', '.rustup/settings.toml': 'theirs' });
    const keep = tempDir();
    const install =
      'cd ~/.rustup; mkdir toolchains/new; printf "new " > toolchains/new/rustc; printf ours > settings.toml';
    expect((await inside(install, { home: { layers: [], keep } })).output).toBe('');
    const later = await inside('cd ~/.rustup; cat toolchains/*/rustc settings.toml', { home: { layers: [keep] } });
    expect(later.output).toBe('new old ours');
    expect(readdirSync(join(home, '.rustup/toolchains'))).toEqual(['old']);
    expect(readFileSync(join(home, '.rustup/settings.toml'), 'utf8')).toBe('theirs');
  });

  test.runIf(process.platform === 'linux')("is the account's home too, as Java finds it", async () => {
    homeWith({});
    const { output } = await inside(`node -p 'os.userInfo().homedir === process.env.HOME'`);
    expect(output.trim()).toBe('true');
  });

  test('what setup keeps anywhere is there for later commands, which cannot change it', async () => {
    homeWith({});
    const [base, candidate] = [tempDir(), tempDir()];
    await inside('mkdir -p ~/.cache/tool; printf base > ~/.cache/tool/a', { home: { layers: [], keep: base } });
    await inside('printf +candidate >> ~/.cache/tool/a', { home: { layers: [base], keep: candidate } });
    const use = async (...layers: string[]) =>
      (await inside('cd ~/.cache/tool; cat *; printf bad > a; printf bad > b', { home: { layers } })).output;
    expect([await use(base, candidate), await use(base), await use(base)]).toEqual(['base+candidate', 'base', 'base']);
  });

  test('downloads alone pass to another setup, which cannot change them', async () => {
    homeWith({});
    const [downloads, install, build] = [tempDir(), tempDir(), tempDir()];
    await inside('touch ~/installed', { home: { layers: [], keep: install } });
    const files = '.cache/pip/a .cache/tool/b .m2/repository/got/c .m2/repository/own/maven-metadata-local.xml';
    const fill = `cd; for file in ${files}; do mkdir -p $(dirname $file); echo base > $file; done; ln -s tool .cache/uv`;
    await inside(fill, { home: { layers: [install], keep: build } });
    mkdirSync(homeIn(downloads));
    linkDownloads(homeIn(build), homeIn(downloads));
    const look = `cd; ls installed .cache/uv/b ${files} 2>/dev/null; cat .cache/pip/a; echo bad >> .cache/pip/a`;
    for (const keep of [tempDir(), tempDir()]) {
      const { output } = await inside(look, { home: { layers: [downloads, install], keep } });
      expect(output.trim().split('\n').sort()).toEqual(['.cache/pip/a', '.m2/repository/got/c', 'base', 'installed']);
    }
  });

  test('only setup on the base has tokens, those that it writes included', async () => {
    homeWith({ '.npmrc': 'registry=https://r.example/\n//r.example/:_authToken=canary\n', '.netrc': 'canary' });
    const keep = tempDir();
    const setup = 'mkdir -p ~/.cargo; echo canary > ~/.cargo/credentials.toml; cat ~/.npmrc ~/.netrc';
    expect((await inside(setup, { packageSettings: true, home: { layers: [], keep } })).output).toMatch(
      /canary\ncanary/,
    );
    for (const home of [{ layers: [keep] }, { layers: [keep], keep: tempDir() }]) {
      const later = await inside('cat ~/.npmrc ~/.netrc ~/.cargo/credentials.toml 2>/dev/null', { home });
      expect(later.output).toBe('registry=https://r.example/\n');
    }
  });

  test("a link that setup leaves is not followed into the user's folders", async () => {
    const home = homeWith({ 'theirs/credentials': 'kept', '.m2/settings.xml': '<settings/>' });
    const keep = tempDir();
    await inside(`cd; rm -rf .cargo .m2; ln -s ${home}/theirs .cargo; ln -s ${home}/theirs .m2`, {
      home: { layers: [], keep },
    });
    await inside('true', { home: { layers: [], keep } });
    expect((await inside('cat ~/.m2/credentials 2>/dev/null', { home: { layers: [keep] } })).output).toBe('');
    expect(readdirSync(join(home, 'theirs'))).toEqual(['credentials']);
  });
});

test.each([
  [
    '.npmrc',
    '\uFEFF@a:registry=https://r.example/\r\n; old: canary\r\n//r.example/:_password="canary"\r\n_auth = canary\r\n',
  ],
  ['.yarnrc', 'registry "https://r.example/"\n"//r.example/:_authToken" "canary"\n'],
  [
    '.yarnrc.yml',
    'npmScopes:\n  a:\n    npmAuthToken: >-\n      canary\n    npmRegistryServer: "https://r.example/"\n',
  ],
  ['.pip/pip.conf', '[global]\nindex-url = https://me:can@ry@r.example/\n'],
  [
    '.cargo/config.toml',
    '[env]\nA = "canary"\n[registries.a]\ntoken = "canary"\nindex = "sparse+https://r.example/"\n',
  ],
  ['.m2/settings.xml', '<servers><server><password>canary</password></server></servers><url>https://r.example/</url>'],
  ['.gradle/gradle.properties', 'nexusPw=canary\norg.gradle.mirror=https://r.example/\n'],
  [
    '.gitconfig',
    '[url "https://canary@r.example/"]\n\tinsteadOf = a:\n[http]\n\textraHeader = Authorization: canary\n',
  ],
])('%s keeps its registry and loses its credentials', (path, text) => {
  expect(withoutCredentials(path, text)).toContain('https://r.example/');
  expect(withoutCredentials(path, text)).not.toMatch(/can.ry/);
});

test('settings that only look like credentials or proxies stay', () => {
  const text =
    'GOPROXY=https://proxy.example:8080\nregistry=https://auth.example:4873/\n@auth0:registry=https://r.example\n';
  expect(withoutProxies(withoutCredentials('.npmrc', `${text}https-proxy=http://p:1\n`))).toBe(text);
});
