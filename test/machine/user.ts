import { chmodSync, cpSync, mkdtempSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { removeTree } from '../../base/files.ts';
import { packageFile } from '../../base/package.ts';
import type { Script } from '../support/agy.ts';
import { writeFiles } from '../support/repo.ts';

const IS_ROOT = process.getuid?.() === 0;
const NOBODY = '65534';
/** What lets a client reach this machine's registries. */
const SYSTEM_SETTING = /CERT|CA_BUNDLE|CAINFO|_PROXY$|^COREPACK_NPM_REGISTRY$/i;

/** A person who is not root, with a home in which agy-gate and a scripted agy are installed, and nothing set up. */
export function newUser(script: Script) {
  const folder = mkdtempSync('/var/tmp/agy-gate-user-');
  onTestFinished(() => removeTree(folder));
  chmodSync(folder, 0o755);
  const home = join(folder, 'home');
  const installed = join(home, '.local/lib/node_modules/agy-gate');
  writeFiles(home, { '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n', '.local/bin/.keep': '' });
  for (const part of ['package.json', 'dist', 'gate', 'node_modules/@vscode/tree-sitter-wasm']) {
    cpSync(packageFile(part), join(installed, part), { recursive: true, dereference: true });
  }
  symlinkSync(join(installed, 'dist/bin/agy-gate.cjs'), join(home, '.local/bin/agy-gate'));
  cpSync(packageFile('dist/simulator/agy.cjs'), join(home, '.local/bin/agy'));
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => SYSTEM_SETTING.test(name))),
    ...(process.env.SSL_CERT_FILE && { NODE_EXTRA_CA_CERTS: process.env.SSL_CERT_FILE }),
    HOME: home,
    PATH: [join(home, '.local/bin'), process.env.BUBBLEWRAP_FOLDER ?? [], '/usr/local/bin:/usr/bin:/bin']
      .flat()
      .join(':'),
    XDG_RUNTIME_DIR: join(folder, 'run'),
    AGY_SIMULATOR: JSON.stringify(script),
    NO_COLOR: '1',
    // A copy of conda's Node would look for this in the folder that it came from.
    OPENSSL_CONF: '/dev/null',
  };
  writeFiles(folder, { 'run/.keep': '' });
  const become = IS_ROOT ? ['setpriv', '--reuid', NOBODY, '--regid', NOBODY, '--clear-groups'] : [];
  /** The command line that runs a shell script as this person. */
  const shell = (text: string) => [
    ...become,
    'env',
    '-i',
    ...Object.entries(env).map((pair) => pair.join('=')),
    'bash',
    '-c',
    text,
  ];
  return {
    home,
    shell,
    /** Makes all that the test has put in the home theirs. */
    own: () => IS_ROOT && execa('chown', ['-hR', `${NOBODY}:${NOBODY}`, folder]),
    sh: async (text: string) => {
      const [program = '', ...args] = shell(text);
      return (await execa(program, args, { cwd: home, input: '' })).stdout;
    },
  };
}

export const COMMIT = 'git init -q -b main && git add -A && git commit -qm start';
