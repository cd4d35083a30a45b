import { parse as parseJsonc } from 'jsonc-parser';
import { parseAllDocuments, parse as parseYaml } from 'yaml';
import * as z from 'zod';
import { type Format, type Lock, type Locked, listOf, section, tableOf, text } from '../ecosystem.ts';
import { FILES } from '../files.ts';
import { downloadOf, originOf, splitName } from './node-specs.ts';

export const nodeLocks: Format<Lock>[] = [
  [FILES.npmLock, readNpm],
  [FILES.pnpmLock, readPnpm],
  [FILES.yarnLock, (lock) => (/^__metadata:/m.test(lock) ? readYarn(lock) : readClassicYarn(lock))],
  [FILES.bunLock, readBun],
  [FILES.bunBinaryLock, refuseBinary],
];

const table = tableOf(z.unknown());
const lists = { dependencies: table, devDependencies: table, optionalDependencies: table };
const ListsSchema = section(lists);

function namesIn({ dependencies, devDependencies, optionalDependencies }: z.infer<typeof ListsSchema>): string[] {
  return Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies });
}

function directOf(folders: [folder: string, lists: z.infer<typeof ListsSchema>][]): Lock['direct'] {
  return Object.fromEntries(folders.map(([folder, each]) => [folder || '.', namesIn(each)]));
}

const NpmEntrySchema = section({ name: text, version: text, resolved: text, ...lists });
const NpmSchema = z.object({ packages: tableOf(NpmEntrySchema), dependencies: table });

function readNpm(json: string): Lock {
  const { packages, dependencies } = NpmSchema.parse(JSON.parse(json));
  const entries = Object.entries(packages);
  if (entries.length === 0) return { packages: nestedPackages(dependencies) };
  return {
    direct: directOf(entries.filter(([path]) => !path.includes('node_modules/'))),
    packages: entries.flatMap(([path, entry]) => {
      const name = path.split('node_modules/').slice(1).at(-1);
      if (name === undefined) return [];
      const alias = entry.name && entry.name !== name ? { source: `npm:${entry.name}` } : {};
      return { name, version: entry.version, ...alias, ...downloadOf(entry.name || name, entry.resolved) };
    }),
  };
}

/** The first version of the format. */
function nestedPackages(dependencies: Record<string, unknown>): Locked[] {
  return Object.entries(dependencies).flatMap(([name, value]) => {
    const { version, resolved, dependencies: nested } = NpmEntrySchema.parse(value);
    return [{ name, version, ...downloadOf(name, resolved || version) }, ...nestedPackages(nested)];
  });
}

const PnpmSchema = section({
  importers: tableOf(ListsSchema),
  packages: tableOf(section({ name: text, version: text, resolution: section({ tarball: text, repo: text }) })),
  ...lists,
});

function readPnpm(yaml: string): Lock {
  // A first document, where there are two, locks pnpm itself.
  const document = parseAllDocuments(yaml, { uniqueKeys: false }).at(-1);
  if (document?.errors[0]) throw document.errors[0];
  const lock = PnpmSchema.parse(document?.toJS());
  return {
    direct: directOf([['.', lock], ...Object.entries(lock.importers)]),
    packages: Object.entries(lock.packages).map(([key, { resolution, ...entry }]) => {
      const [name, version] = splitName(key.replace(/^\/(.+)\/(\d[^/_]*)(_.*)?$/, '$1@$2').replace(/^\/|\(.*/g, ''));
      const known = { name: entry.name || name, version: entry.version || version };
      return { ...known, ...downloadOf(known.name, resolution.tarball || resolution.repo) };
    }),
  };
}

function readYarn(yaml: string): Lock {
  const schema = tableOf(section({ version: text, resolution: text, ...lists }));
  const { __metadata, ...entries } = schema.parse(parseYaml(yaml, { schema: 'failsafe', uniqueKeys: false }));
  const resolved = Object.entries(entries).map(([key, entry]) => ({
    key,
    entry,
    spec: splitName(entry.resolution)[1],
  }));
  return {
    direct: directOf(
      resolved.flatMap(({ entry, spec }) => (spec.startsWith('workspace:') ? [[spec.slice(10), entry]] : [])),
    ),
    packages: resolved.map(({ key, entry, spec }) => {
      const [[name], [real]] = [splitName(key), splitName(entry.resolution)];
      const archive = new URLSearchParams(spec.split('::')[1]).get('__archiveUrl');
      const { source } = originOf(name, real === name ? spec.replace(/::.*/s, '') : `npm:${real}@0`);
      return { name, version: entry.version, source, ...(archive && downloadOf(real, archive)) };
    }),
  };
}

function readClassicYarn(lock: string): Lock {
  const packages = lock.split(/\n(?=[^\s#])/).flatMap((block) => {
    const field = (key: string): string => new RegExp(`^  "?${key}"? "?([^"\\s]+)`, 'm').exec(block)?.[1] ?? '';
    const descriptors = /^[^\s#].*(?=:\s*$)/m.exec(block)?.[0].replaceAll('"', '').split(', ') ?? [];
    return [...new Map(descriptors.map(splitName))].map(([name, spec]) => {
      const real = /^npm:(.+)/.exec(originOf(name, spec).source ?? '')?.[1] ?? name;
      return { name, version: field('version'), ...downloadOf(real, field('resolved')) };
    });
  });
  return { packages };
}

function readBun(jsonc: string): Lock {
  const lock = z.object({ workspaces: tableOf(ListsSchema), packages: tableOf(listOf(text)) }).parse(parseJsonc(jsonc));
  return {
    direct: directOf(Object.entries(lock.workspaces)),
    packages: Object.values(lock.packages).map(([descriptor = '', url = '']) => {
      const [name, version] = splitName(descriptor);
      return { name, version, source: originOf(name, version).source, ...downloadOf(name, url) };
    }),
  };
}

function refuseBinary(): never {
  throw new Error('it is binary. `bun install --save-text-lockfile` writes one that can be read.');
}
