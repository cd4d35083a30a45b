import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { quote } from 'shell-quote';
import {
  type CommandRun,
  Exit,
  Failure,
  foldersAbove,
  ignoredAmong,
  onDisk,
  removeTree,
  statWithin,
  succeeded,
} from '../../gate/index.ts';
import type { Job } from '../job/job.ts';
import { type Manifest, recordManifest } from '../workspace/manifest.ts';
import { installScriptsOf } from '../workspace/package-manifests.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { EditPlan } from './plan.ts';

// Setup sees only the base. Where an install builds or copies the project, verifiers would test the old code.

const INSTALLS_PACKAGES = /(^|[\s;&|(])(npm|pnpm|yarn|bun)(\s|$)/;
const BUILD_SCRIPTS = ['install', 'postinstall', 'prepublish', 'prepare'];
/** What an install leaves without building anything. */
const NO_BUILD = /(^|\/)(node_modules|[^/]*[.-]lock(b|\.json|\.yaml)?|\.(yarn|pnp|husky|venv|env).*)$/;

/**
 * The builds that setup's install ran by itself, and that can be run again before the verifiers. Each is tried on the
 * base, so that one which needs the network is never held against a candidate.
 */
export async function repeatableBuilds(
  job: Job<EditPlan>,
  workspace: Workspace,
  runAsVerifier: (command: string) => Promise<CommandRun>,
): Promise<string[]> {
  if (!job.plan.setup.some((each) => INSTALLS_PACKAGES.test(each) && !each.includes('--ignore-scripts'))) return [];
  const { root, checkout } = workspace;
  const output = (await workspace.snapshot()).untracked.filter((path) => !NO_BUILD.test(path));
  const commands = buildCommands(root, output);
  if (commands.length === 0) return [];
  const before = new Map(
    [...(await ignoredAmong(checkout.git, output))].map((path) => [path, recordManifest(root, [path])]),
  );
  const builds: string[] = [];
  for (const command of commands) {
    job.phase('setup', `trying ${command} as a verifier would`);
    if (succeeded(await runAsVerifier(command))) builds.push(command);
    else job.note(`\`${command}\` fails without setup's reach, so what it builds is the base's.`);
  }
  // Kept as setup's output, it would count as touched after each build, and the install would never be reused.
  for (const [path, manifest] of builds.length === commands.length ? before : []) {
    if (isRewritten(root, manifest)) removeTree(onDisk(root, path));
  }
  return builds;
}

function isRewritten(root: string, manifest: Manifest): boolean {
  const stat = statWithin(root);
  const files = manifest.filter(([path]) => !stat(path)?.isDirectory());
  return files.length > 0 && files.every(([path, , changed]) => stat(path)?.ctimeMs !== changed);
}

/** The commands for the install scripts of the packages in which setup left `output`, the root's last. */
function buildCommands(root: string, output: string[]): string[] {
  const stat = statWithin(root);
  return [...new Set(output.flatMap((path) => [...foldersAbove(path), '.']))]
    .filter((folder) => stat(join(folder, 'package.json'))?.isFile())
    .sort((a, b) => Number(a === '.') - Number(b === '.') || a.localeCompare(b))
    .flatMap((folder) => {
      const scripts = installScriptsOf(new TextDecoder().decode(readFileSync(join(root, folder, 'package.json'))));
      const place = folder === '.' ? [] : ['--prefix', `./${folder}`];
      return BUILD_SCRIPTS.filter((name) => scripts.includes(name)).map((name) =>
        quote(['npm', ...place, 'run', name]),
      );
    });
}

/** pip and uv record where they installed a project from, and whether they linked to it. */
export function requireNoCopyOfBase(root: string, manifest: Manifest, verifiers: string[]): void {
  if (verifiers.some((command) => /\binstall\b|\b(uv|tox|nox|hatch)\b/.test(command))) return;
  const stat = statWithin(root);
  for (const [path] of manifest) {
    if (!path.endsWith('.dist-info/direct_url.json') || !stat(path)?.isFile()) continue;
    const origin = readFileSync(join(root, path), 'utf8');
    if (!origin.includes(`"${pathToFileURL(root)}"`) || /"editable": ?true/.test(origin)) continue;
    const message =
      'shows that setup installed a copy of the base, which the verifiers would test. Install it with `-e`.';
    throw new Failure(Exit.prerequisite, { code: 'copy_of_base', path, message });
  }
}
