import { join } from 'node:path';
import { replaceFile } from '../../../base/files.ts';
import { packageFile, VERSION } from '../../../base/package.ts';
import { withoutPlugin, withPlugin } from './codex-config.ts';
import { copyPinned, type Host, readIfPresent } from './host.ts';

const SETTINGS = 'config.toml';

/** Leaves what `codex plugin add agy-gate@agy-gate` would, so either way of installing replaces the other. */
export const codex: Host = {
  title: 'Codex',
  homeVariable: 'CODEX_HOME',
  defaultHome: '.codex',
  target: 'plugins/cache/agy-gate',
  note: '.installed',
  settings: SETTINGS,
  isOurs: () => true,
  write: (target) => copyPinned('codex', join(target, 'agy-gate', VERSION)),
  prepare(home, installing) {
    const file = join(home, SETTINGS);
    const before = readIfPresent(file);
    const after = installing ? withPlugin(before, packageFile(), file) : withoutPlugin(before, file);
    return () => {
      if (after === before) return [];
      replaceFile(file, after);
      return [file];
    };
  },
  next: 'Restart Codex, then ask it to delegate something to agy. It offers the stop-review hook for approval once.',
};
