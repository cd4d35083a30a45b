import type { Ecosystem } from '../../gate/dependencies/files.ts';

/** Setup's commands, cut where they stop merely installing. */
export interface Split {
  install: string[];
  ecosystems: Set<Ecosystem>;
  /** Whether the install links the Python project itself. */
  editable: boolean;
  /** Whether the install runs the scripts of package.json. */
  runsScripts: boolean;
  build: string[];
}

/** Maven fetches a test framework's adapter only once it has a test class. This runs no test. */
export const MAVEN_DOWNLOAD = "test -Dtest='*#none' -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false";
/** To list their checksums, Gradle downloads the files of every configuration. */
export const GRADLE_DOWNLOAD = '--write-verification-metadata sha256 --dry-run help';

const WORD = String.raw`[\w@./,:-]+`;
/** A published package, by its name and perhaps its version. */
const TOOL = String.raw`(@[\w-]+/)?[a-z][\w-]*((@|==)[\w.]+)?`;
const flags = (...withValue: string[]): string => String.raw`(?: (?:${withValue.join('|')}) ${WORD}| --?[\w=@./,:-]+)*`;
const NODE_FLAGS = flags('--prefix', '--dir', '--cwd', '-C', '--filter', '--workspace', '-w', '--registry');
const PYTHON_FLAGS = flags('--group', '--extra', '--extras', '--with', '--without', '--only', '-E', '--python', '-p');
/** Not those that name a file to read, or that move its downloads. */
const MAVEN_FLAGS = String.raw`(?: (?:-pl|--projects|-P|-T) ${WORD}| (?!-Dmaven\.repo|--?(?:g?s|f)\w*=?\S*\.xml)--?[\w=.,:-]+)*`;
const PIP_FLAG = '-[qU]+|--(quiet|upgrade|pre|require-hashes|no-(deps|cache-dir|input)|disable-pip-version-check)';
const PIP_ARGUMENT = [
  PIP_FLAG,
  String.raw`--group [\w-]+|(-i|--(extra-)?index-url)[ =]https?://${WORD}`,
  String.raw`-[rc] [\w./-]*(requirements|constraints)[\w./-]*\.(txt|in|lock)`,
  String.raw`-e ["']?\\?\.(\\?\[[\w,\\-]+\])?["']?`,
  String.raw`["']?[a-z][\w=<>!~,.[\]-]*(?<!\.whl|\.gz|\.zip)["']?`,
].join('|');

/** Commands whose output follows from manifests and lock files alone. Any other may read any file. */
const INSTALLERS: [Ecosystem, string][] = [
  ['node', `(npm|(corepack )?(pnpm|yarn)|bun)${NODE_FLAGS} (ci|install|i)${NODE_FLAGS}`],
  ['node', `(corepack )?yarn${NODE_FLAGS}`],
  ['python', String.raw`(python[\d.]* -m venv|uv venv)${PYTHON_FLAGS}( [\w.-]+)?`],
  [
    'python',
    String.raw`([\w./-]*pip3?|[\w./-]*python[\d.]* -m pip|uv pip)( (${PIP_FLAG}))* install( (${PIP_ARGUMENT}))+`,
  ],
  ['python', `(uv sync|poetry install)(?!.* --no-editable)${PYTHON_FLAGS}`],
  ['node', 'npx playwright install( [a-z-]+)*'],
  ['node', `npm (install|i) (-g|--global)( ${TOOL})+`],
  ['python', `(pipx|uv tool) install ${TOOL}`],
  ['cargo', `(cargo install|rustup (component|target) add)( (--locked|${TOOL}))+`],
  ['go', String.raw`go install \w[\w./-]*@[\w.-]+`],
  ['cargo', `cargo fetch${flags('--target', '--manifest-path')}`],
  ['go', 'go mod download( -x| all)*'],
  ['jvm', String.raw`(mvn|\./mvnw)${MAVEN_FLAGS}( dependency:(go-offline|resolve|resolve-plugins)${MAVEN_FLAGS})+`],
  ['jvm', `(mvn|./mvnw)${MAVEN_FLAGS} ${MAVEN_DOWNLOAD.replace('*', '[*]')}${MAVEN_FLAGS}`],
  ['jvm', `(gradle|./gradlew)( --?[\\w-]+| -[DP][\\w=.,:-]+)* ${GRADLE_DOWNLOAD}`],
];
const PATTERNS = INSTALLERS.map(([ecosystem, pattern]) => ({
  ecosystem,
  pattern: new RegExp(String.raw`^(\w+=[\w./:-]* )*${pattern}$`),
}));

/** These only set up the shell, so the rest of their command needs them again. */
const SHELL_STATE = /^(cd [\w./-]+|(\.|source) [\w./-]+\/bin\/activate)$/;
const EDITABLE = / -e |uv sync|poetry install/;
const IGNORES_SCRIPTS = / --ignore-scripts(?: |$)/;

/** `mvnw` downloads its own jar to here, where a project has not committed it. */
export const MAVEN_WRAPPER = /(^|\/)\.mvn\/wrapper\//;

/** All that it is run for goes to the home folder, but for its wrapper. Every later run of the tool would rewrite what else it leaves. */
export function onlyDownloads(command: string): boolean {
  const { ecosystems, build } = splitSetup([command]);
  return [...ecosystems].join() === 'jvm' && build.length === 0;
}

export function splitSetup(commands: string[]): Split {
  const split: Split = { install: [], ecosystems: new Set(), editable: false, runsScripts: false, build: [] };
  for (const [at, command] of commands.entries()) {
    // What follows `||` or `&` depends on the whole of the list before it.
    const parts = /\|\||(?<![&>])&(?![&>])/.test(command) ? [command] : command.split('&&');
    const steps = parts.map((part) => part.trim());
    const kinds = steps.map((step) => PATTERNS.find(({ pattern }) => pattern.test(step))?.ecosystem);
    const other = steps.findIndex((step, index) => !kinds[index] && !SHELL_STATE.test(step));
    const end = kinds.slice(0, other < 0 ? undefined : other).findLastIndex(Boolean) + 1;
    const head = steps.slice(0, end);
    for (const kind of kinds.slice(0, end)) if (kind) split.ecosystems.add(kind);
    split.editable ||= head.some((step) => EDITABLE.test(step));
    split.runsScripts ||= head.some((step, index) => kinds[index] === 'node' && !IGNORES_SCRIPTS.test(step));
    if (end > 0) split.install.push(other < 0 ? command : head.join(' && '));
    if (other < 0) continue;
    const rest = [...head.filter((step) => SHELL_STATE.test(step)), parts.slice(end).join('&&').trim()];
    return { ...split, build: [rest.join(' && '), ...commands.slice(at + 1)] };
  }
  return split;
}
