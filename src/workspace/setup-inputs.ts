import { type Git, readObjects } from '../../gate/index.ts';

/** Commands whose output follows from manifests and lock files alone. Any other may read any file. */
const INSTALLERS = [
  /^(npm (ci|install|i)|(corepack )?(pnpm (install|i)|yarn( install)?)|bun install)( --?[\w=-]+)*$/,
  /^(cargo fetch|go mod download)( --?[\w=-]+)*$/,
  /^(python[\d.]* -m venv|uv venv)( --?[\w=-]+)*( [\w.-]+)?$/,
  /^([\w./-]*pip3?|[\w./-]*python[\d.]* -m pip|uv pip) install( -q| --quiet| -r [\w./-]*requirements[\w./-]*| [a-z][\w=<>.-]*(?<!\.whl|\.gz|\.zip))+$/,
];

const INPUT_NAMES = new RegExp(
  `(^|/)(${[
    'package\\.json|package-lock\\.json|npm-shrinkwrap\\.json|pnpm-(lock|workspace)\\.yaml|yarn\\.lock|bun\\.lockb?',
    '\\.npmrc|\\.yarnrc(\\.yml)?|\\.pnpmfile\\.[cm]js|bunfig\\.toml|\\.nvmrc|\\.node-version|\\.tool-versions|binding\\.gyp',
    'Cargo\\.(toml|lock)|rust-toolchain(\\.toml)?|go\\.(mod|sum|work)|pyproject\\.toml|uv\\.lock|\\.python-version',
    '[^/]*(requirements|constraints)[^/]*(/[^/]+)?|[^/]+\\.patch|(\\.yarn|\\.cargo)/.+|\\.gitignore',
  ].join('|')})$`,
);

/** In a manifest, these make the install build or copy the repository's own files. */
const READS_SOURCE =
  /"((pre|post)?(install|prepare)|prepublish|injected)"\s*:|"(file|portal):|^\s*(-e|--editable|-r|-c|\.|file:)|injectWorkspacePackages/m;

/** Common install scripts that read no source. husky is switched off in jobs. */
const INERT_SCRIPT = /"\w+"\s*:\s*"(husky( install)?|(npx (-y |--yes )?)?only-allow \w+)( \|\| (true|exit 0))?"/g;

export function isSetupInput(path: string): boolean {
  return INPUT_NAMES.test(path);
}

/** What the commands' output can depend on: the manifests where that is certain, or else the whole tree. */
export async function setupInputs(git: Git, tree: string, commands: string[]): Promise<string[]> {
  if (commands.length === 0) return [];
  const steps = commands.flatMap((command) => command.split('&&')).map((step) => step.trim());
  if (!steps.every((step) => INSTALLERS.some((installer) => installer.test(step)))) return [tree];
  const entries = await git.fields(['ls-tree', '-r', '-z', tree]);
  const inputs = entries.filter((entry) => isSetupInput(entry.slice(entry.indexOf('\t') + 1)));
  const manifests = inputs.filter((entry) => /package\.json$|requirements|pnpm-workspace/.test(entry));
  const texts = await readObjects(
    git,
    manifests.map((entry) => entry.split(/[ \t]/)[2] ?? ''),
  );
  const builds =
    inputs.some((entry) => entry.endsWith('binding.gyp')) ||
    texts.some((text) => READS_SOURCE.test(String(text).replace(INERT_SCRIPT, '')));
  return builds ? [tree] : inputs;
}
