import { join } from 'node:path';
import type { SandboxPolicy } from '../../base/sandbox/policy.ts';
import { geminiFolderIn, runTurn, type TurnRequest } from '../../src/agy/index.ts';
import { type Script, SIMULATOR, simulate } from '../support/agy.ts';
import { tempDir } from '../support/repo.ts';

export const CONFINED: { sandbox: SandboxPolicy } = { sandbox: { writable: [], network: false } };

/** A scripted agy, a workspace, and a way to run turns there. */
export function worker(script: Script = {}) {
  const agy = simulate(script).use();
  const cwd = tempDir();
  const geminiFolder = geminiFolderIn(join(agy.env.AGY_GATE_HOME, 'jobs/one'));
  const turn = (request: Partial<TurnRequest> = {}, bin = SIMULATOR) =>
    runTurn(
      { bin, version: script.version ?? '1.5.13' },
      { prompt: 'Do it.', cwd, access: 'edit', geminiFolder, ...request },
    );
  return { ...agy, cwd, geminiFolder, turn };
}
