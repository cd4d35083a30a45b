import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import type { Script } from '../../simulator/script.ts';
import type { Call } from '../../simulator/state.ts';
import { geminiFolderIn } from '../../src/agy/folders.ts';
import { tempDir } from './repo.ts';

export type { Script, ScriptedTurn, Step } from '../../simulator/script.ts';
export type { Call };

export const SIMULATOR = fileURLToPath(new URL('../../dist/simulator/agy.cjs', import.meta.url));

/** A scripted agy with a home and a state folder of its own. docs/internals/simulator.md describes the script. */
export function simulate(script: Script = {}) {
  const home = tempDir();
  copyFileSync(join(homedir(), '.gitconfig'), join(home, '.gitconfig'));
  const env = {
    AGY_BIN: SIMULATOR,
    AGY_SIMULATOR: join(tempDir(), 'script.json'),
    HOME: home,
    AGY_GATE_HOME: tempDir(),
  };
  const seen = new Map<string, Call>();
  const list = (folder: string) => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []);
  /** Each job has a Gemini folder of its own, which goes with the job. */
  const calls = (): Call[] => {
    const folders = [join(home, '.gemini'), ...list(join(env.AGY_GATE_HOME, 'jobs')).map(geminiFolderIn)];
    for (const file of folders.flatMap((folder) => list(join(folder, 'antigravity-cli/log/calls')))) {
      if (file.endsWith('.json')) seen.set(basename(file), JSON.parse(readFileSync(file, 'utf8')));
    }
    return [...seen].sort(([a], [b]) => a.localeCompare(b)).map(([, call]) => call);
  };
  const agy = {
    /** For `cli(args, { env })`. */
    env,
    /** Replaces the script, keeping the homes and so the conversations and jobs. */
    script: (next: Script) => writeFileSync(env.AGY_SIMULATOR, JSON.stringify(next)),
    /** Each prompt that agy has received, oldest first. */
    calls,
    /** For a test that has put the folders back as they were. */
    forgetCalls: () => seen.clear(),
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
