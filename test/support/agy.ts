import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import type { Script } from '../../simulator/script.ts';
import type { Call } from '../../simulator/state.ts';
import { tempDir } from './repo.ts';

export type { Script, ScriptedTurn, Step } from '../../simulator/script.ts';
export type { Call };

export const SIMULATOR = fileURLToPath(new URL('../../dist/simulator/agy.cjs', import.meta.url));

/** A scripted agy with a home and a state folder of its own. docs/simulator.md describes the script. */
export function simulate(script: Script = {}) {
  const home = tempDir();
  copyFileSync(join(homedir(), '.gitconfig'), join(home, '.gitconfig'));
  const env = {
    AGY_BIN: SIMULATOR,
    AGY_SIMULATOR: join(tempDir(), 'script.json'),
    HOME: home,
    AGY_GATE_HOME: tempDir(),
  };
  const log = join(home, '.gemini/antigravity-cli/log/calls');
  const agy = {
    /** For `cli(args, { env })`. */
    env,
    /** Replaces the script, keeping the homes and so the conversations and jobs. */
    script: (next: Script) => writeFileSync(env.AGY_SIMULATOR, JSON.stringify(next)),
    /** Each prompt that agy has received, oldest first. */
    calls: (): Call[] =>
      (existsSync(log) ? readdirSync(log) : [])
        .filter((name) => name.endsWith('.json'))
        .sort()
        .map((name) => JSON.parse(readFileSync(join(log, name), 'utf8'))),
    /** Puts `env` into this process until the test ends, for calling the library directly. */
    use: () => {
      for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
      onTestFinished(() => void vi.unstubAllEnvs());
      return agy;
    },
  };
  agy.script(script);
  return agy;
}

export type Simulated = ReturnType<typeof simulate>;
