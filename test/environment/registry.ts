import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { tempDir, writeFiles } from '../support/repo.ts';

export const TOKEN = 'registry-token-5d1c';

/** An npm registry on loopback, with the code of each `name@version`. The scope `@private` needs the token. */
export async function serveRegistry(packages: Record<string, string>) {
  const published = Object.entries(packages).map(([id, code]) => {
    const [name, version] = id.split(/(?<=.)@/);
    const folder = tempDir();
    writeFiles(folder, { 'package/package.json': JSON.stringify({ name, version }), 'package/index.js': code });
    const tarball = execFileSync('tar', ['cz', 'package'], { cwd: folder });
    const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;
    return { name, version, tarball, integrity, path: `/${name}/-/${name.replace(/.*\//, '')}-${version}.tgz` };
  });
  const server = createServer(({ url = '', headers }, response) => {
    const path = decodeURIComponent(url);
    if (path.startsWith('/@private') && headers.authorization !== `Bearer ${TOKEN}`)
      return response.writeHead(401).end('{}');
    const file = published.find((each) => each.path === path);
    if (file) return response.end(file.tarball);
    const releases = published.filter(({ name }) => `/${name}` === path);
    const versions = releases.map(({ name, version, integrity, path }) => [
      version,
      { name, version, dist: { integrity, tarball: address + path } },
    ]);
    response.writeHead(releases.length > 0 ? 200 : 404, { 'content-type': 'application/json' });
    response.end(
      JSON.stringify({
        name: path.slice(1),
        'dist-tags': { latest: releases.at(-1)?.version },
        time: Object.fromEntries(releases.map(({ version }) => [version, '2020-01-01T00:00:00Z'])),
        versions: Object.fromEntries(versions),
      }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  /** The manifest and lock file of a project that has these dependencies. */
  const filesFor = (dependencies: Record<string, string>, fields = {}) => {
    const locked = published.filter(({ name, version }) => dependencies[name] === version);
    const entries = locked.map(({ name, version, integrity, path }) => [
      `node_modules/${name}`,
      { version, integrity, resolved: address + path },
    ]);
    return {
      'package.json': JSON.stringify({ name: 'app', dependencies, ...fields }),
      'package-lock.json': JSON.stringify({
        lockfileVersion: 3,
        packages: { '': { dependencies }, ...Object.fromEntries(entries) },
      }),
    };
  };
  const npmrc = `registry=${address}/\n${address.slice(5)}/:_authToken=${TOKEN}\naudit=false\nupdate-notifier=false\n`;
  return { filesFor, npmrc };
}
