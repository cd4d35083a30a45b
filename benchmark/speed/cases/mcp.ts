import { SELF, VERSION } from '../../../base/package.ts';
import type { Machine, Sample } from '../../harness/machine.ts';
import type { Case } from '../case.ts';
import { bareNode, expectEqual } from '../trials.ts';
import { finishedJobs } from './jobs.ts';

export const MCP_CASE: Case = {
  name: 'mcp',
  unit: 'round trip',
  sizes: [100, 1000],
  async prepare(stage) {
    const { job, root } = await finishedJobs(stage, 1);
    return { 'agy-gate': () => session(stage.machine, root, job, stage.size), 'bare Node': bareNode(stage.machine) };
  },
};

/** The server's whole life under the official client: start, handshake, one `status` after another, and exit. */
async function session(machine: Machine, root: string, job: string, calls: number): Promise<Sample> {
  const { Client } = await import('@modelcontextprotocol/sdk/client/index.js');
  const { StdioClientTransport } = await import('@modelcontextprotocol/sdk/client/stdio.js');
  const [command = '', ...args] = machine.metered([...SELF, 'mcp']);
  const client = new Client({ name: 'agy-gate-bench', version: VERSION });
  const start = performance.now();
  try {
    await client.connect(new StdioClientTransport({ command, args, env: machine.env, cwd: root }));
    for (let call = 0; call < calls; call++) {
      const { structuredContent } = await client.callTool({ name: 'status', arguments: { job } });
      const status = structuredContent as { job?: string; state?: string } | undefined;
      expectEqual('The job and its state', [status?.job, status?.state], [job, 'passed']);
    }
  } finally {
    await client.close();
  }
  return { ms: performance.now() - start, bytes: machine.peakBytes() };
}
