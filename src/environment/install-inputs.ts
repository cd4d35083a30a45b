import { posix } from 'node:path';
import * as z from 'zod';
import { Mode } from '../../base/git/change.ts';
import type { Git } from '../../base/git/git.ts';
import { listTree, readObjects } from '../../base/git/objects.ts';
import { type Ecosystem, ecosystemOf, FILES } from '../../gate/dependencies/files.ts';
import type { Split } from './installers.ts';

/** What an install reads besides manifests and lock files. */
const OTHER_INPUTS: Partial<Record<Ecosystem, RegExp>> = {
  node: /(^|\/)(\.pnpmfile\.[cm]js|\.nvmrc|\.node-version|binding\.gyp|[^/]+\.(patch|tgz)|\.yarn\/.+)$/,
  python: /(^|\/)(\.python-version|poetry\.toml|MANIFEST\.in|VERSION|_*(version|about)_*\.py|[^/]+\.whl)$/,
  cargo: /(^|\/)rust-toolchain(\.toml)?$/,
  go: /(^|\/)go\.work\.sum$/,
  jvm: /(^|\/)(mvnw|gradlew|[^/]+\.lockfile|(\.mvn|gradle|buildSrc|build-logic)\/.+)$/,
};
const TOOL_VERSIONS = /(^|\/)(\.tool-versions|\.?mise\.toml)$/;
/** An editable install notes which packages there are and their version, and wants its README and licence. */
const PYTHON_PACKAGE = /^([^/]+\/){1,2}__init__\.py$/;
const PYTHON_NOTICE = /^(README|LICEN[CS]E)[^/]*$/;

export interface InstallInputs {
  /** Changes whenever the install's output could. */
  digest: string[];
  /** Whether a change to this path could alter the digest. */
  dependsOn(path: string): boolean;
}

/** Gives `undefined` if the install builds or copies the repository's own code, and so depends on all of it. */
export async function installInputs(git: Git, tree: string, split: Split): Promise<InstallInputs | undefined> {
  const isInput = (path: string): boolean =>
    TOOL_VERSIONS.test(path) ||
    [...split.ecosystems].some((each) => ecosystemOf(path) === each || OTHER_INPUTS[each]?.test(path));
  const isOutlined = (path: string): boolean =>
    split.editable && (PYTHON_PACKAGE.test(path) || PYTHON_NOTICE.test(path));
  const entries = split.ecosystems.size > 0 ? await listTree(git, tree) : [];
  const [inputs, outlined] = [
    entries.filter(({ path }) => isInput(path)),
    entries.filter(({ path }) => isOutlined(path)),
  ];
  if (inputs.some(({ mode }) => mode === Mode.link)) return undefined;

  const manifests = inputs.filter(({ path }) => READERS.some(([name]) => name.test(path)));
  const oids = [...new Set([...manifests, ...outlined].map(({ oid }) => oid))];
  const blobs = new Map((await readObjects(git, oids)).map((blob, at) => [oids[at], new TextDecoder().decode(blob)]));
  const reads = manifests.map(({ path, oid }) =>
    READERS.find(([name]) => name.test(path))?.[1](blobs.get(oid) ?? '', path, split),
  );
  const read = new Set((await Promise.all(reads)).flat());
  if (read.has(undefined)) return undefined;
  return {
    digest: [
      ...[...inputs, ...entries.filter(({ path }) => read.has(path))].map((entry) => JSON.stringify(entry)),
      ...outlined.map(({ path, oid }) => `${path} ${blobs.get(oid)?.match(/^_*version\w*\b.*=.*/gim) ?? ''}`),
    ],
    dependsOn: (path) => isInput(path) || isOutlined(path) || read.has(path),
  };
}

/** Gives the other files that installing from a manifest reads, or `undefined` if it may read any. */
type Reader = (text: string, path: string, split: Split) => string[] | undefined | Promise<string[] | undefined>;

const anyIf = (condition: boolean): string[] | undefined => (condition ? undefined : []);

/** Looked for anywhere, since overrides, resolutions and catalogs can hold these too. */
const COPIES_SOURCE = /["' ](file|portal|exec):|"injected"|injectWorkspacePackages/;
/** An editable install, a path, or a further file that is not named as requirements are. */
const LOCAL_REQUIREMENT = /^\s*(-[ercf]|--(editable|requirement|constraint|find-links)|\.)|file:|\/|\.(gz|zip)\b/m;
const NOT_LOCAL = /https?:\S+|(^|\s)#.*|^-[rc] *[\w-]*(requirements|constraints)[\w-]*\.txt/gm;
const PURE_BACKEND = /^(setuptools|hatchling|flit(_core|_scm)?|poetry|pdm|uv_build)\b/;
const BUILDS_OR_COPIES =
  /ext[-_]modules|cmdclass|cffi_modules|cython|setuptools[-_]rust|mypyc|backend-path|force-include|hooks\.(?!vcs|fancy)|poetry\.build|^build *= *["']\S+\.py|@ *file:/im;

const READERS: [RegExp, Reader][] = [
  [/(^|\/)binding\.gyp$/, () => undefined],
  [
    FILES.packageJson,
    (text, path, split) =>
      COPIES_SOURCE.test(text) ? undefined : filesReadByPackage(posix.dirname(path), text, split),
  ],
  [FILES.pnpmWorkspace, (text) => anyIf(COPIES_SOURCE.test(text))],
  [FILES.requirements, (text) => anyIf(LOCAL_REQUIREMENT.test(text.replace(NOT_LOCAL, '')))],
  ...[FILES.pyproject, FILES.setupPy, FILES.setupCfg].map((name): [RegExp, Reader] => [name, filesReadByProject]),
];

async function filesReadByProject(text: string, path: string, { editable }: Split): Promise<string[] | undefined> {
  if (!editable) return [];
  const backend = /^build-backend *= *["'](.*)/m.exec(text)?.[1] ?? 'setuptools';
  if (!PURE_BACKEND.test(backend) || BUILDS_OR_COPIES.test(text)) return undefined;
  if (!FILES.pyproject.test(path)) return [];
  try {
    return anyIf(copiesFolder((await import('smol-toml')).parse(text)));
  } catch {
    return undefined;
  }
}

const DEPENDENCY_TABLE = /^((dev-)?dependencies|sources)$/;

/** Whether a dependency is a path that is installed as a copy. */
function copiesFolder(value: unknown, inDependencies = false): boolean {
  if (typeof value !== 'object' || value === null) return false;
  const { path, editable, develop } = value as Record<string, unknown>;
  if (inDependencies && typeof path === 'string') return editable !== true && develop !== true;
  return Object.entries(value).some(([key, inner]) =>
    copiesFolder(inner, inDependencies || DEPENDENCY_TABLE.test(key)),
  );
}

const strings = z.record(z.string(), z.string()).optional();

const PackageSchema = z.object({
  scripts: strings,
  dependencies: strings,
  devDependencies: strings,
  optionalDependencies: strings,
  peerDependencies: strings,
  bin: z.union([z.string(), strings]),
  directories: strings,
});

const INSTALL_SCRIPT = /^((pre|post)?(install|prepare|dependencies)|prepublish|pnpm:devPreinstall)$/;
/** Common steps of install scripts that read no source. */
const INERT_STEP =
  /^(npx (-y |--yes )?)?((husky|lefthook)( install)?|simple-git-hooks|patch-package|only-allow \w+|git config [\w./ -]+|is-ci|true|exit 0)$/;
const LOCAL_PACKAGE = /^(\.|~?\/)|^[^:]*\.(tgz|tar|tar\.gz)$/;

function filesReadByPackage(folder: string, text: string, { runsScripts }: Split): string[] | undefined {
  const manifest = parsePackage(text);
  if (!manifest) return undefined;
  const { scripts = {}, bin = {}, directories, ...dependencies } = manifest;
  const isLocal = Object.values(dependencies).some((list) =>
    Object.values(list ?? {}).some((spec) => LOCAL_PACKAGE.test(spec)),
  );
  const builds = Object.entries(scripts).some(
    ([name, code]) => INSTALL_SCRIPT.test(name) && !code.split(/&&|\|\|/).every((step) => INERT_STEP.test(step.trim())),
  );
  // Before version 11, npm runs a workspace's `prepare` even when told to ignore scripts.
  if (isLocal || (builds && (runsScripts || folder !== '.'))) return undefined;
  // A workspace's commands are linked only if their files exist.
  if (folder === '.') return [];
  if (directories?.bin !== undefined) return undefined;
  return (typeof bin === 'string' ? [bin] : Object.values(bin)).map((file) => posix.join(folder, file));
}

function parsePackage(text: string): z.infer<typeof PackageSchema> | undefined {
  try {
    return PackageSchema.parse(JSON.parse(text), { jitless: true });
  } catch {
    return undefined;
  }
}
