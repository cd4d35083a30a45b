import { SELF, VERSION } from '../../../base/package.ts';
import type { Reply } from '../../../src/hosts/tools/tool.ts';
import type { Machine, Sample } from '../../harness/machine.ts';
import type { Case } from '../case.ts';
import { bareNode, expectEqual } from '../trials.ts';
import { finishedJobs } from './jobs.ts';
import { jobWithLog } from './large-files.ts';

export const MCP_CASES: Case[] = [
  {
    name: 'mcp-status',
    unit: 'round trip',
    sizes: [100, 1000],
    async prepare(stage) {
      const { job, root } = await finishedJobs(stage, 1);
      const talk = async (call: Call): Promise<void> => {
        for (let left = stage.size; left > 0; left--) {
          const status = await call('status', { job });
          expectEqual('The job and its state', [status.job, status.state], [job, 'passed']);
        }
      };
      return { 'agy-gate': () => session(stage.machine, root, talk), 'bare Node': bareNode(stage.machine) };
    },
  },
  {
    name: 'mcp-diff',
    unit: 'megabyte',
    sizes: [2, 20],
    async prepare(stage) {
      const { job, root } = await jobWithLog(stage);
      const talk = async (call: Call): Promise<void> => {
        let bytes = 0;
        for (let offset: unknown = 0; offset !== undefined; ) {
          const page = await call('diff', { job, offset });
          for (const line of page.report.match(/(?<=^\+)\d{8} .*\n/gm) ?? []) bytes += line.length;
          offset = page.next_offset;
        }
        expectEqual('The megabytes in all pages', (bytes / 1e6).toFixed(3), stage.size.toFixed(3));
      };
      return { 'agy-gate': () => session(stage.machine, root, talk) };
    },
  },
];

type Call = (tool: string, request: Record<string, unknown>) => Promise<Reply>;

/** The server's whole life under the official client: start, handshake, the calls of `talk`, and exit. */
async function session(machine: Machine, root: string, talk: (call: Call) => Promise<void>): Promise<Sample> {
  const { Client } = await import('@modelcontextprotocol/sdk/client/index.js');
  const { StdioClientTransport } = await import('@modelcontextprotocol/sdk/client/stdio.js');
  const [command = '', ...args] = machine.metered([...SELF, 'mcp']);
  const client = new Client({ name: 'agy-gate-bench', version: VERSION });
  const start = performance.now();
  try {
    await client.connect(new StdioClientTransport({ command, args, env: machine.env, cwd: root }));
    await talk(
      async (name, request) => (await client.callTool({ name, arguments: request })).structuredContent as Reply,
    );
  } finally {
    await client.close();
  }
  return { ms: performance.now() - start, bytes: machine.peakBytes() };
}
