import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { quit } from './output.ts';
import { type Script, since } from './script.ts';

const text = { type: 'string' } as const;
const toggle = { type: 'boolean' } as const;

const OPTIONS = {
  print: { type: 'string', short: 'p' },
  prompt: text,
  'input-format': text,
  'output-format': text,
  'json-schema': text,
  mode: text,
  agent: text,
  gemini_dir: text,
  settings: text,
  model: text,
  effort: text,
  'add-dir': { type: 'string', multiple: true },
  conversation: text,
  'print-timeout': text,
  'log-file': text,
  sandbox: toggle,
  'dangerously-skip-permissions': toggle,
  'disable-slash-commands': toggle,
  version: toggle,
  help: toggle,
} as const;

export type Flags = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'] & { command?: string };

export function parseFlags(script: Script): Flags {
  const takesSettings = script.settingsFlag ?? since(script, '1.4.10');
  // Go's parser takes the next argument as a value whatever it looks like, as Node's does only when it is not strict.
  const { values, positionals, tokens } = parseArgs({ options: OPTIONS, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const defined = token.name === 'settings' ? takesSettings : token.name in OPTIONS;
    if (!defined) quit(2, `flags provided but not defined: -${token.name}`);
    if (token.name === 'print' && token.value?.startsWith('--')) quit(2, 'flag needs an argument: -print');
  }
  return { ...(values as Flags), command: positionals[0] };
}

/** The value of a flag that takes JSON or the path of a JSON file. */
export function jsonFlag(flags: Flags, name: 'settings' | 'json-schema'): Record<string, unknown> | undefined {
  const value = flags[name];
  try {
    return value === undefined ? undefined : JSON.parse(value.startsWith('{') ? value : readFileSync(value, 'utf8'));
  } catch (error) {
    return quit(1, `Error: invalid --${name}: ${(error as Error).message}`);
  }
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

export function printTimeoutMs({ 'print-timeout': duration = '0s' }: Flags): number {
  if (!/^([\d.]+(ms|s|m|h))+$/.test(duration)) quit(2, `invalid value "${duration}" for flag -print-timeout`);
  const parts = [...duration.matchAll(/([\d.]+)(ms|s|m|h)/g)];
  return parts.reduce((total, [, amount, unit = '']) => total + Number(amount) * (UNIT_MS[unit] ?? 0), 0);
}
