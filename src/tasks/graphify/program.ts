import { join, resolve } from 'node:path';
import which from 'which';
import * as z from 'zod';
import { prerequisiteError } from '../../../base/outcome.ts';
import type { WorkerPlan } from '../../job/worker-plan.ts';
import { readCached } from '../../state/stored.ts';
import { type ChatServer, MODEL_NAME } from './server.ts';

// What is known of graphify's command line, environment and output.

/** graphify prefers any paid backend whose key it finds. */
const OTHER_PROVIDERS =
  /_API_KEY$|^(OPENAI|AZURE_OPENAI|ANTHROPIC|GEMINI|AWS|OLLAMA)_|^GOOGLE_APPLICATION_CREDENTIALS$/i;
/** graphify's own 60,000 would pass the longest prompt that agy reads whole. */
const TOKEN_BUDGET = 20_000;

export function findGraphify(): string {
  const named = process.env.GRAPHIFY_BIN;
  const found = which.sync(named || 'graphify', { nothrow: true });
  if (found) return resolve(found);
  throw prerequisiteError(
    'graphify_missing',
    named
      ? `GRAPHIFY_BIN names ${named}, which is not an executable file. Correct it or unset it.`
      : 'graphify is not on PATH. Install it with `uv tool install graphifyy --with openai`, or set GRAPHIFY_BIN.',
  );
}

/** The arguments of each run that makes up an update. */
export function graphifySteps(root: string, { concurrency }: WorkerPlan): string[][] {
  return [
    [
      'extract',
      root,
      '--backend',
      'ollama',
      '--token-budget',
      `${TOKEN_BUDGET}`,
      '--max-concurrency',
      `${concurrency}`,
    ],
    // Some releases ignore `--backend ollama` here, and would pick a backend themselves.
    ['cluster-only', root, '--backend=ollama'],
  ];
}

export function graphifyEnvironment({ url, key }: ChatServer, { timeout_ms }: WorkerPlan): NodeJS.ProcessEnv {
  // Python would otherwise send the key and the documents to the user's proxy.
  const direct = ['127.0.0.1', process.env.no_proxy || process.env.NO_PROXY].filter(Boolean).join(',');
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OTHER_PROVIDERS.test(name))),
    OLLAMA_BASE_URL: url,
    OLLAMA_API_KEY: key,
    OLLAMA_MODEL: MODEL_NAME,
    GRAPHIFY_OLLAMA_PARALLEL: '1',
    GRAPHIFY_API_TIMEOUT: `${Math.ceil(timeout_ms / 1000)}`,
    NO_PROXY: direct,
    no_proxy: direct,
  };
}

export interface Graph {
  path: string;
  nodes: number;
  edges: number;
}

const list = z.array(z.unknown());
const GraphSchema = z.object({ nodes: list, links: list.optional(), edges: list.optional() });

/** The size of the graph, if there is a readable one. */
export function readGraph(root: string): Graph | undefined {
  const path = join(root, 'graphify-out', 'graph.json');
  const graph = readCached(path, GraphSchema);
  return graph && { path, nodes: graph.nodes.length, edges: (graph.links ?? graph.edges ?? []).length };
}
