import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shell-quote';
import { unlessMissing } from '../../../base/files.ts';
import { packageFile, SELF } from '../../../base/package.ts';
import { ownVariables } from '../../agy/environment.ts';

/** How one agent takes a plugin. */
export interface Host {
  title: string;
  homeVariable: string;
  /** Below the user's home folder. */
  defaultHome: string;
  /** The file or folder, below the agent's home, that is ours alone. */
  target: string;
  /** The file in the target that takes notes for `uninstall`. Empty when the target is that file. */
  note: string;
  /** The settings file, below the agent's home, that `prepare` may have to make. */
  settings?: string;
  isOurs(target: string): boolean;
  write(target: string): void;
  /** Checks the agent's settings before anything is written. What it returns saves them, and names what changed. */
  prepare(home: string, installing: boolean): () => string[];
  /** What to do after installing. */
  next: string;
}

export function readIfPresent(path: string): string {
  return unlessMissing(() => readFileSync(path, 'utf8')) ?? '';
}

/** The shell line in a manifest that looks for agy-gate on the PATH and then runs it. */
const LAUNCH = /^command -v agy-gate .*exec agy-gate ([a-z -]+)$/;

/** Copies a plugin, making it try this very agy-gate first: an agent started from a desktop has a short PATH. */
export function copyPinned(plugin: string, target: string): void {
  cpSync(packageFile('plugins', plugin), target, { recursive: true });
  const [node, script] = SELF.map((path) => quote([path]));
  const pin = (key: string, value: unknown): unknown => {
    // Codex passes on only the variables that are named in full, and agy would go past a gateway that it is not told of.
    if (key === 'env_vars' && Array.isArray(value)) return [...new Set([...value, ...ownVariables(process.env)])];
    const words = typeof value === 'string' && LAUNCH.exec(value)?.[1];
    return words ? `[ -x ${node} ] && [ -f ${script} ] && exec ${node} ${script} ${words}; ${value}` : value;
  };
  for (const manifest of ['.mcp.json', 'hooks/hooks.json'].map((name) => join(target, name))) {
    writeFileSync(manifest, `${JSON.stringify(JSON.parse(readFileSync(manifest, 'utf8')), pin, 2)}\n`);
  }
}
