import { existsSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeTree } from '../files.ts';
import type { Launch } from '../process/run.ts';
import { bubblewrapCommand } from './bubblewrap.ts';
import { sandboxEnvironment } from './environment.ts';
import { buildHome } from './home.ts';
import type { SandboxPolicy } from './policy.ts';
import { resolveRules } from './rules.ts';
import { seatbeltCommand } from './seatbelt.ts';

/** Calls `run` with the confined form of a command, and removes its private folders afterwards. */
export async function confined<T>(
  launch: Launch,
  policy: SandboxPolicy,
  run: (inside: Launch) => Promise<T>,
): Promise<T> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'agy-gate-')));
  try {
    return await run(confine(launch, policy, scratch));
  } finally {
    removeTree(scratch);
  }
}

function confine(launch: Launch, policy: SandboxPolicy, scratch: string): Launch {
  const tmp = join(scratch, 'tmp');
  mkdirSync(tmp);
  writeFileSync(join(scratch, 'blank'), '');

  const kept = policy.home?.keep ?? policy.home?.layers.at(-1);
  const setupHome = kept ? { path: kept, access: policy.home?.keep ? 'write' : 'read' } : policy.setupHome;
  const downloads = setupHome?.access === 'write';
  const home = downloads ? setupHome.path : join(scratch, 'home');
  const readOnlyHomes = setupHome && !downloads ? [setupHome.path] : [];
  buildHome(home, [...readOnlyHomes, homedir()], { downloads });

  const linux = process.platform === 'linux';
  const env = sandboxEnvironment(launch.env, policy, { home, tmp: linux ? '/tmp' : tmp });
  if (policy.lfsStore && existsSync(policy.lfsStore)) {
    mkdirSync(join(tmp, 'lfs'));
    symlinkSync(join(policy.lfsStore, 'objects'), join(tmp, 'lfs/objects'));
    Object.assign(env, {
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: 'lfs.storage',
      GIT_CONFIG_VALUE_0: `${env.TMPDIR}/lfs`,
    });
  }
  const reach = {
    ...policy,
    readable: [...(policy.readable ?? []), ...readOnlyHomes],
    writable: [...policy.writable, home, tmp],
  };
  const confinement = { rules: resolveRules(reach, { ...launch, env }), network: policy.network, scratch };
  const wrapper = linux ? bubblewrapCommand(confinement, launch.cwd) : seatbeltCommand(confinement);
  return { argv: [...wrapper, ...launch.argv], cwd: launch.cwd, env };
}
