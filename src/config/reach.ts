import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { SandboxPolicy } from '../../base/sandbox/policy.ts';
import { configFolder, poolFolder, stateHome } from '../state/folders.ts';
import { type Config, isOn, toList } from './schema.ts';

/** What the user has added to the sandbox's reach. */
export interface Reach {
  read: string[];
  write: string[];
  env: string[];
}

/** Gives `undefined` with the sandbox off. */
export function reachOf(config: Config): Reach | undefined {
  if (!isOn(config.sandbox)) return undefined;
  const paths = (list: Config['sandbox_read']): string[] =>
    toList(list).map((path) => resolve(homedir(), path.replace(/^~\/?/, '')));
  return { read: paths(config.sandbox_read), write: paths(config.sandbox_write), env: toList(config.pass_env) };
}

/** Completes a policy with what the user allows, and hides agy-gate's own folders. */
export function withReach(policy: SandboxPolicy, reach: Reach): SandboxPolicy {
  return {
    ...policy,
    writable: [...policy.writable, ...reach.write],
    readable: [...(policy.readable ?? []), ...reach.read],
    hidden: [...(policy.hidden ?? []), stateHome(), poolFolder(), configFolder()],
    passEnv: [...(policy.passEnv ?? []), ...reach.env],
  };
}
