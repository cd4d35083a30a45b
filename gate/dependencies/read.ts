import { posix } from 'node:path';
import { minimatch } from 'minimatch';
import { Mode } from '../../base/git/change.ts';
import type { Git } from '../../base/git/git.ts';
import { listTree, readObjects } from '../../base/git/objects.ts';
import { messageOf } from '../../base/outcome.ts';
import type { Format, Lock, Manifest, Readers, Requirement } from './ecosystem.ts';
import { type Ecosystem, ecosystemOf } from './files.ts';

export const READERS: Record<Ecosystem, () => Promise<Readers>> = {
  node: async () => (await import('./ecosystems/node.ts')).node,
  deno: async () => (await import('./ecosystems/deno.ts')).deno,
  python: async () => (await import('./ecosystems/python.ts')).python,
  cargo: async () => (await import('./ecosystems/cargo.ts')).cargo,
  go: async () => (await import('./ecosystems/go.ts')).go,
  jvm: async () => (await import('./ecosystems/jvm.ts')).jvm,
  other: async () => (await import('./ecosystems/other.ts')).other,
};

/** What one tree says of one ecosystem's packages, by the path of each file. */
export interface Packages {
  manifests: Map<string, Manifest>;
  locks: Map<string, Lock>;
  /** With the cause. */
  unreadable: Map<string, string>;
}

/** Reads the ecosystem's files among those that `wanted` accepts. */
export async function readPackages(
  git: Git,
  tree: string,
  readers: Readers,
  wanted: (path: string) => boolean,
): Promise<Packages> {
  const formats = [...readers.manifests, ...readers.locks];
  const files = (await listTree(git, tree)).filter(
    ({ path }) => formats.some(([name]) => name.test(path)) && wanted(path),
  );
  const contents = await readObjects(
    git,
    files.map(({ oid }) => oid),
  );
  const unreadable = new Map<string, string>();
  const readAll = <T>(kinds: Format<T>[]): Map<string, T> => {
    const read = new Map<string, T>();
    for (const [at, { path, mode }] of files.entries()) {
      const reader = kinds.find(([name]) => name.test(path))?.[1];
      if (!reader) continue;
      try {
        if (mode === Mode.link) throw new Error('it is a link');
        read.set(path, reader(decode(contents[at])));
      } catch (error) {
        unreadable.set(path, messageOf(error).split('\n')[0] ?? '');
      }
    }
    return read;
  };
  return { manifests: resolved(readAll(readers.manifests), readers), locks: readAll(readers.locks), unreadable };
}

/** Each package of a lock file with its version, or `undefined` if it cannot be read. */
export async function lockedIn(path: string, bytes: Buffer | undefined): Promise<string[] | undefined> {
  const ecosystem = ecosystemOf(path);
  const read = ecosystem && (await READERS[ecosystem]()).locks.find(([name]) => name.test(path))?.[1];
  try {
    return [...new Set(read?.(decode(bytes)).packages.map(({ name, version }) => `${name} ${version}`))].sort();
  } catch {
    return undefined;
  }
}

/** PowerShell's `pip freeze >` writes UTF-16, which pip reads. */
export function decode(bytes: Buffer | undefined): string {
  return new TextDecoder(bytes?.[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes).replaceAll('\r\n', '\n');
}

/** Whether the manifest at `path` is in the workspace of one in `folder`, or of any. */
export function isMember(manifests: Map<string, Manifest>, path: string, folder?: string): boolean {
  return [...manifests].some(([owner, { members = [] }]) => {
    const root = posix.dirname(owner);
    const matches = (glob: string): boolean => minimatch(path, posix.join(root, glob, posix.basename(path)));
    const isExcluded = members.some((glob) => glob.startsWith('!') && matches(glob.slice(1)));
    return root === (folder ?? root) && !isExcluded && members.some((glob) => !glob.startsWith('!') && matches(glob));
  });
}

/** Fills in variables, marks the workspace's own packages, and takes paths from the root. */
function resolved(manifests: Map<string, Manifest>, { satisfies }: Readers): Map<string, Manifest> {
  const shared: Manifest['variables'] = Object.assign({}, ...[...manifests.values()].map((each) => each.variables));
  const workspaces = new Map([...manifests].filter(([, { members }]) => members?.length));
  const own = new Map(
    [...manifests].flatMap(([path, { self }]) =>
      self && isMember(workspaces, path) ? [[self.name, self.version]] : [],
    ),
  );
  return new Map(
    [...manifests].map(([file, manifest]) => {
      const complete = ({ path, ...requirement }: Requirement): Requirement => {
        const { name, source } = requirement;
        const version = requirement.version.replace(
          /\$\{([\w.-]+)\}/g,
          (whole, key: string) => manifest.variables?.[key] ?? shared?.[key] ?? whole,
        );
        const isOwn = !source && own.has(name) && satisfies(own.get(name) ?? '', version);
        const place = path ?? (isOwn ? '.' : undefined);
        if (place === undefined) return { ...requirement, version };
        const fromRoot = /^[/~]/.test(place) ? place : posix.join(posix.dirname(file), place);
        return {
          ...requirement,
          version,
          path: fromRoot,
          source: /^([/~]|\.\.(\/|$))/.test(fromRoot) ? fromRoot : undefined,
        };
      };
      return [file, { ...manifest, requires: manifest.requires.map(complete) }];
    }),
  );
}

/** Whether it is part of the repository. A path that leads outside counts as a source. */
export function isLocal({ path, source }: Requirement): boolean {
  return path !== undefined && source === undefined;
}
