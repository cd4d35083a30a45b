import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { runShell } from '../../base/process/shell.ts';
import { tempDir, writeFiles } from '../support/repo.ts';
import { noSandbox } from '../support/sandbox.ts';

const inside = (command: string, policy = {}, env = {}, cwd = tempDir()) =>
  runShell(command, { cwd, env: { ...process.env, ...env }, sandbox: { writable: [cwd], network: false, ...policy } });

describe.skipIf(noSandbox)('the sandbox', () => {
  test('lets a command write in its folder, home and temporary folder, and nowhere else', async () => {
    const [cwd, outside] = [tempDir(), tempDir()];
    const run = await inside(`touch here ~/a "$TMPDIR/b" && ! touch ${outside}/c`, {}, {}, cwd);
    expect(run.exit).toBe(0);
    expect([join(cwd, 'here'), join(homedir(), 'a'), join(outside, 'c')].map(existsSync)).toEqual([true, false, false]);
  });

  test('hides credentials and named folders, but not their neighbours', async () => {
    const checkout = tempDir();
    writeFiles(homedir(), { '.ssh/id': 'canary', '.npmrc': 'canary', '.tool/config': 'settings' });
    writeFiles(checkout, { file: 'canary', '.git/HEAD': 'head' });
    const command = `cat ~/.ssh/id ~/.npmrc ${homedir()}/.ssh/id ~/.tool/config ${checkout}/file ${checkout}/.git/HEAD`;
    const { output } = await inside(command, { hidden: [checkout], readable: [join(checkout, '.git')] });
    expect(output).not.toContain('canary');
    expect(output).toMatch(/settings[\s\S]*head/);
    expect((await inside('cat ~/.npmrc', { packageSettings: true })).output).toBe('canary');
  });

  test('hides credentials that a variable has moved', async () => {
    const moved = tempDir();
    writeFiles(moved, { 'gh/hosts.yml': 'canary', 'tool/config': 'settings' });
    vi.stubEnv('XDG_CONFIG_HOME', moved);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { output } = await inside('cat $XDG_CONFIG_HOME/gh/hosts.yml $XDG_CONFIG_HOME/tool/config 2>/dev/null');
    expect(output).toBe('settings');
  });

  test('refuses a socket in the home folder, unless the user shows it', async () => {
    const socket = join(homedir(), 's');
    const server = createServer((client) => client.end());
    await new Promise((resolve) => server.listen(socket, () => resolve(0)));
    onTestFinished(() => void server.close());
    const connect = `node -e 'net.connect("${socket}")'`;
    expect((await inside(connect)).exit).not.toBe(0);
    expect((await inside(connect, { readable: [socket] })).exit).toBe(0);
  });

  test('drops secret variables unless they are asked for', async () => {
    const env = { GH_TOKEN: 'a', DATABASE_URL: 'postgres://u:p@h/db', GEMINI_API_KEY: 'kept', NODE_ENV: 'test' };
    const run = await inside('echo $GH_TOKEN $DATABASE_URL $GEMINI_API_KEY $NODE_ENV', { passEnv: ['GEMINI_*'] }, env);
    expect(run.output).toBe('kept test\n');
  });

  test("what setup downloads is readable later, and neither its home nor the user's can be poisoned", async () => {
    const path = tempDir();
    writeFiles(homedir(), { '.cargo/registry/crate': 'user' });
    const fetch = 'mkdir -p ~/.cargo/registry && printf setup > ~/.cargo/registry/crate';
    expect((await inside(fetch, { setupHome: { path, access: 'write' } })).exit).toBe(0);
    const later = await inside('(echo bad > ~/.cargo/registry/crate) 2>/dev/null; cat ~/.cargo/registry/crate', {
      setupHome: { path, access: 'read' },
    });
    expect(later.output).toBe('setup');
    expect(readFileSync(join(homedir(), '.cargo/registry/crate'), 'utf8')).toBe('user');
  });

  test.skipIf(process.platform !== 'linux')('reaches a server outside only with the network', async () => {
    const server = createServer((socket) => socket.end());
    await new Promise((resolve) => server.listen(0, '127.0.0.1', () => resolve(0)));
    onTestFinished(() => void server.close());
    const connect = `exec 4<>/dev/tcp/127.0.0.1/${server.address().port}`;
    expect((await inside(connect)).exit).not.toBe(0);
    expect((await inside(connect, { network: true })).exit).toBe(0);
  });
});
