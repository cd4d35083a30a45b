import { chmodSync, constants, copyFileSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { inTemporaryFolder, isWithin, lstatIfPresent, removeTree } from '../../base/files.ts';
import { entriesOf, isFree, isWithinAny, removeWithin } from '../../base/folders.ts';
import { homeInside } from '../../base/sandbox/plain-path.ts';
import { SETTINGS, STATE, TOKEN, usersGeminiFolder } from './folders.ts';
import { keyEraser } from './redaction.ts';
import { sharing } from './shared-use.ts';
import { readToken, removeTokenCopies } from './sign-in.ts';

/** The home folder of one run of agy, whose `.gemini` is not the user's. */
export interface AgyHome {
  folder: string;
  /** Where its `.gemini` leads. */
  gemini: string;
  /** The paths at which agy sees that folder. */
  geminiInside: string[];
}

/** Files by which one turn could steer the next, which may have other rights. */
const STEERING = [
  ...['GEMINI.md', 'AGENTS.md', 'agents', 'config/config.json', 'config/sidecars', SETTINGS, TOKEN],
  ...['hooks.json', 'mcp_config.json', 'plugins', 'skills', 'agents', 'rules'].flatMap((name) => [
    `config/${name}`,
    `${STATE}/${name}`,
  ]),
];

/** Without `gemini`, agy gets a Gemini folder that is thrown away. */
export async function withHome<T>(
  { gemini, sandboxed }: { gemini?: string; sandboxed: boolean },
  work: (home: AgyHome) => Promise<T>,
): Promise<T> {
  return inTemporaryFolder((scratch) => {
    const [folder, own] = [join(scratch, 'home'), gemini ?? join(scratch, 'gemini')];
    for (const path of [folder, own]) mkdirSync(path, { recursive: true, mode: 0o700 });
    const real = realpathSync(own);
    symlinkSync(real, join(folder, '.gemini'));
    // A version manager's shim, or a browser that signs in, needs the rest.
    const rest = sandboxed ? [] : entriesOf(homedir()).filter(({ name }) => name !== '.gemini');
    for (const { name } of rest) symlinkSync(join(homedir(), name), join(folder, name));
    return work({
      folder,
      gemini: real,
      geminiInside: [join(sandboxed ? homeInside(folder) : folder, '.gemini'), real],
    });
  });
}

/** Gives the Gemini folder its settings, and for as long as `work` runs a copy of the token. */
export function whileSignedIn<T>(
  { gemini }: AgyHome,
  { settings, env }: { settings: object; env?: NodeJS.ProcessEnv },
  work: () => Promise<T>,
): Promise<T> {
  const open = (): (() => void) => {
    reclaim(gemini);
    for (const path of STEERING) removeWithin(gemini, path);
    const token = readToken();
    writeFileSync(join(gemini, SETTINGS), JSON.stringify(settings), { flag: 'wx' });
    if (token) writeFileSync(join(gemini, TOKEN), token, { flag: 'wx', mode: 0o600 });
    else removeTokenCopies();
    const eraseKeys = keyEraser(env);
    return () => {
      reclaim(gemini);
      removeWithin(gemini, TOKEN);
      eraseKeys(gemini);
    };
  };
  return sharing(gemini, open, work);
}

/** A worker may have locked the folder, or put a link in its place. */
function reclaim(gemini: string): void {
  const state = join(gemini, STATE);
  if (lstatIfPresent(gemini)) chmodSync(gemini, 0o700);
  if (!lstatIfPresent(state)?.isDirectory()) removeTree(state);
  mkdirSync(state, { recursive: true });
  chmodSync(state, 0o700);
}

/** A variable that names a hidden place in the user's Gemini folder moves to the job's, and takes its file along. */
export function movedVariables(env: NodeJS.ProcessEnv, { gemini }: AgyHome, shown: string[]): NodeJS.ProcessEnv {
  const moved = Object.entries(env).flatMap(([name, value = '']) => {
    if (!isWithin(usersGeminiFolder(), value) || isWithinAny(shown, value) || value.includes(':')) return [];
    const path = relative(usersGeminiFolder(), value);
    if (path !== TOKEN && isFree(gemini, path) && lstatIfPresent(value)?.isFile()) {
      copyFileSync(value, join(gemini, path), constants.COPYFILE_EXCL);
    }
    return [[name, join(gemini, path)]];
  });
  return Object.fromEntries(moved);
}
