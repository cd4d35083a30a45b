import { existsSync, readlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isWithin, lstatIfPresent, realPath } from '../files.ts';
import { ACCOUNTS } from './home/account.ts';
import type { Overlay } from './home/overlay.ts';
import { ISOLATION } from './isolation.ts';
import { INSIDE, pathInside } from './plain-path.ts';
import type { Rule, SandboxPolicy } from './policy.ts';
import { ruleAt, type View } from './rules.ts';

export interface Mounts {
  view: View;
  /** By the path that each is mounted at. */
  overlays: Map<string, Overlay>;
  /** Writable folders, by the path that each is seen at. */
  moved: Map<string, string>;
  /** A private folder that holds `tmp/`, `progress/`, an empty file `blank`, and perhaps a list of `accounts`. */
  scratch: string;
}

const MOST_LINKS = 40;
const PROGRESS = `${INSIDE}/progress`;

export function bubblewrapCommand(
  { view, overlays, moved, scratch }: Mounts,
  policy: SandboxPolicy,
  cwd: string,
): string[] {
  const mount = ({ path, access, isFolder }: Rule, at = path): string[] => {
    const overlay = access === 'read' ? overlays.get(path) : undefined;
    if (overlay) return overlayMount(overlay, at);
    if (access !== 'hide') return [access === 'write' ? '--bind' : '--ro-bind', path, at];
    if (path === '/tmp') return ['--bind', join(scratch, 'tmp'), at];
    return isFolder ? ['--tmpfs', at] : ['--ro-bind', join(scratch, 'blank'), at];
  };
  const { rules } = view;
  const own = [...overlays].filter(([at]) => !view.toolchains.includes(at));
  // Sealed last, once what shows through has its mount point, so that a write there fails instead of vanishing.
  const sealed = rules.filter(({ path, access, isFolder }) => access === 'hide' && isFolder && !path.endsWith('/tmp'));
  return [
    ...ISOLATION,
    ...(policy.network === true ? ['--share-net'] : []),
    ...['--ro-bind-try', join(scratch, 'accounts'), realPath(ACCOUNTS)],
    ...rules.flatMap((rule) => mount(rule)),
    ...[...hiddenLinks(view)].flatMap(([path, target]) => ['--symlink', target, path]),
    ...secondPlaces(policy).flatMap(([path, at]) => {
      const inner = rules.filter((rule) => isWithin(path, rule.path));
      const outer = inner[0]?.path === path ? [] : ['--ro-bind-try', path, at];
      return [...outer, ...inner.flatMap((rule) => mount(rule, at + rule.path.slice(path.length)))];
    }),
    ...[...moved].flatMap(([at, path]) => ['--bind', path, at]),
    ...own.flatMap(([at, overlay]) => overlayMount(overlay, at)),
    ...['--bind', join(scratch, 'progress'), PROGRESS],
    ...sealed.flatMap(({ path }) => ['--remount-ro', path]),
    ...['--dir', `${PROGRESS}/mounted`, '--remount-ro', PROGRESS],
    ...['--chdir', cwd, '--'],
  ];
}

/** Whether bubblewrap got through its mounts. Its exit code cannot be told from the command's own. */
export function wasMounted(scratch: string): boolean {
  return existsSync(join(scratch, 'progress/mounted'));
}

function overlayMount({ lower, upper }: Overlay, at: string): string[] {
  const sources = lower.flatMap((path) => ['--overlay-src', path]);
  return [...sources, ...(upper ? ['--overlay', upper.path, upper.work] : ['--tmp-overlay']), at];
}

/** Folders that are also seen at another path, under the same rules. */
function secondPlaces({ workspace, beside = [] }: SandboxPolicy): [string, string][] {
  if (workspace === undefined) return [];
  const inside = pathInside(workspace);
  const neighbours = new Map(beside.map((path) => [join(dirname(inside), basename(path)), path]));
  return [...neighbours.set(inside, workspace)].flatMap(([at, path]) => (at === path ? [] : [[path, at]]));
}

/** The links by which shown paths are reached, where those lie in a hidden folder: fnm's entry on PATH is one. */
function hiddenLinks({ rules, shown }: View): Map<string, string> {
  const links = new Map<string, string>();
  const resolved = new Map([['/', '/']]);
  const follow = (path: string, hops: number): string => {
    const known = resolved.get(path);
    if (known !== undefined) return known;
    let real = join(follow(dirname(path), hops), basename(path));
    if (hops < MOST_LINKS && isLink(real)) {
      const target = readlinkSync(real);
      if (ruleAt(rules, real)?.access === 'hide') links.set(real, target);
      real = follow(resolve(dirname(real), target), hops + 1);
    }
    resolved.set(path, real);
    return real;
  };
  for (const path of shown) follow(resolve(path), 0);
  return links;
}

function isLink(path: string): boolean {
  try {
    return lstatIfPresent(path)?.isSymbolicLink() ?? false;
  } catch {
    return false; // Out of our own reach.
  }
}
