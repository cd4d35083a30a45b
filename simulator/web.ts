import { once } from 'node:events';
import { get } from 'node:http';
import { text } from 'node:stream/consumers';

/** Fetches an `http` address as a Go program does: through `HTTP_PROXY`, unless it is on the loopback. */
export async function fetchPage(address: string): Promise<string> {
  const { host, hostname } = new URL(address);
  const proxy = ['localhost', '127.0.0.1'].includes(hostname) ? undefined : process.env.HTTP_PROXY;
  const [response] = await once(proxy ? get(proxy, { path: address, headers: { host } }) : get(address), 'response');
  const body = await text(response);
  if (response.statusCode !== 200) throw new Error(`${response.statusCode}: ${body}`);
  return body;
}
