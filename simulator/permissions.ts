import { isAbsolute } from 'node:path';
import { type Flags, jsonFlag } from './flags.ts';
import { print, quit } from './output.ts';
import { type Script, since } from './script.ts';
import { readJson, statePath } from './state.ts';

export type Action = 'command' | 'read_file' | 'write_file' | 'read_url';

/** `ask` cannot be answered in a headless run, and ends the turn. After `deny` the turn goes on. */
export type Decision = 'allow' | 'ask' | 'deny';

interface Settings {
  toolPermission?: string;
  agentMode?: string;
  permissions?: Partial<Record<Decision, string[]>>;
}

export interface Permissions {
  mode: string;
  decide(action: Action, target: string): Decision;
}

const SETTING_NAMES = ['toolPermission', 'agentMode', 'permissions', 'modelProvider', 'model', 'enableTerminalSandbox'];
const AGENT_MODES = ['accept-edits', 'plan', 'auto'];

export function permissionsOf(flags: Flags, script: Script): Permissions {
  const settings = settingsOf(flags);
  if (flags.mode && !AGENT_MODES.includes(flags.mode)) print('stderr', 'warning: unrecognized --mode value\n');
  const agentMode = flags.mode ?? settings.agentMode ?? (since(script, '1.5.7') ? 'auto' : '');
  const mode = flags['dangerously-skip-permissions'] ? 'always-proceed' : (settings.toolPermission ?? 'request-review');
  const workspace = [process.cwd(), ...(flags['add-dir'] ?? []).filter(isAbsolute)];
  const gatedWrites = script.gatedWrites ?? !since(script, '1.5.0');

  const decide = (action: Action, target: string): Decision => {
    const ruled = (decision: Decision): boolean =>
      settings.permissions?.[decision]?.some((rule) => matches(rule, action, target)) ?? false;
    if (ruled('deny')) return 'deny';
    if (mode === 'always-proceed' || agentMode === 'auto') return 'allow';
    if (mode === 'strict' || ruled('ask')) return 'ask';
    const inside = workspace.some((folder) => `${target}/`.startsWith(`${folder}/`));
    const byDefault = {
      command: false,
      read_url: false,
      read_file: inside,
      write_file: !gatedWrites || (inside && agentMode === 'accept-edits'),
    };
    return ruled('allow') || byDefault[action] ? 'allow' : 'ask';
  };
  return { mode, decide };
}

function settingsOf(flags: Flags): Settings {
  const given = jsonFlag(flags, 'settings') ?? {};
  const unknown = Object.keys(given).find((name) => !SETTING_NAMES.includes(name));
  if (unknown) quit(1, `Error: --settings: unknown setting "${unknown}"`);
  return { ...readJson<Settings>(statePath('settings.json')), ...given };
}

function matches(rule: string, action: Action, target: string): boolean {
  const [, name, prefix = ''] = /^(\w+)\((.*)\)$/.exec(rule) ?? [];
  return name === action && (prefix === '*' || target.startsWith(prefix));
}
