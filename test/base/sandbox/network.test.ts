import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { refusalOf } from '../../../base/sandbox/network/addresses.ts';
import { upstreamFor } from '../../../base/sandbox/network/upstream.ts';
import { noSandbox } from '../../support/sandbox.ts';
import { homeWith, inside, listener } from './support.ts';

const INTERNET = { network: 'internet' } as const;
const curl = (...args: string[]) => `curl -sS --max-time 20 ${args.join(' ')}`;
/** A name that no resolver has, which only the user's proxy can reach. */
const FAR = 'far.invalid';

describe.skipIf(noSandbox || process.platform !== 'linux')('a command with the internet', () => {
  test("reaches the user's server neither directly nor through the proxy, as one with the network does", async () => {
    const { url, port, requests } = await listener();
    const hosts = ['127.0.0.1', 'localhost', '[::ffff:127.0.0.1]', '2130706433'];
    const proxied = hosts.flatMap((host) =>
      ['', '-p'].map((tunnel) => curl(tunnel, "-g --noproxy ''", `'http://${host}:${port}'`)),
    );
    const { output } = await inside([curl(url), ...proxied].join(';'), INTERNET);
    expect([requests, output.match(/on this machine|403/g)?.length]).toEqual([[], proxied.length]);
    expect((await inside(curl(url))).exit).not.toBe(0);
    expect((await inside(curl(url), { network: true })).output).toBe('reached');
  });

  test('cannot reach an abstract socket', async () => {
    const name = `agy-gate-test-${process.pid}`;
    const server = createServer((client) => client.end()).listen(`\0${name}`);
    onTestFinished(() => void server.close());
    const command = `node -e 'net.connect("\\0${name}")'`;
    expect([(await inside(command, INTERNET)).exit, (await inside(command, { network: true })).exit]).toEqual([1, 0]);
  });

  test('reaches a registry that the user has configured on this machine', async () => {
    const { url } = await listener();
    homeWith({ '.npmrc': `registry=${url}/\n` });
    const both = `${curl(url)}; ${curl("--noproxy ''", url)}; ${curl("-p --noproxy ''", url)}`;
    expect((await inside(both, INTERNET)).output).toBe('reached'.repeat(3));
  });

  test('does not reach a proxy that the package settings name, which would lead anywhere', async () => {
    const { url, requests } = await listener();
    homeWith({ '.npmrc': `https-proxy=${url}/\n`, '.gitconfig': `[http]\nproxy = ${url}\n` });
    await inside(curl(url), INTERNET, { npm_config_proxy: url, PIP_PROXY: url });
    expect(requests).toEqual([]);
  });

  test("goes out through the user's proxy, without its password, and not back in through it", async () => {
    const site = await listener();
    const proxy = await listener(({ headers }, response) =>
      response.end(atob(headers['proxy-authorization']?.slice(6) ?? '')),
    );
    proxy.server.on('connect', (_, client) => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(connect(site.port, '127.0.0.1')).pipe(client);
    });
    const address = `http://me:canary@127.0.0.1:${proxy.port}`;
    const commands = [
      curl(`http://${FAR}/a`),
      curl('-p', `http://${FAR}/b`),
      'env | grep -c canary',
      curl("-o /dev/null --noproxy ''", site.url),
    ];
    const { output } = await inside(commands.join(';'), INTERNET, { http_proxy: address, https_proxy: address });
    expect([output, proxy.requests, site.requests]).toEqual(['me:canaryreached0\n', [`http://${FAR}/a`], ['/b']]);
  });

  test('goes out through a SOCKS proxy', async () => {
    const site = await listener();
    let asked = '';
    const proxy = createServer(async (client) => {
      await once(client, 'data');
      client.write(Buffer.from([5, 0]));
      asked = (await once(client, 'data'))[0].subarray(5, -2).toString();
      client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      client.pipe(connect(site.port, '127.0.0.1')).pipe(client);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());
    const env = {
      all_proxy: `socks5://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
      http_proxy: '',
      HTTP_PROXY: '',
    };
    expect([(await inside(curl(`http://${FAR}/`), INTERNET, env)).output, asked]).toEqual(['reached', FAR]);
  });
});

const INTERFACES = {
  eth0: [{ address: '93.184.0.9', cidr: '93.184.0.9/24' }],
  docker0: [{ address: '172.17.0.1', cidr: '172.17.0.1/16' }],
};

test.each([
  ['a.example', 443, ['93.184.0.10'], false],
  ['93.184.0.10', 5432, ['93.184.0.10'], false],
  ['wiki.corp', 443, ['10.0.0.5'], true],
  ['laptop.tailnet.example', 80, ['100.64.0.5'], true],
  ['oauth2.googleapis.com', 443, ['10.0.0.5'], false],
  ['googleapis.com.corp', 443, ['10.0.0.5'], true],
  ['a.example', 443, ['198.18.0.5'], false],
  ['db.corp', 5432, ['10.0.0.5'], true],
  ['10.0.0.5', 443, ['10.0.0.5'], true],
  ['a.example', 443, ['93.184.0.10', '127.0.0.2'], true],
  ['a.example', 443, ['93.184.0.9'], true],
  ['a.example', 443, ['::ffff:93.184.0.9'], true],
  ['a.example', 80, ['172.17.0.2'], true],
  ['a.example', 80, ['169.254.169.254'], true],
  ['a.example', 80, ['fd00:ec2::254'], true],
  ['a.example', 80, ['0.0.0.0'], true],
  ['a.example', 80, ['::'], true],
  ['app.localhost.', 80, [], true],
  ['host.docker.internal', 80, [], true],
])('%s:%i at %j is refused: %s', (host, port, addresses, refused) => {
  expect(refusalOf({ host, port }, addresses, INTERFACES) !== undefined).toBe(refused);
});

test.each([
  ['a.corp', undefined],
  ['corp', undefined],
  ['10.1.2.3', undefined],
  ['acorp', 'p:1'],
])('NO_PROXY sends %s through %s', (host, proxy) => {
  const env = { HTTPS_PROXY: 'p:1', NO_PROXY: '.corp, 10.0.0.0/8' };
  expect(upstreamFor(env, 'https', { host, port: 443 })?.host).toBe(proxy);
});
