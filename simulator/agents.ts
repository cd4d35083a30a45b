import { existsSync, readFileSync } from 'node:fs';
import type { Flags } from './flags.ts';
import { quit } from './output.ts';

/** The tools that the agent chosen with `--agent` lists. */
export function toolsOf({ agent }: Flags): string[] | undefined {
  if (agent === undefined) return undefined;
  const file = `.agents/agents/${agent}.md`;
  if (!existsSync(file)) quit(1, `Error: unknown agent "${agent}"`);
  return /^tools:(.*(?:\n\s+- .*)*)/m.exec(readFileSync(file, 'utf8'))?.[1]?.match(/\w+/g) ?? [];
}
