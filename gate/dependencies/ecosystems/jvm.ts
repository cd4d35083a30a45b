import { XMLParser } from 'fast-xml-parser';
import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import { addressOf, type Manifest, type Readers, type Requirement, section, tableOf, text } from '../ecosystem.ts';
import { FILES } from '../files.ts';

export const jvm: Readers = {
  manifests: [
    [FILES.pom, readPom],
    [FILES.gradleScript, readGradle],
    [FILES.gradleCatalog, readCatalog],
    [
      FILES.gradleProperties,
      (properties) => ({ requires: [], variables: pairs(properties, /^([\w.-]+) *= *(\S+)/gm) }),
    ],
  ],
  locks: [],
  satisfies: () => true,
};

const artifact = { groupId: text, artifactId: text, version: text };
const ArtifactSchema = section({ ...artifact, scope: text, systemPath: text, url: text });
const ProjectSchema = section({ ...artifact, parent: section(artifact), properties: tableOf(text) });
const ARTIFACT =
  /\/(dependencies\/dependency|plugins\/plugin|extensions\/extension|annotationProcessorPaths\/\w+|parent)$/;

function readPom(xml: string): Manifest {
  const { project } = new XMLParser({ parseTagValue: false }).parse(xml, true) as { project?: unknown };
  const { parent, properties, ...own } = ProjectSchema.parse(project);
  const [group, version] = [own.groupId || parent.groupId, own.version || parent.version];
  const elements = elementsOf(project, '');
  const at = (place: RegExp): [string, unknown][] => elements.filter(([path]) => place.test(path));
  return {
    self: { name: `${group}:${own.artifactId}`, version },
    members: ['.', ...at(/\/modules\/module$/).map(([, folder]) => text.parse(folder))],
    variables: { ...properties, 'project.version': version },
    requires: at(ARTIFACT).map(([path, element]): Requirement => {
      const { groupId, artifactId, version, scope, systemPath } = ArtifactSchema.parse(element);
      const owner = groupId.replace(/^\$\{(project\.)?(parent\.)?groupId\}$/, group) || 'org.apache.maven.plugins';
      const onlySteers = path.includes('/dependencyManagement/') && scope !== 'import';
      return {
        name: `${owner}:${artifactId}`,
        version: version || 'managed',
        role: onlySteers ? 'override' : undefined,
        path: systemPath.replace(/^\$\{(project\.)?basedir\}/, '.') || undefined,
      };
    }),
    registries: at(/ies\/(repository|pluginRepository)$/).map(([, each]) => addressOf(ArtifactSchema.parse(each).url)),
  };
}

/** Every element with its path, since profiles and plugins nest their own dependencies. */
function elementsOf(element: unknown, path: string): [string, unknown][] {
  if (Array.isArray(element)) return element.flatMap((each) => elementsOf(each, path));
  const children = typeof element === 'object' && element ? Object.entries(element) : [];
  return [[path, element], ...children.flatMap(([name, child]) => elementsOf(child, `${path}/${name}`))];
}

const COORDINATES = /["']([a-z][\w.-]*:[a-z][\w.-]*)(?::([^"':@\s]+)[^"'\s]*)?["']/gi;
const NAMED = /group\s*[:=]\s*["'](.+?)["'],\s*name\s*[:=]\s*["'](.+?)["'](?:,\s*version\s*[:=]\s*["']?([^"'\s,)]+))?/g;
const PLUGIN = /\bid[\s(]+["']([\w.-]+)["'][\s)]*\.?version[\s(]+["']?([^"'\s)]+)/g;
const REPOSITORY =
  /\b(?:maven|ivy)\s*(?:\(|\{[^}]*?[uU]rl)[^"'}\n]*["'](\w+:\/\/[^"']+)|\bapply\b.*?["'](\w+:\/\/[^"']+)/g;

/** A script is a program, so only what it spells out is read. */
function readGradle(script: string): Manifest {
  const code = script.replace(/(^|\s)\/\/.*/g, '');
  const found = [
    ...[...code.matchAll(COORDINATES), ...code.matchAll(PLUGIN)].map(([, name, version]) => [name, version]),
    ...[...code.matchAll(NAMED)].map(([, group, name, version]) => [`${group}:${name}`, version]),
  ];
  return {
    requires: found.map(([name = '', version = 'managed']) => ({
      name,
      version: version.replace(/\$(\w+)/, '$${$1}'),
    })),
    registries: [...code.matchAll(REPOSITORY)].map(([, url, applied]) => addressOf(url ?? applied ?? '')),
    variables: pairs(code, /(\w+)\s*=\s*["'](\d[^"']*)["']/g),
  };
}

const VersionSchema = z.preprocess(
  (value) => (typeof value === 'string' ? { require: value } : value),
  section({ ref: text, strictly: text, require: text, prefer: text }),
);
const entries = tableOf(
  z.preprocess(
    (value) =>
      typeof value === 'string' ? { module: value.replace(/:\d.*/, ''), version: /:(\d.*)/.exec(value)?.[1] } : value,
    section({ module: text, id: text, group: text, name: text, version: VersionSchema }),
  ),
);
const CatalogSchema = z.object({ versions: tableOf(VersionSchema), libraries: entries, plugins: entries });

function readCatalog(toml: string): Manifest {
  const { versions, libraries, plugins } = CatalogSchema.parse(parseToml(toml));
  const requires = [...Object.values(libraries), ...Object.values(plugins)].map(
    ({ module, id, group, name, version }) => {
      const { strictly, require, prefer } = versions[version.ref] ?? version;
      return { name: module || id || `${group}:${name}`, version: strictly || require || prefer || 'managed' };
    },
  );
  return { requires };
}

function pairs(source: string, pattern: RegExp): Record<string, string> {
  return Object.fromEntries([...source.matchAll(pattern)].map(([, name = '', value = '']) => [name, value]));
}
