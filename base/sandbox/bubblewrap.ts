import { join } from 'node:path';
import type { Confinement, Rule } from './policy.ts';

export function bubblewrapCommand({ rules, network, scratch }: Confinement, cwd: string): string[] {
  const mount = ({ path, access, isFolder }: Rule): string[] => {
    if (access !== 'hide') return [access === 'write' ? '--bind' : '--ro-bind', path, path];
    if (path === '/tmp') return ['--bind', join(scratch, 'tmp'), path];
    return isFolder ? ['--tmpfs', path] : ['--ro-bind', join(scratch, 'blank'), path];
  };
  // Sealed last, once what shows through has its mount point, so that a write there fails instead of vanishing.
  const sealed = rules.filter(({ path, access, isFolder }) => access === 'hide' && isFolder && !path.endsWith('/tmp'));
  return [
    ...['bwrap', '--unshare-all', ...(network ? ['--share-net'] : [])],
    ...['--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
    ...rules.flatMap(mount),
    ...sealed.flatMap(({ path }) => ['--remount-ro', path]),
    ...['--chdir', cwd, '--'],
  ];
}
