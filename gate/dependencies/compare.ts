import type { Reason } from '../../base/outcome.ts';
import type { Requirement } from './ecosystem.ts';
import { FILES } from './files.ts';
import { isLocal, type Packages } from './read.ts';

/** `from` is null for an addition, and `to` for a removal. */
export interface DependencyChange {
  name: string;
  from: string | null;
  to: string | null;
}

/** What the manifests ask for differently, and the direct dependencies that only a lock file moves. */
export function changesBetween(before: Packages, after: Packages): DependencyChange[] {
  const listed = (packages: Packages, path: string): Requirement[] =>
    packages.manifests.get(path)?.requires.filter((each) => each.role !== 'indirect' && !isLocal(each)) ?? [];
  const paths = [...new Set([...before.manifests.keys(), ...after.manifests.keys()])].filter(
    (path) => !after.unreadable.has(path),
  );
  const declared = merged(paths.flatMap((path) => differences(listed(before, path), listed(after, path))));
  const unmoved = new Set(paths.flatMap((path) => listed(after, path).map(({ name }) => name)));
  for (const { name } of declared) unmoved.delete(name);
  const locked = [...after.locks].flatMap(([path, lock]) =>
    FILES.goSum.test(path) ? [] : differences(before.locks.get(path)?.packages ?? [], lock.packages),
  );
  return [...declared, ...merged(locked.filter(({ name, from, to }) => from && to && unmoved.has(name)))];
}

type Versioned = Pick<Requirement, 'name' | 'version'>;

function differences(before: Versioned[], after: Versioned[]): DependencyChange[] {
  const [old, now] = [versionsByName(before), versionsByName(after)];
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((name) => {
    const [from = new Set<string>(), to = new Set<string>()] = [old.get(name), now.get(name)];
    const [lost, gained] = [[...from].filter((each) => !to.has(each)), [...to].filter((each) => !from.has(each))];
    if (lost.length + gained.length === 0) return [];
    const shown = (part: string[], whole: Set<string>): string | null =>
      (part.length > 0 ? part : [...whole]).join(', ') || null;
    return { name, from: shown(lost, from), to: shown(gained, to) };
  });
}

function versionsByName(list: Versioned[]): Map<string, Set<string>> {
  const versions = new Map<string, Set<string>>();
  // An address may hold a password, which no report should repeat.
  for (const { name, version } of list)
    versions.set(name, (versions.get(name) ?? new Set()).add(version.replace(/(?<=:\/\/)[^/]*@/, '')));
  return versions;
}

/** One entry for each name, and none for a dependency that only moved to another file. */
function merged(changes: DependencyChange[]): DependencyChange[] {
  return [...new Set(changes.map(({ name }) => name))].flatMap((name) => {
    const side = (key: 'from' | 'to'): string | null =>
      [...new Set(changes.flatMap((each) => (each.name === name && each[key]) || []))].sort().join(', ') || null;
    return side('from') === side('to') ? [] : { name, from: side('from'), to: side('to') };
  });
}

/** Packages, sources and registries that the base does not use. */
export function noveltiesBetween(before: Packages, after: Packages, isAllowed: (name: string) => boolean): Reason[] {
  const [old, now] = [usesOf(before), usesOf(after)];
  const known = new Set(old.flatMap(({ name, isDirect }) => (isDirect && name) || []));
  const added = now.filter(({ name = '', isDirect }) => isDirect && !known.has(name));
  const sources = new Set(old.map(({ name, source }) => `${name} ${source}`));
  const registries = new Set(old.map(({ registry }) => registry));
  const present = new Set(old.map(({ name }) => name));
  // Consent to a new package covers the registry that it is locked to, for whatever else it brings along.
  const brought = new Set(
    now.flatMap(({ name, registry }) => (added.some((each) => each.name === name) ? registry : [])),
  );
  // A lock file spells out a declared source in its own way, often down to the revision.
  const declared = new Set(now.flatMap(({ name, source, isLocked }) => (source && !isLocked ? name : [])));

  const isNewOrigin = ({ name, source, registry, isLocked }: Use): boolean => {
    if (source) return !sources.has(`${name} ${source}`) && !(isLocked && declared.has(name));
    return (
      registry !== undefined && !registries.has(registry) && (present.has(name) || !name || !brought.has(registry))
    );
  };
  const fresh = added.filter(({ name = '' }) => !isAllowed(name));
  const moved = now.filter(
    (use) => isNewOrigin(use) && ![use.name, use.registry].some((each) => each && isAllowed(each)),
  );
  const novelties = [
    ...fresh.map(({ path, name = '', source }) => ({
      code: 'new_dependency',
      path,
      subject: name,
      what: `adds the dependency ${name}${source ? `, from ${source}` : ''}`,
    })),
    ...moved.map(({ path, name, source, registry }) => ({
      code: 'new_dependency_source',
      path,
      subject: registry ?? name,
      what: `takes ${name ?? 'packages'} from ${source ?? registry}, which the base does not`,
    })),
  ];
  return novelties
    .filter(({ subject }, at) => novelties.findIndex((each) => each.subject === subject) === at)
    .map(({ code, path, subject, what }) => ({
      code,
      path,
      message: `${what}. To agree: --allow-dependency ${subject}`,
    }));
}

/** A mention of a package, or of a registry alone. */
interface Use {
  path: string;
  name?: string;
  source?: string;
  registry?: string;
  isDirect?: boolean;
  isLocked?: boolean;
}

function usesOf({ manifests, locks }: Packages): Use[] {
  return [
    ...[...manifests].flatMap(([path, { requires, registries = [] }]) => [
      ...requires
        .filter((each) => !isLocal(each))
        .map(({ name, source, role }) => ({ path, name, source, isDirect: !role })),
      ...registries.map((registry) => ({ path, registry })),
    ]),
    ...[...locks].flatMap(([path, { packages }]) => packages.map((each) => ({ ...each, path, isLocked: true }))),
  ];
}
