import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { packageFile } from '../../../base/package.ts';
import { type Host, readIfPresent } from './host.ts';

const HEADER = '// Written by `agy-gate install pi`. `agy-gate uninstall pi` removes it.\n';

/** pi loads every file in its extensions folder, so no setting needs to change. */
export const pi: Host = {
  title: 'pi',
  homeVariable: 'PI_CODING_AGENT_DIR',
  defaultHome: '.pi/agent',
  target: 'extensions/agy-gate.js',
  note: '',
  isOurs: (target) => readIfPresent(target).startsWith(HEADER),
  write(target) {
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, `${HEADER}export { default } from ${JSON.stringify(packageFile('dist/pi/extension.js'))};\n`);
  },
  prepare: () => () => [],
  next: 'Restart pi, then type /agy-doctor.',
};
