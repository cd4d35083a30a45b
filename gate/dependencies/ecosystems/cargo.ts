import semver from 'semver';
import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import {
  addressOf,
  type Lock,
  listOf,
  type Manifest,
  type Readers,
  type Requirement,
  section,
  tableOf,
  text,
  texts,
} from '../ecosystem.ts';
import { FILES } from '../files.ts';

const crates = tableOf(
  z.preprocess(
    (value) => (typeof value === 'string' ? { version: value } : value),
    section({
      version: text,
      package: text,
      git: text,
      rev: text,
      tag: text,
      branch: text,
      path: text,
      registry: text,
      workspace: z.boolean().catch(false),
    }),
  ),
);
const lists = {
  dependencies: crates,
  'dev-dependencies': crates,
  'build-dependencies': crates,
  dev_dependencies: crates,
  build_dependencies: crates,
};
const patch = tableOf(crates);
const ManifestSchema = z.object({
  package: section({ name: text, version: text }),
  workspace: section({ dependencies: crates }),
  target: tableOf(section(lists)),
  patch,
  replace: crates,
  ...lists,
});
const addresses = tableOf(section({ index: text, registry: text, git: text }));
const SettingsSchema = z.object({ registries: addresses, source: addresses, patch });
const LockSchema = z.object({
  package: listOf(section({ name: text, version: text, source: text, dependencies: texts })),
});

export const cargo: Readers = {
  manifests: [
    [FILES.cargoToml, readManifest],
    [FILES.cargoSettings, readSettings],
  ],
  locks: [[FILES.cargoLock, readLock]],
  satisfies(version, wanted) {
    const range = wanted.replace(/(^|,)\s*(?=\d[^*,]*(,|$))/g, ' ^').replaceAll(',', ' ');
    return !semver.validRange(range) || semver.satisfies(version, range, { includePrerelease: true });
  },
};

function readManifest(toml: string): Manifest {
  const { package: self, workspace, target, patch, replace, ...own } = ManifestSchema.parse(parseToml(toml));
  return {
    self,
    requires: [
      ...[own, ...Object.values(target)].flatMap((each) => Object.values(each)).flatMap(required),
      ...required(workspace.dependencies).map((each) => ({ ...each, optional: true })),
      ...overridden([replace, ...Object.values(patch)]),
    ],
  };
}

function readSettings(toml: string): Manifest {
  const { registries, source, patch } = SettingsSchema.parse(parseToml(toml));
  const urls = [...Object.values(registries), ...Object.values(source)].flatMap((each) => Object.values(each));
  return { requires: overridden(Object.values(patch)), registries: urls.filter(Boolean).map(addressOf) };
}

function required(table: z.infer<typeof crates>): Requirement[] {
  return Object.entries(table).map(([key, crate]) => ({
    name: crate.package || key,
    version: crate.version || crate.rev || crate.tag || crate.branch || crate.git || crate.path || 'workspace',
    source: crate.git ? addressOf(crate.git) : crate.registry || undefined,
    path: crate.workspace ? '.' : crate.path || undefined,
  }));
}

function overridden(tables: z.infer<typeof crates>[]): Requirement[] {
  return tables.flatMap(required).map((each) => ({ ...each, role: 'override' }));
}

function readLock(toml: string): Lock {
  const packages = LockSchema.parse(parseToml(toml)).package;
  const own = packages.filter(({ source }) => !source);
  return {
    direct: Object.fromEntries(
      own.map(({ name, dependencies }) => [name, dependencies.map((each) => each.replace(/ .*/, ''))]),
    ),
    packages: packages.map(({ name, version, source }) => ({
      name,
      version,
      ...(source && { [source.startsWith('git+') ? 'source' : 'registry']: addressOf(source) }),
    })),
  };
}
