import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { lstatIfPresent, replaceFile } from '../../../gate/index.ts';
import { packageFile, VERSION } from '../../package.ts';
import { withoutPlugin, withPlugin } from './codex-config.ts';
import { copyPinned, type Host, readIfPresent } from './host.ts';

/** Leaves what `codex plugin add agy-gate@agy-gate` would, so either way of installing replaces the other. */
export const codex: Host = {
  title: 'Codex',
  homeVariable: 'CODEX_HOME',
  defaultHome: '.codex',
  target: 'plugins/cache/agy-gate',
  isOurs: () => true,
  write: (target) => copyPinned('codex', join(target, 'agy-gate', VERSION)),
  prepare(home, installing) {
    const file = join(home, 'config.toml');
    const before = readIfPresent(file);
    const after = installing ? withPlugin(before, packageFile(), file) : withoutPlugin(before, file);
    return () => {
      if (after === before) return [];
      if (after === '' && lstatIfPresent(file)?.isFile()) rmSync(file);
      else replaceFile(file, after);
      return [file];
    };
  },
  next: 'Restart Codex, then ask it to delegate something to agy. It offers the stop-review hook for approval once.',
};
