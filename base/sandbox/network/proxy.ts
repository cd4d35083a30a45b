import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import {
  createServer,
  request as httpRequest,
  type IncomingMessage,
  type Server,
  type ServerResponse,
} from 'node:http';
import { connect, type Socket } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { Duplex } from 'node:stream';
import { messageOf } from '../../outcome.ts';
import { authorityOf, type Destination, destinationOf, refusalOf } from './addresses.ts';
import { authorizationFor, connectTo, isSocks, tunnel, upstreamFor } from './upstream.ts';

class Refusal extends Error {}

/**
 * An HTTP proxy to anywhere but this machine. `configured` is reached wherever it is, and `env` names the user's
 * own proxy, if there is one.
 */
export function createProxy(env: NodeJS.ProcessEnv, configured: Destination[]): Server {
  const allowed = new Set(configured.map(authorityOf));

  const open = async (scheme: 'http' | 'https', destination?: Destination): Promise<{ socket: Socket; via?: URL }> => {
    if (!destination) throw new Refusal('The request names no host.');
    const upstream = upstreamFor(env, scheme, destination);
    // Behind a proxy, this machine may be unable to look up names.
    const found = await lookup(destination.host, { all: true }).catch((error) =>
      upstream ? [] : Promise.reject(error),
    );
    const refusal = refusalOf(
      destination,
      found.map(({ address }) => address),
      networkInterfaces(),
    );
    if (refusal && !allowed.has(authorityOf(destination))) {
      throw new Refusal(`${authorityOf(destination)} ${refusal}, which only a job with --network can reach.`);
    }
    if (upstream && scheme === 'http' && !isSocks(upstream))
      return { socket: await connectTo(upstream), via: upstream };
    if (upstream) return { socket: await tunnel(upstream, destination) };
    // The addresses that were checked, since a second look-up could give others.
    const socket = connect({
      ...destination,
      autoSelectFamily: true,
      allowHalfOpen: true,
      lookup: (_host, _options, done) => done(null, found),
    });
    await once(socket.unref(), 'connect');
    return { socket };
  };

  const forward = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const url = new URL(request.url ?? '');
    const { socket, via } = await open('http', url.protocol === 'http:' ? destinationOf(url.href) : undefined);
    const { 'proxy-authorization': _theirs, 'proxy-connection': _hop, ...given } = request.headers;
    const headers = { ...given, host: url.host, connection: 'close', ...(via && authorizationFor(via)) };
    const path = via ? url.href : url.pathname + url.search;
    const onward = httpRequest({ method: request.method, path, headers, createConnection: () => socket });
    onward.on('error', () => response.destroy());
    response.on('close', () => socket.destroy());
    onward.on('response', (answer) => {
      answer.on('error', () => response.destroy());
      answer.pipe(response.writeHead(Math.max(answer.statusCode ?? 502, 100), answer.headers));
    });
    request.pipe(onward);
  };

  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    forward(request, response).catch((error) => response.writeHead(statusOf(error)).end(explanation(error)));
  });
  return server.on('connect', (request: IncomingMessage, client: Duplex, head: Buffer) => {
    client.on('error', () => client.destroy());
    open('https', destinationOf(`http://${request.url}`)).then(
      ({ socket }) => {
        client.write('HTTP/1.1 200 OK\r\n\r\n');
        socket.write(head);
        splice(client, socket);
      },
      (error) => client.end(`HTTP/1.1 ${statusOf(error)} Refused by agy-gate\r\n\r\n${explanation(error)}`),
    );
  });
}

const statusOf = (error: unknown): number => (error instanceof Refusal ? 403 : 502);
const explanation = (error: unknown): string => `agy-gate's sandbox: ${messageOf(error)}\n`;

/** Joins a sandbox's connection to one outside, which never outlives it. */
export function splice(client: Duplex, outside: Socket): void {
  outside.on('error', () => client.destroy()).unref();
  client.on('error', () => client.destroy()).on('close', () => outside.destroy());
  if (client.destroyed) outside.destroy();
  client.pipe(outside).pipe(client);
}
