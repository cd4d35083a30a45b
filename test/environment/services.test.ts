import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { noSandbox } from '../support/sandbox.ts';

/** Counts its visitors, in a file of its own. */
const SERVER = `const fs = require('fs');
require('net').createServer((socket) => {
  fs.appendFileSync('visits', 'x');
  socket.end(fs.readFileSync('visits'));
}).listen(process.argv[2], '127.0.0.1');`;
const visit = (port: number) => `cat < /dev/tcp/127.0.0.1/${port}`;
const serving = (run: string, ready?: string) => ({
  'server.js': SERVER,
  '.agy-gate.yaml': JSON.stringify({ services: [{ run, ready }] }),
});
const hasOwnLoopback = !noSandbox && process.platform === 'linux';

test.runIf(hasOwnLoopback)(
  'a service starts afresh for the worker and for each verifier, and leaves no file',
  async () => {
    const turn = { steps: [{ shell: `bash -c '${visit(7001)}'` }, { write: { 'a.txt': '' } }] };
    const { agy, run } = project([turn], serving('node server.js 7001', visit(7001)));
    const result = await run('--verify', `test $(${visit(7001)}) = xx`, '--verify', `${visit(7001)} | grep -x xx`);
    expect([result.exit, agy.calls()[0].saw[0].output]).toEqual([0, 'xx']);
  },
);

test.runIf(hasOwnLoopback)('services can be given as flags, each with its own --ready', async () => {
  const { run } = project([writes({ 'a.txt': '' })], { 'server.js': SERVER });
  const flags = [7001, 7002].flatMap((port) => ['--service', `node server.js ${port}`, '--ready', visit(port)]);
  expect((await run(...flags, '--verify', `${visit(7001)} && ${visit(7002)}`)).exit).toBe(0);
  expect((await run('--ready', 'true')).reasons[0].message).toContain('one after each --service');
});

test.each([
  ['exits', 'echo port taken; exit 3', 'exited with 3.\nport taken'],
  ['never becomes ready', 'echo still loading; sleep 60', 'was not ready after 2 s.\nstill loading'],
])('a service that %s exits 2 with its log, before agy starts', async (_, command, message) => {
  const { agy, run } = project([], serving(command, 'false'));
  const result = await run('--verify-timeout', '2s');
  expect([result.exit, result.reasons[0].message, agy.calls()]).toEqual([2, expect.stringContaining(message), []]);
});

test.runIf(hasOwnLoopback)('a service that the change breaks goes back to the worker', async () => {
  const turns = [writes({ 'server.js': 'throw new Error("typo")' }), writes({ 'server.js': `${SERVER}\n` })];
  const { agy, run } = project(turns, serving('node server.js 7001', visit(7001)));
  const { attempts } = await run('--probe-time', '0');
  expect([attempts[0].exit, attempts[1].verifiers[0].exit, agy.calls()[1].prompt]).toEqual([
    14,
    0,
    expect.stringContaining('typo'),
  ]);
});

test("on the machine's own loopback, the user's server is not taken for the service", async () => {
  const server = createServer((socket) => socket.end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address() as AddressInfo;
  const { run } = project([], serving(`node server.js ${port}`, visit(port)));
  const result = await run('--sandbox', 'off');
  expect([codes(result), result.reasons[0].message]).toEqual([
    ['service_failed'],
    expect.stringContaining('answers in its place'),
  ]);
});
