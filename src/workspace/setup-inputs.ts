import { Mode } from '../../base/git/change.ts';
import type { Git } from '../../base/git/git.ts';
import { listTree, readObjects } from '../../base/git/objects.ts';
import type { Commit } from '../../base/git/repository.ts';
import { filesReadBy, isManifest } from './package-manifests.ts';

const PLAIN_FLAG = String.raw`(?: --?[\w=-]+| (?:--prefix|--dir|--cwd|-C|--filter|--workspace|-w)[ =][\w@./-]+)`;

/** Commands whose output follows from manifests and lock files alone. Any other may read any file. */
const INSTALLERS = [
  new RegExp(`^(npm|(corepack )?(pnpm|yarn)|bun)${PLAIN_FLAG}* (ci|install|i)${PLAIN_FLAG}*$`),
  new RegExp(`^((corepack )?yarn|cargo fetch|go mod download)${PLAIN_FLAG}*$`),
  /^(python[\d.]* -m venv|uv venv)( --?[\w=-]+)*( [\w.-]+)?$/,
  /^([\w./-]*pip3?|[\w./-]*python[\d.]* -m pip|uv pip) install( -q| --quiet| -r [\w./-]*requirements[\w./-]*| [a-z][\w=<>.-]*(?<!\.whl|\.gz|\.zip))+$/,
  /^cd [\w./-]+$/,
];

const INPUT_NAMES = new RegExp(
  `(^|/)(${[
    'package\\.json|package-lock\\.json|npm-shrinkwrap\\.json|pnpm-(lock|workspace)\\.yaml|yarn\\.lock|bun\\.lockb?',
    '\\.npmrc|\\.yarnrc(\\.yml)?|\\.pnpmfile\\.[cm]js|bunfig\\.toml|\\.nvmrc|\\.node-version|\\.tool-versions|binding\\.gyp',
    'Cargo\\.(toml|lock)|rust-toolchain(\\.toml)?|go\\.(mod|sum|work)|pyproject\\.toml|uv\\.(lock|toml)|\\.python-version',
    '[^/]*(requirements|constraints)[^/]*(/[^/]+)?|[^/]+\\.(patch|tgz|whl)|(\\.yarn|\\.cargo)/.+|\\.gitignore',
  ].join('|')})$`,
);

export function isSetupInput(path: string): boolean {
  return INPUT_NAMES.test(path);
}

/**
 * What of the repository the commands' output can depend on: the manifests where that is certain, or else the whole
 * commit and the tags, from which a build may take its version.
 */
export async function repositoryInputs(git: Git, base: Commit, commands: string[]): Promise<string[]> {
  if (commands.length === 0) return [];
  const inputs = onlyInstalls(commands) ? await installInputs(git, base.tree) : undefined;
  return inputs ?? [base.id, await git.text(['for-each-ref', 'refs/tags'])];
}

export function onlyInstalls(commands: string[]): boolean {
  const steps = commands.flatMap((command) => command.split('&&'));
  return steps.every((step) => INSTALLERS.some((installer) => installer.test(step.trim())));
}

/** Gives `undefined` if the install builds or copies the repository's own code. */
async function installInputs(git: Git, tree: string): Promise<string[] | undefined> {
  const entries = await listTree(git, tree);
  const inputs = entries.filter(({ path }) => isSetupInput(path));
  if (inputs.some(({ mode }) => mode === Mode.link)) return undefined;
  const manifests = inputs.filter(({ path }) => isManifest(path));
  const texts = await readObjects(
    git,
    manifests.map(({ oid }) => oid),
  );
  const read = new Set(manifests.flatMap(({ path }, at) => filesReadBy(path, new TextDecoder().decode(texts[at]))));
  if (read.has(undefined)) return undefined;
  return [...inputs, ...entries.filter(({ path }) => read.has(path))].map((entry) => JSON.stringify(entry));
}
