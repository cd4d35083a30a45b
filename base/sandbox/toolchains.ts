import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { lstatIfPresent, realPath } from '../files.ts';
import { entriesOf, isWithinAny } from '../folders.ts';
import { TOOLCHAIN_VARIABLE, VERSION_FILES } from './known-paths.ts';
import { generalFolders, personalFolders, sessionFolders } from './private-places.ts';

/** These hold thousands of links, to the system's own programs but for the few that people point elsewhere. */
export const SYSTEM_PROGRAMS = /^(\/usr)?\/s?bin$/;
const REPOINTED = ['node', 'python', 'python3', 'java', 'ruby', 'go'];
const PROGRAM_FOLDER = /^(s?bin|shims|condabin)$/;
const SIGN_OF_INSTALLATION = /^(lib|lib64|libexec|share|include|pkg|versions|pyvenv\.cfg)$/;

/**
 * The programs that variables lead to in hidden places, and those in `named`, each with the installation around it.
 * Paths are as they were found, so that the links on the way can be shown too.
 */
export function findToolchains(variables: Map<string, string[]>, named: string[]): string[] {
  const hidden = [...personalFolders(), ...sessionFolders()];
  const general = new Set(generalFolders());
  const isHidden = (path: string): boolean => isWithinAny(hidden, path);
  const found = new Set<string>();
  const roots = new Set<string>();
  const folders = new Set([...(variables.get('PATH') ?? []), dirname(process.execPath)]);

  const add = (path: string): void => {
    const real = realPath(path);
    if (general.has(real) || !(isHidden(path) || isHidden(real))) return;
    found.add(path);
    const root = isHidden(real) ? installationOf(real) : undefined;
    if (root === undefined || general.has(root)) return;
    found.add(root);
    roots.add(root);
    // A virtual environment's interpreter, or a manager's version, may be a link to yet another installation.
    folders.add(join(root, 'bin'));
    for (const version of programsIn(join(root, 'versions'), { linksOnly: true })) folders.add(join(version, 'bin'));
  };

  for (const [name, paths] of variables) {
    if (!TOOLCHAIN_VARIABLE.test(name)) continue;
    for (const path of paths) if (!general.has(realPath(path))) found.add(path);
  }
  named.filter(isProgram).forEach(add);
  // A set visits what is added while it is iterated.
  for (const folder of folders) {
    // The home folder itself may be on PATH. Then only its programs are shown.
    const isGeneral = general.has(realPath(folder));
    add(folder);
    for (const program of programsIn(folder, { linksOnly: !isGeneral })) {
      const real = realPath(program);
      if (isHidden(real) && !isWithinAny(roots, real) && isProgram(program)) add(program);
    }
  }
  return [...found];
}

function programsIn(folder: string, { linksOnly }: { linksOnly: boolean }): string[] {
  const names = SYSTEM_PROGRAMS.test(folder)
    ? REPOINTED
    : entriesOf(folder).flatMap((entry) => (entry.isSymbolicLink() || !linksOnly ? entry.name : []));
  return names.map((name) => join(folder, name));
}

/** The folder that a program, or a folder of programs, was installed as. A project of the user's is none. */
function installationOf(path: string): string | undefined {
  const folder = isProgram(path) ? dirname(path) : path;
  const packages = /^.*?\/node_modules(?=\/|$)/.exec(folder);
  if (packages) return packages[0];
  const root = PROGRAM_FOLDER.test(basename(folder)) ? dirname(folder) : folder;
  // Version managers are clones in a folder such as ~/.pyenv.
  if (basename(root).startsWith('.') && root !== folder && !existsSync(join(root, '.git'))) return root;
  const names = entriesOf(root).map(({ name }) => name);
  const isManager = names.includes('versions') || names.includes('shims');
  const holdsProject = (): boolean => ['.', ...names].some((name) => existsSync(join(root, name, '.git')));
  if (isManager) return root;
  const looksInstalled = names.some((name) => SIGN_OF_INSTALLATION.test(name)) || /\/\.local\/share\/./.test(root);
  return looksInstalled && !holdsProject() ? root : undefined;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The files by which a version manager chooses for a shell in `folder`, which need not be in its repository. */
export function versionFilesFor(folder: string): string[] {
  const nearest = (name: string, from: string): string[] => {
    if (lstatIfPresent(join(from, name))?.isFile()) return [join(from, name)];
    return from === '/' ? [] : nearest(name, dirname(from));
  };
  return VERSION_FILES.flatMap((name) => nearest(name, folder));
}
