import { posix } from 'node:path';
import { LIBRARY } from '../conventions.ts';
import { nodesOf, partOf, type Syntax, tagged } from '../syntax/tree.ts';

const NPM_PACKAGE = /(?:\bfrom\s*|\b(?:require|import)\()["']@?\w/;

/** One name that an import brings in. */
export interface Import {
  /** `*` for all that the module has, and empty for a module that is loaded for its effects. */
  name: string;
  /** The name that the module gives it. */
  original: string;
  /** As a path. A relative one starts at the repository's root, with `./`. */
  origin: string;
  at: Syntax;
}

export function importsOf(root: Syntax, path: string): Import[] {
  return tagged(root, 'import').flatMap((at) => {
    const module = originOf(partOf(at, 'origin'), path);
    // Rust nests its lists, and each level adds to the path.
    const lists = nodesOf(at).filter(({ type }) => type === 'scoped_use_list');
    const routeTo = (part: Syntax): string[] =>
      lists.filter((list) => nodesOf(list).includes(part)).map((list) => originOf(list.kids[0], path));
    const parts = tagged(at, 'imported').flatMap((part) => (part.type === 'record' ? part.kids : part));
    if (parts.length === 0) return { name: '', original: '', origin: module, at };
    return parts.map((part): Import => {
      const words = nodesOf(part).flatMap(({ type, token }) =>
        /^(?:name|member)$/.test(type) || token === '*' ? token : [],
      );
      if (part === at && module)
        return { name: partOf(at, 'alias')?.token ?? posix.basename(module), original: '', origin: module, at };
      const isAliased = part.type === 'pair' || /\sas\s/.test(part.source);
      const route = isAliased ? words.slice(0, -1) : words;
      const isWhole =
        (route[0] === '*' && isAliased) ||
        (part.type === 'name' && partOf(at, 'origin')?.type !== 'dotted_name' && /["']/.test(at.source));
      if (isWhole) return { name: words.at(-1) ?? '', original: '', origin: module, at };
      const origin = [module, ...routeTo(part), ...route.slice(0, -1)].filter(Boolean).join('/');
      return { name: words.at(-1) ?? '', original: route.at(-1) ?? '', origin, at };
    });
  });
}

/** Whether `now` names the thing that `old` did, by another route that the candidate did not lay. */
export function isSameImport(
  old: Import,
  now: Import,
  moves: Map<string, string>,
  isNew: (module: string) => boolean,
): boolean {
  const [from, to] = [old, now].map(({ origin, original }) => posix.join(origin, original)) as [string, string];
  const isLaid = to.split('/').some(isNew);
  if (from === to || (!isLaid && entryOf(old) !== undefined && entryOf(old) === entryOf(now))) return true;
  const isLibrary = [old, now].every(({ origin, original }) => LIBRARY.test(origin || original));
  if (old.original !== now.original && !(isLibrary && (!old.original || !now.original))) return false;
  const modules = [...moves].map((paths) => paths.map(moduleOf) as [string, string]);
  const names = (origin: string, module: string): boolean =>
    `/${module}`.endsWith(`/${origin.replace(/^(?:\.|crate|@|~)\//, '')}`);
  if (
    modules.some(
      ([was, heir]) => (names(old.origin, was) && names(now.origin, heir)) || (names(from, was) && names(to, heir)),
    )
  )
    return true;
  if (isLaid || (old.origin.endsWith('/strict') && !now.origin.endsWith('/strict'))) return false;
  // A package may pass on what one of its modules defines.
  return isLibrary || old.origin.startsWith(`${now.origin}/`);
}

/** A major version often moves a package's main export to `default` or to a name like its own, and out of `lib/`. */
function entryOf({ origin, original, at }: Import): string | undefined {
  if (!NPM_PACKAGE.test(at.source)) return undefined;
  const [, name = '', rest = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(posix.join(origin, original)) ?? [];
  const letters = (text: string): string => text.toLowerCase().replace(/[-_]/g, '');
  const words = name.split(/[/-]/);
  const ownNames = ['default', 'lib', 'dist', letters(posix.basename(name)), words.at(-1)];
  return [name, ...rest.split('/').filter((part) => !ownNames.includes(letters(part)))].join('/');
}

export function moduleOf(path: string): string {
  return path.replace(/\.(?:[cm]?[jt]sx?|py|rs|java|php)$/, '').replace(/\/(?:index|__init__|mod)$/, '');
}

function originOf(origin: Syntax | undefined, path: string): string {
  if (!origin) return '';
  const nodes = nodesOf(origin);
  const quoted = nodes.find(({ type }) => type === 'string');
  if (!quoted) return nodes.flatMap(({ type, token }) => (type === 'name' ? token : [])).join('/');
  const module = quoted.token.startsWith('.')
    ? `./${moduleOf(posix.join(posix.dirname(path), quoted.token))}`
    : quoted.token;
  const members = nodes.flatMap(({ type, token }) => (type === 'member' ? token : []));
  return [module.replace(/^node:|\/v\d+(?=\/|$)|\/$/g, ''), ...members].join('/');
}
