import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { entriesOf, makeFolder, removeWithin } from '../../base/folders.ts';
import { hasShell } from './permissions.ts';
import { sharing } from './shared-use.ts';
import type { Access, TurnRequest } from './turn.ts';

/** A custom agent: agy with some of its tools and none of its long prompt. */
export interface Agent {
  name: string;
  tools: string[];
}

const TOOLS: Partial<Record<Access, string[]>> = {
  read: ['view_file', 'list_dir', 'grep_search', 'find_by_name'],
  // A fetched page is saved as a file. The default agent cannot fetch at all.
  web: ['search_web', 'read_url_content', 'view_file'],
  image: ['generate_image', 'invoke_subagent', 'view_file'],
  none: [],
};

const FOLDER = '.agents/agents';

export function agentFor(request: TurnRequest): Agent | undefined {
  const tools = request.defaultAgent || hasShell(request) ? undefined : TOOLS[request.access];
  if (!tools) return undefined;
  // An answer to a schema is given through this tool.
  return request.schema || request.jsonSchema
    ? { name: `agy-gate-${request.access}-json`, tools: [...tools, 'finish'] }
    : { name: `agy-gate-${request.access}`, tools };
}

export function rejectedAgent(refusal: string): boolean {
  return /provided but not defined: -+agent\b|\b(unknown|invalid|no such) (agent|tool)\b|\bagent\b.* not found/i.test(
    refusal,
  );
}

/** agy looks for agents in its workspace, so the agent's file is there for as long as `work` runs. */
export function withAgent<T>(cwd: string, { name, tools }: Agent, work: () => Promise<T>): Promise<T> {
  const lines = [
    ...['---', `name: ${name}`, 'description: Does one task for agy-gate.', 'mainAgent: true'],
    ...['excludeDefaultComponents: true', 'inheritMcp: false', tools.length > 0 ? 'tools:' : 'tools: []'],
    ...tools.map((tool) => `  - ${tool}`),
    ...['---', '', 'Do what the user asks, with the tools that you have. Nobody can answer a question of yours.', ''],
  ];
  const file = join(FOLDER, `${name}.md`);
  const open = (): (() => void) => {
    if (!makeFolder(cwd, FOLDER)) throw new Error(`${join(cwd, FOLDER)} is not a folder.`);
    removeWithin(cwd, file);
    writeFileSync(join(cwd, file), lines.join('\n'), { flag: 'wx' });
    return () => {
      for (let path = file; path !== '.' && entriesOf(join(cwd, path)).length === 0; path = dirname(path))
        removeWithin(cwd, path);
    };
  };
  return sharing(join(cwd, file), open, work);
}
