import { posix } from 'node:path';
import type { Reason } from '../../base/outcome.ts';
import type { Lock, Manifest, Readers } from './ecosystem.ts';
import { FILES } from './files.ts';
import { isMember, type Packages } from './read.ts';

/** The manifests that a lock file is written from. */
const LOCKED = [FILES.packageJson, FILES.pyproject, FILES.cargoToml, /(^|\/)go\.mod$/];

/** Where a lock file was not written from its manifests as they now are. */
export function disagreements({ manifests, locks }: Packages, readers: Readers): Reason[] {
  const requirements = [...manifests.values()].flatMap(({ requires }) => requires);
  const overridden = new Set(requirements.flatMap(({ name, role }) => (role === 'override' ? name : [])));
  return [...locks].flatMap(([lockPath, lock]) => {
    const root = posix.dirname(lockPath);
    return [...manifests].flatMap(([path, manifest]) => {
      if (!LOCKED.some((name) => name.test(path))) return [];
      const folder = posix.relative(root, posix.dirname(path)) || '.';
      const byName = folder.startsWith('..') || !FILES.cargoToml.test(path) ? undefined : manifest.self?.name;
      const direct = new Map(Object.entries(lock.direct ?? {})).get(byName ?? folder);
      if (!direct && folder !== '.' && !isMember(manifests, path, root)) return [];
      return [...unmet(manifest, lock, overridden, readers), ...stale(manifest, direct)].map((problem) => ({
        code: 'lock_disagrees',
        path: lockPath,
        message: `disagrees with ${path}: it ${problem}. Update it with the package manager.`,
      }));
    });
  });
}

function unmet({ requires }: Manifest, lock: Lock, overridden: Set<string>, { satisfies }: Readers): string[] {
  const wanted = requires.filter(
    ({ name, optional, path, source }) => !(optional || path || source?.startsWith('npm:') || overridden.has(name)),
  );
  return wanted.flatMap(({ name, version, source }) => {
    const locked = lock.packages.filter((each) => each.name === name);
    return locked.some((each) => source || satisfies(each.version, version)) ? [] : `lacks ${name} ${version}`;
  });
}

function stale({ requires }: Manifest, direct: string[] = []): string[] {
  // A crate that takes its dependency from the workspace may know it by another name.
  if (requires.some(({ name, version }) => version === 'workspace' && !direct.includes(name))) return [];
  return direct.flatMap((name) => (requires.some((each) => each.name === name) ? [] : `still asks for ${name}`));
}
