import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { onTestFinished } from 'vitest';
import type { Reply } from '../../src/hosts/tools/tool.ts';
import { BIN } from '../support/cli.ts';

interface Launch {
  cwd: string;
  env: Record<string, string>;
  flags?: string[];
  roots?: string[];
}

/** The official client, connected to the built server. */
export async function connect({ cwd, env, flags = [], roots }: Launch) {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: roots ? { roots: {} } : {} });
  if (roots) {
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: roots.map((root) => ({ uri: pathToFileURL(root).href })),
    }));
  }
  const inherited = process.env as Record<string, string>;
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [BIN, 'mcp', ...flags],
      cwd,
      env: { ...inherited, ...env },
    }),
  );
  onTestFinished(() => client.close());
  const progress: (string | undefined)[] = [];
  const call = async (name: string, args: Record<string, unknown> = {}) => {
    const onprogress = ({ message }: { message?: string }) => void progress.push(message);
    const { structuredContent, isError } = await client.callTool({ name, arguments: args }, undefined, { onprogress });
    return { ...(structuredContent as Reply), isError };
  };
  /** Starts a job and waits for its end. */
  const finish = async (name: string, args: Record<string, unknown> = {}) => {
    const started = await call(name, args);
    if (started.state !== 'queued') throw new Error(`${name} did not start: ${started.report}`);
    return call('wait', { job: started.job });
  };
  return { client, call, finish, progress };
}
