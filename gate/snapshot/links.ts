import { readlinkSync } from 'node:fs';
import { lstatIfPresent } from '../../base/files.ts';
import { type Change, Mode } from '../../base/git/change.ts';
import { onDisk, textOfBytes } from '../../base/git/path-bytes.ts';
import { statWithin } from './disk.ts';
import type { Oddity } from './snapshot.ts';

const MOST_LINKS = 40;

/** The links that lead out of the working files because of `changes`. A changed link can redirect a `tracked` one. */
export function escapingLinks(root: string, changes: Change[], tracked: string[]): Oddity[] {
  const relinked = new Set(
    changes.flatMap(({ path, before, after }) => (before?.mode === Mode.link || after?.mode === Mode.link ? path : [])),
  );
  if (relinked.size === 0) return [];
  const stat = statWithin(root);
  return [...new Set([...relinked, ...tracked])]
    .filter((link) => stat(link)?.isSymbolicLink() && escapeRoute(root, link).some((step) => relinked.has(step)))
    .map((path) => ({ kind: 'escaping_link', path, ignored: false }));
}

/** The paths through which a link leads out of the working files, dangling or not. None if it stays inside. */
function escapeRoute(root: string, link: string): string[] {
  const route: string[] = [];
  const reached: string[] = [];
  const ahead = link.split('/');
  for (let followed = 0; ahead.length > 0 && followed <= MOST_LINKS; ) {
    const name = ahead.shift() ?? '';
    if (name === '' || name === '.') continue;
    if (name.toLowerCase() === '.git') return route;
    if (name === '..') {
      if (reached.pop() === undefined) return route;
      continue;
    }
    const step = [...reached, name].join('/');
    route.push(step);
    const path = onDisk(root, step);
    if (!lstatIfPresent(path)?.isSymbolicLink()) {
      reached.push(name);
      continue;
    }
    const target = textOfBytes(readlinkSync(path, 'buffer'));
    // An absolute target stays behind when the change lands in another checkout.
    if (target.startsWith('/')) return route;
    ahead.unshift(...target.split('/'));
    followed++;
  }
  return [];
}
