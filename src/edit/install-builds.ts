import { mkdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { quote } from 'shell-quote';
import { isWithin, removeTree } from '../../base/files.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import { statWithin } from '../../gate/snapshot/disk.ts';
import { foldersAbove, ignoredAmong } from '../../gate/snapshot/walk.ts';
import { recordManifest } from '../workspace/manifest.ts';
import { installScriptsOf } from '../workspace/package-manifests.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { EditPlan } from './plan.ts';

// A Node install runs the project's own `prepare` script, on the base. Verifiers that use what it built would test
// the old code, so such a build is run again before them.

const BUILD_SCRIPTS = ['install', 'postinstall', 'prepublish', 'prepare'];
/** What an install leaves without building anything. */
const NO_BUILD = /(^|\/)(node_modules|[^/]*[.-]lock(b|\.json|\.yaml)?|\.(yarn|pnp|husky|venv|env).*)$/;

export interface Builds {
  /** In an order that works. */
  repeatable: string[];
  /** These need more than a verifier may do, such as the network. */
  unrepeatable: string[];
}

/**
 * Tries each build on the base, from nothing, as it will be run for a candidate. What they make again is left out of
 * the workspace, and the rest of setup's output is put back as it was.
 */
export async function tryInstallBuilds(
  { setup, copy }: EditPlan,
  workspace: Workspace,
  untracked: string[],
  passesAsVerifier: (command: string) => Promise<boolean>,
): Promise<Builds> {
  const { root, slot } = workspace;
  const runsScripts = setup.length > 0 && !setup.some((command) => command.includes('--ignore-scripts'));
  const output = (runsScripts ? untracked : []).filter(
    (path) => !NO_BUILD.test(path) && !copy.some((copied) => isWithin(path, copied)),
  );
  const commands = buildCommands(root, output);
  if (commands.length === 0) return { repeatable: [], unrepeatable: [] };

  const aside = join(slot, 'aside');
  removeTree(aside);
  mkdirSync(aside);
  const contents = output.map((path) => recordManifest(root, [path]));
  for (const [at, path] of output.entries()) renameSync(onDisk(root, path), join(aside, `${at}`));
  const builds = await inWorkingOrder(commands, passesAsVerifier);
  const stat = statWithin(root);
  const remade = contents.map((manifest) => manifest.every(([path]) => stat(path)));
  const ignored = await ignoredAmong(workspace.checkout.git, output);
  for (const [at, path] of output.entries()) {
    removeTree(onDisk(root, path));
    if (remade[at] && ignored.has(path) && builds.unrepeatable.length === 0) continue;
    mkdirSync(onDisk(root, dirname(path)), { recursive: true });
    renameSync(join(aside, `${at}`), onDisk(root, path));
  }
  removeTree(aside);
  return builds;
}

/** One package's build may need another's, so those that fail are tried again for as long as any succeeds. */
async function inWorkingOrder(commands: string[], passes: (command: string) => Promise<boolean>): Promise<Builds> {
  const [repeatable, unrepeatable]: [string[], string[]] = [[], []];
  for (const command of commands) ((await passes(command)) ? repeatable : unrepeatable).push(command);
  if (repeatable.length === 0 || unrepeatable.length === 0) return { repeatable, unrepeatable };
  const later = await inWorkingOrder(unrepeatable, passes);
  return { repeatable: [...repeatable, ...later.repeatable], unrepeatable: later.unrepeatable };
}

/** The commands for the install scripts of the packages in which setup left `output`. */
function buildCommands(root: string, output: string[]): string[] {
  const stat = statWithin(root);
  return [...new Set([...output.flatMap(foldersAbove).sort(), ...(output.length > 0 ? ['.'] : [])])]
    .filter((folder) => stat(join(folder, 'package.json'))?.isFile())
    .flatMap((folder) => {
      const scripts = installScriptsOf(new TextDecoder().decode(readFileSync(join(root, folder, 'package.json'))));
      const npm = folder === '.' ? ['npm'] : ['npm', '--prefix', `./${folder}`];
      return BUILD_SCRIPTS.filter((name) => scripts.includes(name)).map((name) =>
        quote([...npm, 'run', name, '--if-present']),
      );
    });
}
