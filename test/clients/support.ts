import { once } from 'node:events';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { type Script, SIMULATOR, simulate } from '../support/agy.ts';
import { createRepo, tempDir } from '../support/repo.ts';

const { CLIENTS, PI_NODE, RELEASE } = process.env;
if (!CLIENTS || !PI_NODE || !RELEASE) throw new Error('Run these with `npm run test:clients`.');

export const release = RELEASE;
const BIN = join(release, 'dist/bin/agy-gate.cjs');
const COMMANDS = {
  'agy-gate': [process.execPath, BIN],
  codex: [process.execPath, join(CLIENTS, '@openai/codex/bin/codex.js')],
  claude: [process.execPath, join(CLIENTS, '@anthropic-ai/claude-code/cli-wrapper.cjs')],
  pi: [PI_NODE, join(CLIENTS, '.bin/pi')],
};

/** A repository, a scratch home and a scripted agy, with the release's `agy-gate` on the PATH if `onPath`. */
export function machine(script: Script = {}, { onPath = false } = {}) {
  const repo = createRepo({ 'a.txt': 'old\n' });
  const agy = simulate(script);
  const { HOME, AGY_GATE_HOME } = agy.env;
  const bin = tempDir();
  // Codex passes a server only the variables that its manifest names, so the simulator carries its script.
  const preamble = `\nprocess.env.AGY_SIMULATOR = ${JSON.stringify(JSON.stringify(script))};\n`;
  writeFileSync(
    join(bin, 'agy.cjs'),
    readFileSync(SIMULATOR, 'utf8').replace('\n', () => preamble),
    { mode: 0o755 },
  );
  if (onPath) symlinkSync(BIN, join(bin, 'agy-gate'));
  const env: Record<string, string> = {
    HOME,
    AGY_GATE_HOME,
    AGY_BIN: join(bin, 'agy.cjs'),
    PATH: `${bin}:${process.env.PATH}`,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  const run = (name: keyof typeof COMMANDS, ...args: string[]) => {
    const [program = '', ...script] = COMMANDS[name];
    return execa(program, [...script, ...args], { cwd: repo.root, env, extendEnv: false, input: '', timeout: 150_000 });
  };
  return { repo, agy, env, home: HOME, run };
}

/** A model's move: words, or a call of a tool. */
export type Move = string | { tool: string; input: object };

/** A model server on loopback. It plays `moves` in turn, each of which sees the request, in the events of `encode`. */
export async function modelServer(moves: ((request: string) => Move)[], encode: (move: Move, id: string) => object[]) {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const isTurn = /"tools":\s*\[\s*{/.test(body) && !request.url?.includes('count_tokens');
    const move = (isTurn && moves[requests.push(body) - 1]?.(body)) || 'Done.';
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of encode(move, `call_${requests.length}`)) {
      response.write(`${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

/** run, wait, diff and apply, as the skills teach it. The job's id comes from what the model was told. */
export function delegation(prefix = '') {
  const withJob = (name: string) => (request: string) => ({
    tool: prefix + name,
    input: { job: /Started (change-\w+)/.exec(request)?.[1] },
  });
  const start = () => ({
    tool: `${prefix}run`,
    input: { task: 'Change a', only: ['a.txt'], verify: ['grep new a.txt'] },
  });
  return [start, withJob('wait'), withJob('diff'), withJob('apply')];
}
