import { type ParseError, parse as parseJsonc } from 'jsonc-parser';
import * as z from 'zod';
import {
  type Lock,
  type Manifest,
  type Readers,
  type Requirement,
  section,
  tableOf,
  text,
  texts,
} from '../ecosystem.ts';
import { FILES } from '../files.ts';
import { node } from './node.ts';
import { splitName } from './node-specs.ts';

export const deno: Readers = {
  manifests: [
    [FILES.denoConfig, readImportMap],
    [FILES.denoLock, importedByCode],
  ],
  locks: [[FILES.denoLock, readLock]],
  satisfies: node.satisfies,
};

const ImportMapSchema = z.object({ imports: tableOf(text), scopes: tableOf(tableOf(text)) });

function readImportMap(jsonc: string): Manifest {
  const errors: ParseError[] = [];
  const { imports, scopes } = ImportMapSchema.parse(parseJsonc(jsonc, errors, { allowTrailingComma: true }));
  if (errors.length > 0) throw new Error('it is not JSON');
  return { requires: [imports, ...Object.values(scopes)].flatMap(Object.values).flatMap(requirementOf) };
}

/** A package of npm keeps its name, and one of JSR its prefix. A module on the web is named by its address. */
function requirementOf(specifier: string): Requirement[] {
  const [, registry, descriptor] = /^(npm|jsr):\/?(.+)/.exec(specifier) ?? [];
  if (descriptor !== undefined) {
    const [path, rest] = splitName(descriptor);
    const name = path.replace(/^((?:@[^/]+\/)?[^/]+).*/, '$1');
    return [{ name: registry === 'jsr' ? `jsr:${name}` : name, version: rest.split('/')[0] || '*' }];
  }
  if (!/^https?:/.test(specifier)) return [];
  const { host, pathname } = new URL(specifier);
  const [, name = pathname.replace(/\/[^/]*\.\w+$/, ''), version = '*'] = /^(.*?[^/])@([^/]+)/.exec(pathname) ?? [];
  return [{ name: host + name, version }];
}

const members = { dependencies: texts, packageJson: section({ dependencies: texts }) };
const packages = { specifiers: tableOf(text), jsr: tableOf(section({ dependencies: texts })) };
const LockSchema = z.object({
  ...packages,
  // Where version 3 has them.
  packages: section(packages),
  remote: tableOf(text),
  workspace: section({ ...members, members: tableOf(section(members)) }),
});

function parseLock(json: string): z.infer<typeof LockSchema> {
  const lock = LockSchema.parse(JSON.parse(json));
  return Object.keys(lock.packages.specifiers).length > 0 ? { ...lock, ...lock.packages } : lock;
}

/** Code may import a package that no manifest names. Only the lock file then shows it. */
function importedByCode(json: string): Manifest {
  const { specifiers, jsr, remote, workspace } = parseLock(json);
  const projects = [workspace, ...Object.values(workspace.members)];
  const askers = [...projects, ...projects.map(({ packageJson }) => packageJson), ...Object.values(jsr)];
  const explained = new Set(askers.flatMap((each) => each.dependencies.flatMap(requirementOf)).map(({ name }) => name));
  const all = Object.keys({ ...specifiers, ...remote }).flatMap(requirementOf);
  return { requires: all.filter(({ name }) => !explained.has(name)) };
}

function readLock(json: string): Lock {
  return {
    packages: Object.entries(parseLock(json).specifiers).flatMap(([specifier, resolved]) =>
      // Its peers follow an underscore, and version 3 puts the name first.
      requirementOf(specifier).map(({ name }) => ({ name, version: /(?:^|@)(\d[^_]*)/.exec(resolved)?.[1] ?? '' })),
    ),
  };
}
