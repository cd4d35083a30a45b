// Which files belong to which package manager.

const named = (pattern: string): RegExp => new RegExp(`(^|/)(${pattern})$`);

export const FILES = {
  packageJson: named('package\\.json'),
  pnpmWorkspace: named('pnpm-workspace\\.yaml'),
  nodeSettings: named('\\.npmrc|\\.yarnrc(\\.yml)?|bunfig\\.toml'),
  npmLock: named('package-lock\\.json|npm-shrinkwrap\\.json'),
  pnpmLock: named('pnpm-lock\\.yaml'),
  yarnLock: named('yarn\\.lock'),
  bunLock: named('bun\\.lock'),
  bunBinaryLock: named('bun\\.lockb'),
  denoConfig: named('deno\\.jsonc?|import[-_]map\\.json'),
  denoLock: named('deno\\.lock'),
  pyproject: named('pyproject\\.toml'),
  uvSettings: named('uv\\.toml'),
  setupPy: named('setup\\.py'),
  setupCfg: named('setup\\.cfg'),
  requirements: named('[^/]*(requirements|constraints)[^/]*(/[^/]+)?\\.(txt|in|pip|lock)'),
  pythonLock: named('uv\\.lock|poetry\\.lock'),
  cargoToml: named('Cargo\\.toml'),
  cargoSettings: named('\\.cargo/config(\\.toml)?'),
  cargoLock: named('Cargo\\.lock'),
  goMod: named('go\\.(mod|work)'),
  goSum: named('go\\.sum'),
  pom: named('pom\\.xml'),
  gradleScript: named('[^/]+\\.gradle(\\.kts)?'),
  gradleCatalog: named('[^/]+\\.versions\\.toml'),
  gradleProperties: named('gradle\\.properties'),
  other: named(
    [
      '(Pipfile|Gemfile)(\\.lock)?|[^/]+\\.gemspec|composer\\.(json|lock)|mix\\.(exs|lock)|pubspec\\.(yaml|lock)',
      'Package\\.(swift|resolved)|vcpkg\\.json|conanfile\\.(txt|py)|build\\.sbt|[^/]+\\.[cf]sproj|Directory\\.Packages\\.props',
    ].join('|'),
  ),
};

const ECOSYSTEMS = {
  node: {
    manifests: [FILES.packageJson, FILES.pnpmWorkspace, FILES.nodeSettings],
    locks: [FILES.npmLock, FILES.pnpmLock, FILES.yarnLock, FILES.bunLock, FILES.bunBinaryLock],
  },
  deno: { manifests: [FILES.denoConfig], locks: [FILES.denoLock] },
  python: {
    manifests: [FILES.pyproject, FILES.uvSettings, FILES.setupPy, FILES.setupCfg, FILES.requirements],
    locks: [FILES.pythonLock],
  },
  cargo: { manifests: [FILES.cargoToml, FILES.cargoSettings], locks: [FILES.cargoLock] },
  go: { manifests: [FILES.goMod], locks: [FILES.goSum] },
  jvm: { manifests: [FILES.pom, FILES.gradleScript, FILES.gradleCatalog, FILES.gradleProperties], locks: [] },
  other: { manifests: [FILES.other], locks: [] },
};

export type Ecosystem = keyof typeof ECOSYSTEMS;

const NAMES = Object.keys(ECOSYSTEMS) as Ecosystem[];

export function ecosystemOf(path: string): Ecosystem | undefined {
  return NAMES.find((name) =>
    Object.values(ECOSYSTEMS[name])
      .flat()
      .some((pattern) => pattern.test(path)),
  );
}

export function isLockFile(path: string): boolean {
  return NAMES.some((name) => ECOSYSTEMS[name].locks.some((pattern) => pattern.test(path)));
}

/** Lock files whose packages we do not read. */
const OTHER_LOCKS = named('(Pipfile|pdm|Gemfile|composer|flake|pubspec|mix)\\.lock');

/** A lock file of any package manager, whether or not we read its packages. */
export function isAnyLockFile(path: string): boolean {
  return isLockFile(path) || OTHER_LOCKS.test(path);
}
