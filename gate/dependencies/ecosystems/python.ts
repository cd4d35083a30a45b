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
import { normalName, originOf, readRequirements, requirementOf, satisfies } from './python-requirements.ts';

const groups = tableOf(texts);
const indexes = listOf(section({ url: text }));
const PlaceSchema = section({
  version: text,
  git: text,
  url: text,
  path: text,
  index: text,
  source: text,
  workspace: z.boolean().catch(false),
});
/** A version, a table, or a table for each platform. */
const places = tableOf(
  z.preprocess((value) => [typeof value === 'string' ? { version: value } : value].flat(), listOf(PlaceSchema)),
);
const UvSchema = section({
  'dev-dependencies': texts,
  'override-dependencies': texts,
  'constraint-dependencies': texts,
  sources: places,
  index: indexes,
  'index-url': text,
  'extra-index-url': texts,
  'find-links': texts,
});
const PyprojectSchema = z.object({
  project: section({ name: text, version: text, dependencies: texts, 'optional-dependencies': groups }),
  'dependency-groups': groups,
  'build-system': section({ requires: texts }),
  tool: section({
    uv: UvSchema,
    poetry: section({
      dependencies: places,
      'dev-dependencies': places,
      group: tableOf(section({ dependencies: places })),
      source: indexes,
    }),
    pdm: section({ 'dev-dependencies': groups, source: indexes }),
  }),
});

export const python: Readers = {
  manifests: [
    [FILES.pyproject, readPyproject],
    [FILES.uvSettings, (toml) => ({ requires: [], registries: indexesOf(UvSchema.parse(parseToml(toml))) })],
    [FILES.setupPy, readSetupPy],
    [FILES.setupCfg, readSetupCfg],
    [FILES.requirements, readRequirements],
  ],
  locks: [[FILES.pythonLock, readLock]],
  satisfies,
};

function readPyproject(toml: string): Manifest {
  const { project, tool, ...rest } = PyprojectSchema.parse(parseToml(toml));
  const { uv, poetry, pdm } = tool;
  const lists = [project['optional-dependencies'], rest['dependency-groups'], pdm['dev-dependencies']];
  const sources = new Map(placed(uv.sources).map(({ name, source, path }) => [name, { source, path }]));
  const self = normalName(project.name);
  const listed = [
    ...project.dependencies,
    ...uv['dev-dependencies'],
    ...lists.flatMap((each) => Object.values(each).flat()),
  ]
    .flatMap(requirementOf)
    .map((each) => ({ ...each, ...(each.name === self ? { path: '.' } : sources.get(each.name)) }));
  const tables = [
    poetry.dependencies,
    poetry['dev-dependencies'],
    ...Object.values(poetry.group).map((group) => group.dependencies),
  ];
  const overrides = [
    ...[...uv['override-dependencies'], ...uv['constraint-dependencies']].flatMap(requirementOf),
    ...placed(uv.sources),
  ];
  return {
    self: { name: self, version: project.version },
    requires: [
      ...listed,
      ...tables.flatMap(placed).filter(({ name }) => name !== 'python'),
      ...rest['build-system'].requires.flatMap(requirementOf).map((each) => ({ ...each, optional: true })),
      ...overrides.map((each) => ({ ...each, role: 'override' as const })),
    ],
    registries: [
      ...indexesOf(uv),
      ...[...poetry.source, ...pdm.source].flatMap(({ url }) => (url ? addressOf(url) : [])),
    ],
  };
}

function placed(table: z.infer<typeof places>): Requirement[] {
  return Object.entries(table).flatMap(([name, variants]) =>
    variants.map(({ version, git, url, path, index, source, workspace }) => {
      const location = git || url || path || (workspace ? '.' : '');
      const origin = location ? originOf(location) : { source: index || source || undefined };
      return { name: normalName(name), version: version || location || '*', ...origin };
    }),
  );
}

function indexesOf(uv: z.infer<typeof UvSchema>): string[] {
  const urls = [...uv.index.map(({ url }) => url), uv['index-url'], ...uv['extra-index-url'], ...uv['find-links']];
  return urls.filter((url) => url.includes('://')).map(addressOf);
}

const STRING = String.raw`"[^"\n]*"|'[^'\n]*'`;
const LITERAL_LIST = new RegExp(
  String.raw`\w*(?:requi|deps|dependenc|extras)\w*["']?\s*[=:]\s*(\{[^}]*\}|[[(](?:${STRING}|#.*|[^\])"'#])*)`,
  'gi',
);

/** It is a program, so only the lists that it spells out are read. */
function readSetupPy(code: string): Manifest {
  const strings = [...code.matchAll(LITERAL_LIST)].flatMap(([, list = '']) => [
    ...list.matchAll(new RegExp(String.raw`#.*|(${STRING})(\s*:)?`, 'g')),
  ]);
  return {
    requires: strings.flatMap(([, string, isKey]) => (string && !isKey ? requirementOf(string.slice(1, -1)) : [])),
  };
}

function readSetupCfg(ini: string): Manifest {
  const lines = ini.split(/^(?=\[)/m).flatMap((part) => {
    const key = part.startsWith('[options.extras_require]')
      ? String.raw`[\w.-]+`
      : String.raw`\w+_requires?(?<!python_requires)`;
    const values = [...part.matchAll(new RegExp(String.raw`^${key}\s*[=:](.*(?:\r?\n(?:[ \t#].*)?)*)`, 'gm'))];
    return values.flatMap(([, value = '']) => value.split('\n'));
  });
  return readRequirements(lines.filter((line) => !/^\s*(file:|%\()/.test(line)).join('\n'));
}

const named = listOf(section({ name: text }));
const LockSchema = z.object({
  package: listOf(
    section({
      name: text,
      version: text,
      source: section({ registry: text, git: text, url: text, type: text, editable: text, virtual: text }),
      metadata: section({ 'requires-dist': named, 'requires-dev': tableOf(named) }),
    }),
  ),
});

/** uv and Poetry both list `[[package]]`. */
function readLock(toml: string): Lock {
  const packages = LockSchema.parse(parseToml(toml)).package;
  const own = packages.filter(({ source }) => source.editable || source.virtual);
  return {
    direct: Object.fromEntries(
      own.map(({ source, metadata }) => [
        source.editable || source.virtual,
        [metadata['requires-dist'], ...Object.values(metadata['requires-dev'])]
          .flat()
          .map(({ name }) => normalName(name)),
      ]),
    ),
    packages: packages.map(({ name, version, source: { registry, git, url, type } }) => {
      const index = type === 'legacy' ? url : registry;
      const origin = index ? { registry: addressOf(index) } : { source: originOf(git || url).source };
      return { name: normalName(name), version, ...origin };
    }),
  };
}
