import { existsSync, readFileSync } from 'node:fs';
import type { Flags } from './flags.ts';
import { quit } from './output.ts';
import type { Session } from './session.ts';

/** The tools that the agent chosen with `--agent` lists. */
export function toolsOf({ agent }: Flags): string[] | undefined {
  if (agent === undefined) return undefined;
  const file = `.agents/agents/${agent}.md`;
  if (!existsSync(file)) quit(1, `Error: unknown agent "${agent}"`);
  return /^tools:(.*(?:\n\s+- .*)*)/m.exec(readFileSync(file, 'utf8'))?.[1]?.match(/\w+/g) ?? [];
}

export function hasTool(session: Session, name: string): boolean {
  if (session.tools) return session.tools.includes(name === 'read_file' ? 'view_file' : name);
  // The default agent has lost the tool that reads a page.
  return name !== 'read_url_content' || !session.since('1.4.12');
}
