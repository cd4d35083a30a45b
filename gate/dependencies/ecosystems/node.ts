import semver from 'semver';
import { parse as parseYaml } from 'yaml';
import * as z from 'zod';
import {
  addressOf,
  type Manifest,
  type Readers,
  type Requirement,
  section,
  tableOf,
  text,
  texts,
} from '../ecosystem.ts';
import { FILES } from '../files.ts';
import { nodeLocks } from './node-locks.ts';
import { originOf } from './node-specs.ts';

const specs = tableOf(text);
const catalogs = { catalog: specs, catalogs: tableOf(specs) };
const overrides = tableOf(z.unknown());

const PackageSchema = z.object({
  name: text,
  version: text,
  dependencies: specs,
  devDependencies: specs,
  optionalDependencies: specs,
  peerDependencies: specs,
  workspaces: z.preprocess(
    (value) => (Array.isArray(value) ? { packages: value } : value),
    section({ packages: texts, ...catalogs }),
  ),
  overrides,
  resolutions: overrides,
  pnpm: section({ overrides }),
  ...catalogs,
});
const WorkspaceSchema = section({ packages: texts, overrides, ...catalogs });

export const node: Readers = {
  manifests: [
    [FILES.packageJson, readPackage],
    [FILES.pnpmWorkspace, readWorkspace],
    [FILES.nodeSettings, (settings) => ({ requires: [], registries: registriesIn(settings) })],
  ],
  locks: nodeLocks,
  satisfies: (version, wanted) =>
    !semver.valid(version) ||
    !semver.validRange(wanted) ||
    semver.satisfies(version, wanted, { includePrerelease: true }),
};

function readPackage(json: string): Manifest {
  const manifest = PackageSchema.parse(JSON.parse(json));
  return {
    self: { name: manifest.name, version: manifest.version },
    members: manifest.workspaces.packages,
    requires: [
      ...[manifest.dependencies, manifest.devDependencies].flatMap((list) => required(list)),
      ...[manifest.optionalDependencies, manifest.peerDependencies].flatMap((list) => required(list, true)),
      ...[manifest, manifest.workspaces].flatMap(catalogued),
      ...[manifest.overrides, manifest.resolutions, manifest.pnpm.overrides].flatMap(overridden),
    ],
  };
}

function readWorkspace(yaml: string): Manifest {
  const workspace = WorkspaceSchema.parse(parseYaml(yaml));
  return {
    members: workspace.packages,
    requires: [...catalogued(workspace), ...overridden(workspace.overrides)],
    registries: registriesIn(yaml),
  };
}

function required(list: Record<string, string>, optional = false): Requirement[] {
  return Object.entries(list).map(([name, spec]) => ({ name, version: spec, optional, ...originOf(name, spec) }));
}

function catalogued({
  catalog,
  catalogs,
}: Pick<z.infer<typeof WorkspaceSchema>, 'catalog' | 'catalogs'>): Requirement[] {
  return [catalog, ...Object.values(catalogs)].flatMap((list) => required(list, true));
}

/** A key is a name, after any parents and before any range. npm nests them instead. */
function overridden(table: object): Requirement[] {
  return Object.entries(table).flatMap(([key, value]: [string, unknown]) => {
    const name = /((?:@[\w.-]+\/)?[\w.-]+)(@[^/]*)?$/.exec(key)?.[1] ?? key;
    if (typeof value === 'string') return { name, version: value, role: 'override', ...originOf(name, value) } as const;
    const { '.': own, ...nested } = overrides.parse(value);
    return overridden({ ...(own === undefined ? {} : { [key]: own }), ...nested });
  });
}

/** The four formats agree in naming a registry on a line that says so, or under a scope. */
function registriesIn(settings: string): string[] {
  const lines = settings.split('\n').filter((line) => /^(?!\s*[#;]).*(registry|\burl\b|@)/i.test(line));
  return lines.flatMap((line) => line.match(/https?:\/\/[^\s"',}]+/g) ?? []).map(addressOf);
}
