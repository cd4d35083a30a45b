import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { remember } from './envelope.ts';
import { print } from './output.ts';
import type { Action } from './permissions.ts';
import type { Step } from './script.ts';
import type { Session } from './session.ts';
import { statePath } from './state.ts';
import { fetchPage } from './web.ts';

/** Each tool's name and parameter, before and from 1.4.3. */
const FILE_TOOLS = {
  read: { action: 'read_file', old: ['view_file', 'AbsolutePath'], current: ['read_file', 'Path'] },
  create: { action: 'write_file', old: ['write_to_file', 'TargetFile'], current: ['write_file', 'Path'] },
  edit: { action: 'write_file', old: ['replace_file_content', 'TargetFile'], current: ['edit_file', 'Path'] },
} as const;

interface Done {
  ok?: boolean;
  /** For the call log. */
  output?: string;
  /** For the stream. */
  shown?: string;
}

interface ToolUse {
  step: string;
  name: string;
  parameters?: object;
  target: string;
  action?: Action;
  run(): Done | Promise<Done>;
}

/** Plays one step. Gives the action whose denial ends the turn, if there is one. */
export async function playStep(session: Session, step: Step): Promise<Action | undefined> {
  if ('sleep' in step) return sleep(step.sleep, undefined);
  if ('stdout' in step || 'stderr' in step) {
    const [stream, text] = 'stdout' in step ? (['stdout', step.stdout] as const) : (['stderr', step.stderr] as const);
    for (let count = step.times ?? 1; count > 0; count--) print(stream, text);
    return undefined;
  }
  for (const use of toolUses(session, step)) {
    if ((await useTool(session, use, step.force)) === 'ask') return use.action;
  }
  return undefined;
}

function toolUses(session: Session, step: Step): ToolUse[] {
  const file = (label: string, tool: keyof typeof FILE_TOOLS, path: string, run: (path: string) => Done): ToolUse => {
    const { action, old, current } = FILE_TOOLS[tool];
    const [name, parameter] = session.since('1.4.3') ? current : old;
    const target = resolve(path);
    const runOnTarget = (): Done => {
      if (tool !== 'read') remember(session.conversation, target);
      return run(target);
    };
    return { step: label, name, parameters: { [parameter]: target }, target, action, run: runOnTarget };
  };
  const encoding = 'base64' in step && step.base64 ? 'base64' : 'utf8';
  if ('write' in step) {
    return Object.entries(step.write).map(([path, text]) =>
      file('write', existsSync(path) ? 'edit' : 'create', path, (target) => write(target, Buffer.from(text, encoding))),
    );
  }
  if ('artifact' in step) {
    return Object.entries(step.artifact).map(([name, text]) => {
      const target = statePath('brain', step.subagent ?? session.conversation.id, name);
      return {
        step: 'artifact',
        name: 'generate_image',
        target,
        run: () => write(target, Buffer.from(text, encoding)),
      };
    });
  }
  if ('delete' in step) return [file('delete', 'edit', step.delete, remove)];
  if ('read' in step) return [file('read', 'read', step.read, read)];
  if ('fetch' in step) {
    const run = async (): Promise<Done> => {
      const [output, saved] = [await fetchPage(step.fetch), statePath('brain', session.conversation.id, 'page.md')];
      write(saved, Buffer.from(output));
      return { output, shown: `Saved to ${saved}` };
    };
    return [
      {
        step: 'fetch',
        name: 'read_url_content',
        parameters: { Url: step.fetch },
        target: step.fetch,
        action: 'read_url',
        run,
      },
    ];
  }
  if ('shell' in step) return [command('shell', step.shell, runShell)];
  if ('spawn' in step) return [command('spawn', step.spawn, detach)];
  if (!('tool' in step)) throw new Error(`Unknown step: ${JSON.stringify(step)}`);
  const { tool: name, parameters, output } = step;
  const action = name.startsWith('read_url') ? 'read_url' : undefined;
  const target = String(Object.values(parameters ?? {})[0] ?? '');
  return [{ step: 'tool', name, parameters, target, action, run: () => ({ output, shown: output }) }];
}

async function useTool(session: Session, use: ToolUse, force = false): Promise<'ask' | 'over'> {
  const { step, name, parameters, target, action } = use;
  session.respond();
  const report = session.step('tool');
  const fields = (more?: object): object => ({ tool_name: name, tool_info: { name, parameters, ...more } });
  report('ACTIVE', fields());
  const decision = force || !action || !session.hasTool(name) ? 'allow' : session.permissions.decide(action, target);
  try {
    if (!force && !session.hasTool(name)) throw new Error(`This agent has no tool ${name}.`);
    if (decision === 'deny') throw new Error(`Permission denied for ${action}. Matches user-configured deny rule.`);
    if (decision === 'ask') throw new Error(`permission check failed for ${action} "${target}"`);
    const { ok = true, output = '', shown } = await use.run();
    session.note({ step, target, ok, output });
    report('DONE', fields({ output: shown }));
  } catch (error) {
    const { message } = error as Error;
    session.note({ step, target, ok: false, output: message });
    // Older builds show a step that was denied as done.
    if (decision === 'ask' && !session.since('1.5.0')) report('DONE', fields());
    else report('ERROR', fields({ error: { type: 'TOOL_ERROR', message } }));
  }
  return decision === 'ask' ? 'ask' : 'over';
}

function write(path: string, content: Buffer): Done {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return {};
}

function remove(path: string): Done {
  rmSync(path);
  return {};
}

function read(path: string): Done {
  const output = readFileSync(path, 'utf8');
  return { output, shown: `${output.split('\n').length} lines, ${Buffer.byteLength(output)} bytes` };
}

function command(step: string, line: string, run: (line: string) => Done | Promise<Done>): ToolUse {
  const parameters = { CommandLine: line };
  return { step, name: 'run_command', parameters, target: line, action: 'command', run: () => run(line) };
}

/** Like agy, runs each command in a session of its own, beyond the reach of a signal to the process group. */
async function runShell(line: string): Promise<Done> {
  const child = spawn('/bin/sh', ['-c', line], { detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const chunks: Buffer[] = [];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk: Buffer) => chunks.push(chunk));
  const [code] = await once(child, 'close');
  const output = Buffer.concat(chunks).toString();
  return { ok: code === 0, output, shown: `Command exited with code ${code}.\n\nCommand output:\n${output}` };
}

/** The child outlives us and holds our output open. Its process id is the step's output in the call log. */
function detach(line: string): Done {
  const child = spawn('/bin/sh', ['-c', line], { detached: true, stdio: ['ignore', 'inherit', 'inherit'] });
  child.unref();
  return { output: String(child.pid) };
}
