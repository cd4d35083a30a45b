import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { runShell } from '../../../base/process/shell.ts';
import type { SandboxPolicy } from '../../../base/sandbox/policy.ts';
import { type Files, tempDir, writeFiles } from '../../support/repo.ts';

export const inside = (command: string, policy: Partial<SandboxPolicy> = {}, env = {}, cwd = tempDir()) =>
  runShell(command, { cwd, env: { ...process.env, ...env }, sandbox: { writable: [cwd], network: false, ...policy } });

export function setEnv(variables: Record<string, string>): void {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** A new home folder for this test. Files that start with `#!` can be run. */
export function homeWith(files: Files): string {
  const home = tempDir();
  writeFiles(home, files);
  for (const [path, text] of Object.entries(files))
    if (String(text).startsWith('#!')) chmodSync(join(home, path), 0o755);
  setEnv({ HOME: home });
  return home;
}

/** A server on the loopback, standing for one of the user's. */
export async function listener(answer: RequestListener = (_, response) => response.end('reached')) {
  const requests: string[] = [];
  const server = createServer(answer).on('request', ({ url = '' }) => requests.push(url));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { server, requests, port, url: `http://127.0.0.1:${port}` };
}
