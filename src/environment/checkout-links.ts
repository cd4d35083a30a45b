import { existsSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { isWithin, readFolder, unlessMissing } from '../../base/files.ts';
import { Exit, Failure } from '../../base/outcome.ts';
import { possibleWords } from '../../base/shell/words.ts';
import type { Inventory } from './inventory.ts';

// An editable install or workspace link that leads to the user's checkout would have the verifiers test the
// user's code instead of the candidate.

const POINTER_FILE = /(\.pth|\.egg-link|__editable__[^/]*\.py)$/;
const SYMLINK = 0o120000;

/** The first file of setup's output that leads into `checkout`. */
export function linkInSetupOutput(root: string, inventory: Inventory, checkout: string): string | undefined {
  return inventory.find(([path, identity]) => {
    const file = join(root, path);
    if ((Number(identity.split(':')[1]) & 0o170000) !== SYMLINK) return pointsInto(file, checkout);
    const target = resolve(dirname(file), unlessMissing(() => readlinkSync(file)) ?? '');
    return isWithin(checkout, unlessMissing(() => realpathSync.native(target)) ?? target);
  })?.[0];
}

/** The first editable install of `checkout` in a virtual environment that the commands would use. */
export function linkInEnvironment(env: NodeJS.ProcessEnv, commands: string[], checkout: string): string | undefined {
  const words = commands.flatMap(possibleWords).filter(isAbsolute);
  const binFolders = [...(env.PATH ?? '').split(':'), ...words.flatMap((word) => [word, dirname(word)])];
  const environments = binFolders
    .map((folder) => dirname(folder))
    .filter((folder) => existsSync(join(folder, 'pyvenv.cfg')));
  return environments
    .flatMap((folder) => children(join(folder, 'lib')))
    .flatMap((python) => children(join(python, 'site-packages')))
    .find((file) => pointsInto(file, checkout));
}

/** The environment with each path into `checkout`, such as an active `.venv/bin`, moved to its twin in `root`. */
export function movedEnvironment(env: NodeJS.ProcessEnv, checkout: string, root: string): NodeJS.ProcessEnv {
  const move = (path: string): string => (isWithin(checkout, path) ? root + path.slice(checkout.length) : path);
  const searchPaths = Object.entries(env).filter(([name]) => /PATH$|^VIRTUAL_ENV$|^GITHUB_WORKSPACE$/.test(name));
  return {
    ...env,
    ...Object.fromEntries(searchPaths.map(([name, value = '']) => [name, value.split(':').map(move).join(':')])),
  };
}

export function wrongCode(path: string): Failure {
  const fix = 'Install dependencies afresh with --setup, instead of linking to or copying your own.';
  const message = `leads to your own checkout, so the verifiers would test your files and not the job's. ${fix}`;
  return new Failure(Exit.prerequisite, { code: 'link_to_checkout', path, message });
}

function children(folder: string): string[] {
  return readFolder(folder).map((name) => join(folder, name));
}

function pointsInto(file: string, checkout: string): boolean {
  if (!POINTER_FILE.test(file)) return false;
  const text = statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, 'utf8') : '';
  return text.split(/[\r\n'"]/).some((piece) => isWithin(checkout, piece.trim()));
}
