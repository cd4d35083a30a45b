// The user's own proxy, through which the sandbox's goes.

import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { connect, type Socket } from 'node:net';
import { connect as connectSecurely } from 'node:tls';
import { authorityOf, type Destination, destinationOf, isInRange } from './addresses.ts';

/** The proxy that the user's variables give for a destination. */
export function upstreamFor(
  env: NodeJS.ProcessEnv,
  scheme: 'http' | 'https',
  { host, port }: Destination,
): URL | undefined {
  const read = (name: string): string | undefined => env[name] || env[name.toUpperCase()];
  const isExempt = (entry: string): boolean => {
    const name = entry.replace(new RegExp(`:${port}$`), '').replace(/^\*?\./, '');
    return entry === '*' || `.${host}`.endsWith(`.${name}`) || isInRange(host, entry);
  };
  const named = read(`${scheme}_proxy`) || read('all_proxy');
  if (
    !named ||
    read('no_proxy')
      ?.toLowerCase()
      .match(/[^\s,]+/g)
      ?.some(isExempt)
  )
    return undefined;
  return new URL(named.includes('://') ? named : `http://${named}`);
}

export const isSocks = ({ protocol }: URL): boolean => protocol.startsWith('socks');

export async function connectTo(proxy: URL): Promise<Socket> {
  const place = { ...destinationOf(proxy.href), port: Number(proxy.port) || DEFAULT_PORTS[proxy.protocol] || 1080 };
  const socket = proxy.protocol === 'https:' ? connectSecurely(place) : connect(place);
  await once(socket.unref(), 'connect');
  return socket;
}

const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443 };

export function authorizationFor({ username, password }: URL): Record<string, string> {
  const pair = decodeURIComponent(`${username}:${password}`);
  return username ? { 'proxy-authorization': `Basic ${Buffer.from(pair).toString('base64')}` } : {};
}

/** A connection to `destination` through the proxy. */
export async function tunnel(proxy: URL, destination: Destination): Promise<Socket> {
  const socket = await connectTo(proxy);
  try {
    await (isSocks(proxy) ? askSocks : askHttp)(socket, proxy, destination);
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

async function askHttp(socket: Socket, proxy: URL, destination: Destination): Promise<void> {
  const path = authorityOf(destination);
  const headers = { host: path, ...authorizationFor(proxy) };
  const asked = httpRequest({ method: 'CONNECT', path, headers, createConnection: () => socket }).end();
  const [{ statusCode }, , head] = await once(asked, 'connect');
  if (statusCode !== 200) throw new Error(`your proxy answered ${statusCode}`);
  socket.unshift(head);
}

/** SOCKS 5, as in RFC 1928 and RFC 1929. */
async function askSocks(socket: Socket, { username, password }: URL, { host, port }: Destination): Promise<void> {
  const read = async (bytes: number): Promise<Buffer> => {
    for (;;) {
      const reply: Buffer | null = socket.read(bytes);
      if (reply) return reply;
      if (socket.readableEnded) throw new Error('your proxy hung up');
      await once(socket, 'readable');
    }
  };
  const ask = async (message: number[], replyBytes: number, expected = 0): Promise<Buffer> => {
    socket.write(Buffer.from(message));
    const reply = await read(replyBytes);
    if (reply[1] !== expected) throw new Error('your proxy refused');
    return reply;
  };
  const counted = (text: string): number[] => [Buffer.byteLength(text), ...Buffer.from(text)];
  const method = username ? 2 : 0;
  await ask([5, 1, method], 2, method);
  if (username) await ask([1, ...[username, password].map(decodeURIComponent).flatMap(counted)], 2);
  const [, , , kind, first = 0] = await ask([5, 1, 0, 3, ...counted(host), port >> 8, port & 255], 5);
  // The rest of the reply is an address of that kind, and a port.
  await read((kind === 1 ? 3 : kind === 4 ? 15 : first) + 2);
}
