// A command with `internet` reaches nothing but a loopback. On Linux that is its own, so a relay in there listens on a
// few ports and passes each to a Unix socket of ours: one for the proxy, and one for each configured local server.

import { once } from 'node:events';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import type { Launch } from '../../process/launch.ts';
import { PROXY_VARIABLE, withJavaOptions } from '../environment.ts';
import { INSIDE } from '../plain-path.ts';
import { type Destination, destinationOf, isLoopback } from './addresses.ts';
import { createProxy, splice } from './proxy.ts';

type Command = Omit<Launch, 'cwd'>;

export const BRIDGE_FOLDER = `${INSIDE}/bridge`;

/** Above the ports that Linux hands out, so that it is in no test's way. */
const PROXY_PORT = 61080;

/** It has a name of its own, so that a worker which stops every `node` does not cut itself off. */
const RELAY = `
process.title = 'agy-gate-relay';
process.on('SIGINT', () => {});
const ready = process.argv.slice(1).map((door) => new Promise((resolve) => {
  const [, host, port] = /(.*):(.*)/.exec(door);
  net.createServer({ allowHalfOpen: true }, (inner) => {
    const outer = net.connect({ path: '${BRIDGE_FOLDER}/' + port, allowHalfOpen: true });
    inner.on('error', () => outer.destroy()).pipe(outer).on('error', () => inner.destroy()).pipe(inner);
  }).on('error', resolve).listen(Number(port), host, resolve);
}));
Promise.all(ready).then(() => console.log());`;

/** Starts the relay, waits for its line, and becomes the command. */
const AFTER_RELAY =
  'set -f; { NODE_OPTIONS= "$1" -e "$2" $3 </dev/null 2>/dev/null & } | read -r _ || ' +
  '{ echo "agy-gate: the sandbox\'s network did not start" >&2; exit 126; }; shift 3; exec "$@"';

/** Calls `run` with the command as it is to be started in the sandbox, and serves its connections meanwhile. */
export async function withBridge<T>(
  { argv, env }: Command,
  { folder, configured }: { folder: string; configured: string[] },
  run: (command: Command) => Promise<T>,
): Promise<T> {
  const destinations = destinationsOf(configured);
  const doors = new Map<number, { host: string; server: Server }>();
  for (const destination of destinations.filter(({ host }) => isLoopback(host))) {
    const server = createServer({ allowHalfOpen: true }, (client) =>
      splice(client, connect({ ...destination, allowHalfOpen: true })),
    );
    doors.set(destination.port, { host: destination.host.replace('localhost', '127.0.0.1'), server });
  }
  doors.set(PROXY_PORT, { host: '127.0.0.1', server: createProxy(env, destinations) });

  mkdirSync(folder);
  // A socket's path may have only 107 bytes.
  const descriptor = openSync(folder, 'r');
  const stops = [...doors.values()].map(({ server }) => stopperOf(server));
  try {
    for (const [port, { server }] of doors)
      await once(server.listen(`/proc/self/fd/${descriptor}/${port}`), 'listening');
    const listed = [...doors].map(([port, { host }]) => `${host}:${port}`).join(' ');
    const relay = ['/bin/sh', '-c', AFTER_RELAY, 'agy-gate', process.execPath, RELAY, listed];
    return await run({ argv: [...relay, ...argv], env: throughProxy(env, PROXY_PORT) });
  } finally {
    for (const stop of stops) stop();
    closeSync(descriptor);
  }
}

/** The same for a command that shares this machine's loopback, as on macOS, and so needs no relay. */
export async function withProxy<T>(
  { argv, env }: Command,
  configured: string[],
  run: (command: Command) => Promise<T>,
): Promise<T> {
  const proxy = createProxy(env, destinationsOf(configured));
  const stop = stopperOf(proxy);
  try {
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    return await run({ argv, env: throughProxy(env, (proxy.address() as AddressInfo).port) });
  } finally {
    stop();
  }
}

function destinationsOf(addresses: string[]): Destination[] {
  return addresses.flatMap((address) => destinationOf(address) ?? []);
}

/** Closing a server leaves its connections open, so these are tracked. */
function stopperOf(server: Server): () => void {
  const clients = new Set<Socket>();
  server.on('connection', (client) => clients.add(client.on('close', () => clients.delete(client))));
  return () => {
    server.close();
    for (const client of clients) client.destroy();
  };
}

function throughProxy(env: NodeJS.ProcessEnv, port: number): NodeJS.ProcessEnv {
  const proxy = `http://127.0.0.1:${port}`;
  const direct = 'localhost,127.0.0.1,::1,0.0.0.0';
  const variables = {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !PROXY_VARIABLE.test(name))),
    ...{
      HTTP_PROXY: proxy,
      HTTPS_PROXY: proxy,
      http_proxy: proxy,
      https_proxy: proxy,
      NO_PROXY: direct,
      no_proxy: direct,
    },
    ...{ YARN_HTTP_PROXY: proxy, YARN_HTTPS_PROXY: proxy, NODE_USE_ENV_PROXY: '1' },
  };
  return withJavaOptions(variables, [
    ...['http', 'https'].flatMap((scheme) => [`-D${scheme}.proxyHost=127.0.0.1`, `-D${scheme}.proxyPort=${port}`]),
    '-Daether.connector.http.useSystemProperties=true',
  ]);
}
