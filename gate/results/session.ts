import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { removeTree } from '../../base/files.ts';
import { packageFile } from '../../base/package.ts';
import { hasBash } from '../../base/process/shell.ts';
import { possibleWords, singleQuoted } from '../../base/shell/words.ts';
import { isExactName } from './paths.ts';
import type { Focus, ObserveOptions } from './report.ts';
import { writeRounds } from './rounds.ts';

/** What hooks/shim.sh stands in for. Node and Python need it only where a script overwrites our variables. */
const SHIMMED = [
  ...['node', 'python', 'python3', 'pytest', 'coverage', 'uv', 'poetry'],
  ...['go', 'cargo', 'mvn', 'mvnw', 'gradle', 'gradlew'],
];

/** Under `testsOnly`, the shim passes these over. The hooks in Node and Python know their own. */
const CHECKERS = ['ruff', 'golangci-lint', 'staticcheck'];

/**
 * Makes the folder through which one command is observed. The hooks are copied in, so that each finds the rest from
 * its own path, whatever variables a tool drops on the way.
 *
 *     bin/        shims, first on PATH             root, shell  the root as commands see it; the shell's process id
 *     hooks/      what runs inside the runners     focus        lines of file, tab, name; no name is the whole file
 *     reports/    a folder for each runner's run   tests-only   present under `testsOnly`
 *     processes/  how each Node process started    classes      the focus, for Maven and Gradle
 *     rounds/     see rounds.ts
 */
export function openSession(env: NodeJS.ProcessEnv, { focus, testsOnly, rounds = [] }: ObserveOptions): string {
  // Coverage tools and transpilers leave alone what lies in a folder of this name.
  const session = join(realpathSync(mkdtempSync(join(tmpdir(), 'agy-gate-results-'))), 'node_modules');
  for (const folder of ['', 'bin', 'hooks', 'reports', 'processes']) mkdirSync(join(session, folder));
  const hooks = packageFile('gate/results/hooks');
  for (const entry of readdirSync(hooks, { withFileTypes: true }).filter((entry) => entry.isFile())) {
    const copy = join(session, 'hooks', entry.name);
    // Without the flag Node truncates each copy, which makes ext4 write it to disk at once.
    copyFileSync(join(hooks, entry.name), copy, constants.COPYFILE_EXCL);
    if (entry.name.endsWith('.sh')) chmodSync(copy, 0o755);
  }
  // A shim for a program that is not installed would mislead `command -v`.
  const path = env.PATH?.split(':') ?? [];
  const installed = (program: string): boolean => path.some((folder) => existsSync(join(folder, program)));
  for (const program of [...SHIMMED, ...(testsOnly ? CHECKERS : [])].filter(installed)) {
    symlinkSync('../hooks/shim.sh', join(session, 'bin', program));
  }
  if (focus) writeFileSync(join(session, 'focus'), focusLines(focus));
  const classes = [...new Set(focus?.tests.map(({ file = '' }) => /([^/]+)\.(java|kt|groovy|scala)$/.exec(file)?.[1]))];
  if (classes.length > 0 && classes.every(Boolean)) writeFileSync(join(session, 'classes'), `${classes.join('\n')}\n`);
  writeRounds(session, rounds, focusLines);
  if (testsOnly) writeFileSync(join(session, 'tests-only'), '');
  return session;
}

export function closeSession(session: string): void {
  removeTree(dirname(session));
}

function focusLines({ tests, wholeFiles }: Focus): string {
  const lines = tests.map(({ file = '', name }) => `${file}\t${wholeFiles || !isExactName(name) ? '' : name}\n`);
  return [...new Set(lines)].join('');
}

/** What the shell runs before the command, on the same line. */
export function prelude(session: string, command: string): string {
  const hook = (name: string): string => singleQuoted(join(session, 'hooks', name));
  // A program named by its path, or found on a PATH that the command sets, would pass the shims by. Bash lets a
  // function have such a name.
  const setsPath = /activate|\bPATH=/.test(command);
  const bypassing = [...new Set(hasBash() ? possibleWords(command) : [])].filter(
    (word) => /^[\w./+-]+$/.test(word) && (setsPath || word.includes('/')) && isShimmed(basename(word)),
  );
  const functions = bypassing.map((word) => `function ${word} { ${hook('shim.sh')} ${word} "$@"; }; `);
  return `agy_session=${hook('..')}; . ${hook('enter.sh')}; ${functions.join('')}`;
}

function isShimmed(program: string): boolean {
  return SHIMMED.includes(program.replace(/^python3\.\d+$/, 'python3'));
}
