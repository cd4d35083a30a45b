import { existsSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isWithin, removeTree } from '../files.ts';
import type { Launch } from '../process/launch.ts';
import { bubblewrapCommand, wasMounted } from './bubblewrap.ts';
import { passedVariables, relocated, withJavaOptions } from './environment.ts';
import { accountsWith } from './home/account.ts';
import { copyLayers, copyShims, furnish, homeIn, removeCredentials } from './home/home.ts';
import { canOverlay, type Overlay, overlayOf, toolchainOverlays } from './home/overlay.ts';
import { certificatesIn, readSettings, registriesIn, withoutProxies } from './home/settings.ts';
import { homeInside, pathInside } from './plain-path.ts';
import type { HomeLayers, SandboxPolicy } from './policy.ts';
import { resolveView } from './rules.ts';
import { listeningPorts, seatbeltCommand } from './seatbelt.ts';

/** A command and its policy, with what both kinds of sandbox need worked out. */
interface Plan {
  launch: Launch;
  policy: SandboxPolicy & { home: HomeLayers; registries: string[] };
  /** The variables that pass. */
  env: Record<string, string>;
  settings: Map<string, string>;
  scratch: string;
}

type Run<T> = (inside: Launch) => Promise<T>;

/** bubblewrap gives up if a path that it is to hide, such as a socket, has just gone. The command has then not run. */
const MOST_STARTS = 5;

/** Calls `run` with the confined form of a command, and removes its private folders afterwards. */
export async function confined<T>(launch: Launch, policy: SandboxPolicy, run: Run<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'agy-gate-')));
    try {
      const plan = planOf(launch, policy, scratch);
      if (process.platform !== 'linux') return await inSeatbelt(plan, run);
      const result = await inBubblewrap(plan, run);
      if (wasMounted(scratch) || attempt === MOST_STARTS) return result;
    } finally {
      removeTree(scratch);
      if (policy.home?.keep) removeTree(join(policy.home.keep, 'work'));
    }
  }
}

function planOf(launch: Launch, given: SandboxPolicy, scratch: string): Plan {
  const asked = given.home ?? { layers: [] };
  const home = { ...asked, layers: asked.layers.filter((layer) => existsSync(homeIn(layer))) };
  for (const folder of ['tmp', 'home', 'progress']) mkdirSync(join(scratch, folder));
  if (home.keep) mkdirSync(homeIn(home.keep), { recursive: true });
  home.layers.forEach(removeCredentials);

  const env = passedVariables(launch.env, { ...given, home });
  const settings = readSettings({ credentials: given.packageSettings ?? false });
  const policy = {
    ...given,
    home,
    readable: [...(given.readable ?? []), ...[...settings.values()].flatMap(certificatesIn)],
    registries: [...(given.registries ?? []), ...registriesIn(settings, env)],
  };
  if (policy.network === 'internet') for (const [path, text] of settings) settings.set(path, withoutProxies(text));
  return { launch, policy, env, settings, scratch };
}

async function inBubblewrap<T>(plan: Plan, run: Run<T>): Promise<T> {
  const { launch, policy, settings, scratch } = plan;
  const { workspace, home: layers } = policy;
  const isLayered = layers.keep !== undefined || layers.layers.length > 0;
  const hasOverlays = canOverlay(layers, scratch);
  const home = homeFolderOf(plan, hasOverlays);
  const HOME = homeInside(home);
  const cwd =
    workspace && isWithin(workspace, launch.cwd)
      ? pathInside(workspace) + launch.cwd.slice(workspace.length)
      : launch.cwd;
  const env = { ...relocated(plan.env, policy, { home: HOME, tmp: '/tmp', cwd }), ...lfsStandIn(plan, '/tmp') };
  const readable = [...(policy.readable ?? []), ...(hasOverlays ? [] : layers.layers.map(homeIn))];
  const view = resolveView({ ...policy, readable }, { ...launch, env }, [...settings.values()]);

  const overlays = hasOverlays ? toolchainOverlays(view.toolchains, layers) : new Map<string, Overlay>();
  const bare = view.toolchains.filter((root) => !overlays.has(root));
  const moved = policy.network ? copyShims(bare, scratch) : new Map<string, string>();
  // pnpm would put its store in the workspace, on finding that the home is another mount.
  const store = join(HOME, '.local/share/pnpm/store');
  settings.set('.config/pnpm/rc', `${settings.get('.config/pnpm/rc') ?? ''}\nstore-dir=${store}\n`);
  furnish(home, view, settings, (path) => [...overlays.keys()].some((root) => isWithin(root, path)));
  if (hasOverlays && isLayered) overlays.set(HOME, overlayOf(home, 'home', layers));
  else moved.set(HOME, home);
  writeFileSync(join(scratch, 'blank'), '');
  const accounts = accountsWith(HOME);
  if (accounts !== undefined) writeFileSync(join(scratch, 'accounts'), accounts);

  const start = ({ argv, env }: Omit<Launch, 'cwd'>): Promise<T> => {
    const wrapper = bubblewrapCommand({ view, overlays, moved, scratch }, policy, cwd);
    return run({ argv: [...wrapper, ...argv], cwd: launch.cwd, env: { ...env, pnpm_config_store_dir: store } });
  };
  if (policy.network !== 'internet') return start({ argv: launch.argv, env });
  const { BRIDGE_FOLDER, withBridge } = await import('./network/bridge.ts');
  moved.set(BRIDGE_FOLDER, join(scratch, 'bridge'));
  return withBridge(
    { argv: launch.argv, env },
    { folder: join(scratch, 'bridge'), configured: policy.registries },
    start,
  );
}

async function inSeatbelt<T>(plan: Plan, run: Run<T>): Promise<T> {
  const { launch, policy, settings, scratch } = plan;
  const [home, tmp] = [homeFolderOf(plan, false), join(scratch, 'tmp')];
  const env = { ...relocated(plan.env, policy, { home, tmp, cwd: launch.cwd }), ...lfsStandIn(plan, tmp) };
  const readable = [...(policy.readable ?? []), ...policy.home.layers.map(homeIn)];
  const view = resolveView({ ...policy, readable, writable: [...policy.writable, home, tmp] }, { ...launch, env }, [
    ...settings.values(),
  ]);
  furnish(home, view, settings, () => false);

  const configured = policy.network ? policy.registries.join(' ') : '';
  const isConfigured = (port: number): boolean =>
    new RegExp(`(localhost|127\\.0\\.0\\.1|\\[::1\\]):${port}\\b`).test(configured);
  const closedPorts = policy.network === true ? [] : listeningPorts().filter((port) => !isConfigured(port));
  const wrapper = seatbeltCommand({
    ...view,
    network: policy.network,
    closedPorts,
    systemTemp: realpathSync(tmpdir()),
  });
  const command = {
    argv: [...wrapper, ...launch.argv],
    // To Seatbelt, the address by which a JVM reaches its own loopback is not `localhost`.
    env: withJavaOptions(env, ['-Djava.net.preferIPv4Stack=true']),
  };
  const start = (inside: Omit<Launch, 'cwd'>): Promise<T> => run({ ...inside, cwd: launch.cwd });
  if (policy.network !== 'internet') return start(command);
  const { withProxy } = await import('./network/bridge.ts');
  return withProxy(command, policy.registries, start);
}

/** The folder on disk that becomes the home. Without overlays, it is given what the layers hold. */
function homeFolderOf({ policy: { home, homeFolder }, scratch }: Plan, hasOverlays: boolean): string {
  const throwaway = homeFolder ?? join(scratch, 'home');
  if (hasOverlays) return throwaway;
  const folder = home.keep ? homeIn(home.keep) : throwaway;
  copyLayers(folder, home);
  return folder;
}

function lfsStandIn({ policy: { lfsStore }, scratch }: Plan, tmp: string): Record<string, string> {
  if (!lfsStore || !existsSync(lfsStore)) return {};
  mkdirSync(join(scratch, 'tmp/lfs'));
  symlinkSync(join(lfsStore, 'objects'), join(scratch, 'tmp/lfs/objects'));
  return { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'lfs.storage', GIT_CONFIG_VALUE_0: `${tmp}/lfs` };
}
