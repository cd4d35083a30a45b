import type { Readers } from './ecosystem.ts';

// Which files belong to which package manager. The readers are loaded only once such a file has changed.

const named = (pattern: string): RegExp => new RegExp(`(^|/)(${pattern})$`);

export const FILES = {
  packageJson: named('package\\.json'),
  pnpmWorkspace: named('pnpm-workspace\\.yaml'),
  nodeSettings: named('\\.npmrc|\\.yarnrc(\\.yml)?|bunfig\\.toml'),
  npmLock: named('package-lock\\.json|npm-shrinkwrap\\.json'),
  pnpmLock: named('pnpm-lock\\.yaml'),
  yarnLock: named('yarn\\.lock'),
  bunLock: named('bun\\.lock'),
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
};

export interface Ecosystem {
  manifests: RegExp[];
  locks: RegExp[];
  load(): Promise<Readers>;
}

export const ECOSYSTEMS: Ecosystem[] = [
  {
    manifests: [FILES.packageJson, FILES.pnpmWorkspace, FILES.nodeSettings],
    locks: [FILES.npmLock, FILES.pnpmLock, FILES.yarnLock, FILES.bunLock],
    load: async () => (await import('./ecosystems/node.ts')).node,
  },
  {
    manifests: [FILES.pyproject, FILES.uvSettings, FILES.setupPy, FILES.setupCfg, FILES.requirements],
    locks: [FILES.pythonLock],
    load: async () => (await import('./ecosystems/python.ts')).python,
  },
  {
    manifests: [FILES.cargoToml, FILES.cargoSettings],
    locks: [FILES.cargoLock],
    load: async () => (await import('./ecosystems/cargo.ts')).cargo,
  },
  { manifests: [FILES.goMod], locks: [FILES.goSum], load: async () => (await import('./ecosystems/go.ts')).go },
  {
    manifests: [FILES.pom, FILES.gradleScript, FILES.gradleCatalog, FILES.gradleProperties],
    locks: [],
    load: async () => (await import('./ecosystems/jvm.ts')).jvm,
  },
];

export function ecosystemOf(path: string): Ecosystem | undefined {
  return ECOSYSTEMS.find(({ manifests, locks }) => [...manifests, ...locks].some((pattern) => pattern.test(path)));
}

export function isLockFile(path: string): boolean {
  return ECOSYSTEMS.some(({ locks }) => locks.some((pattern) => pattern.test(path)));
}
