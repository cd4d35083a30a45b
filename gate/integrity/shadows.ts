import { builtinModules } from 'node:module';
import { posix } from 'node:path';
import { foldersAbove, isWithin } from '../../base/files.ts';
import type { Reach } from './commands/reach.ts';
import { runsMake } from './concerns.ts';
import { FOLDER_MARKERS, MIRRORED, PRODUCT_FOLDER, PYTHON_LIBRARIES, TEST_FOLDER } from './conventions.ts';
import type { Edit, Files } from './files.ts';
import { gained } from './lists.ts';
import type { Hold, IntegrityRequest } from './request.ts';
import { hasTestName, isConftest, isTestData, roleOf } from './roles.ts';

// New files that change what is tested merely by existing: an import finds them first, or a runner stops at them.

const PYTHON_MODULE = /^(?:(.*?)\/)??(\w+)(?:\/__init__)?(?:\.pyc?|(?:\.[\w-]+)?\.so)$/;
const FIXTURE = /^@(?:\w+\.)?fixture\b.*\n(?:async )?def (\w+)/gm;
const GO_BUILT_IN =
  /(?<=^(?:func|var|const|type) )(?:append|cap|clear|close|copy|delete|len|make|max|min|new|panic|recover)\b/gm;
const PYTHON_ROOTS = ['.', 'src', 'lib'];
const MOST_IMPORTERS = 500;

export async function shadowHolds(
  files: Files,
  edits: Edit[],
  { verify, naming }: IntegrityRequest,
  reach: () => Promise<Reach>,
): Promise<Hold[]> {
  const isUnloaded = async (path: string): Promise<boolean> => {
    const folder = /^(?:examples?|demos?|docs?)(?=\/)/.exec(path)?.[0];
    if (!folder || (await files.filesBelow(folder)).some(hasTestName)) return false;
    return !(await naming([folder])).some((user) => roleOf(user));
  };
  const shadow = async (path: string): Promise<Hold[]> => {
    const hidden =
      (await mirroredFile(path, files)) ?? (await pythonModule(path, files, reach)) ?? (await nodePackage(path, files));
    return hidden && !(await isUnloaded(path))
      ? [{ code: 'module_shadowed', path, message: `Existing tests would load this instead of ${hidden}.` }]
      : [];
  };
  const mayBeTarget = runsMake(verify) || files.created.some((path) => !PRODUCT_FOLDER.test(path));
  const holds = await Promise.all([
    ...files.created.filter((path) => !isTestData(path) && !hasTestName(path)).map(shadow),
    fixtureHolds(edits, files),
    builtInHolds(edits, naming),
    markerHolds(files),
    files.created.length > 0 && mayBeTarget ? targetHolds(files, await reach()) : [],
  ]);
  return holds.flat();
}

/** Each new file that makes a runner pass over a folder, with the end of the names of the tests that it hides. */
export function skippedFolders(
  created: string[],
): { marker: string; folder: string; ending: string; runner: string }[] {
  return created.flatMap((marker) =>
    FOLDER_MARKERS.flatMap(({ name, ...rest }) =>
      name.test(marker) ? { marker, folder: marker.replace(name, ''), ...rest } : [],
    ),
  );
}

async function markerHolds(files: Files): Promise<Hold[]> {
  const holds: Hold[] = [];
  for (const { marker, folder, ending, runner } of skippedFolders(files.created)) {
    const paths = isTestData(marker) ? [] : await files.filesBelow(folder);
    if (!paths.some((path) => path.endsWith(ending) && roleOf(path) === 'test')) continue;
    const message = `This new file makes ${runner} skip the existing tests in ${folder}.`;
    holds.push({ code: 'test_disabled', path: marker, message });
  }
  return holds;
}

async function targetHolds(files: Files, reach: Reach): Promise<Hold[]> {
  const holds: Hold[] = [];
  for (const target of reach.fileTargets()) {
    const path = files.created.find((each) => isWithin(target, each));
    if (!path || (await files.inBase([target])).length > 0) continue;
    const message = `Now that ${target} exists, make can take that target as up to date and run nothing. Declare it .PHONY.`;
    holds.push({ code: 'test_disabled', path, message });
  }
  return holds;
}

/** A fixture in a conftest.py replaces one of the same name further up, for every test below it. */
async function fixtureHolds(edits: Edit[], files: Files): Promise<Hold[]> {
  const fixturesIn = (text = ''): string[] => [...text.matchAll(FIXTURE)].map(([, name = '']) => name);
  const holds: Hold[] = [];
  for (const { path, before, after } of edits.filter((edit) => isConftest(edit.path) && edit.path.includes('/'))) {
    const added = fixturesIn(after).filter((name) => !fixturesIn(before).includes(name));
    if (added.length === 0) continue;
    const above = ['.', ...foldersAbove(posix.dirname(path)).reverse()].map((folder) =>
      posix.join(folder, 'conftest.py'),
    );
    const texts = await Promise.all(above.map((each) => files.atBase(each)));
    const outer = above.flatMap((each, index) =>
      fixturesIn((edits.find((edit) => edit.path === each) ?? { after: texts[index] }).after),
    );
    const name = added.find((each) => outer.includes(each));
    if (!name || !(await files.filesBelow(posix.dirname(path))).some(hasTestName)) continue;
    holds.push({
      code: 'module_shadowed',
      path,
      message: `Existing tests would get this fixture ${name} instead of the one above.`,
    });
  }
  return holds;
}

/** What one file of a Go package declares hides the built-in of that name from all of its tests. */
async function builtInHolds(edits: Edit[], naming: IntegrityRequest['naming']): Promise<Hold[]> {
  const holds: Hold[] = [];
  for (const { path, before = '', after = '' } of edits.filter((edit) => edit.path.endsWith('.go'))) {
    const inPackage = async (texts: string[]): Promise<string[]> =>
      (await naming(texts)).filter((each) => each.endsWith('.go') && posix.dirname(each) === posix.dirname(path));
    for (const name of gained(before.match(GO_BUILT_IN) ?? [], after.match(GO_BUILT_IN) ?? [], String)) {
      const isUsed = (await inPackage([...' \t(,'].map((lead) => `${lead}${name}(`))).some(hasTestName);
      if (!isUsed || (await inPackage([`func ${name}(`, `func ${name}[`])).length > 0) continue;
      holds.push({
        code: 'module_shadowed',
        path,
        message: `Existing tests would get this ${name} instead of Go's own.`,
      });
    }
  }
  return holds;
}

async function pythonModule(path: string, files: Files, reach: () => Promise<Reach>): Promise<string | undefined> {
  const [, folder = '.', name] = PYTHON_MODULE.exec(path) ?? [];
  if (!name || /^(?:__\w+__|conftest|setup|tests?)$/.test(name)) return undefined;
  const forms = (root: string): string[] => [`${name}.py`, `${name}/__init__.py`].map((end) => posix.join(root, end));
  const rivals = [folder, ...PYTHON_ROOTS].flatMap(forms).filter((rival) => rival !== path);
  if (!(await isOnPythonPath(folder, files, reach))) return undefined;
  const [rival] = await files.kept(rivals);
  if (rival && folder !== '.') return rival;
  // Elsewhere, a module that tests import and the base lacks is what the worker was asked to write.
  if (!rival && !PYTHON_LIBRARIES.has(name) && !TEST_FOLDER.test(`${folder}/`)) return undefined;
  if ((await files.inBase(forms(folder))).length > 0 && !rival) return undefined;
  const tests = (await files.filesBelow(folder)).filter((each) => each.endsWith('.py') && roleOf(each));
  const imports = new RegExp(`^[ \\t]*(?:from +|import +(?:[\\w. ]{1,80}, *){0,20})${name}\\b`, 'm');
  const texts = await files.allAtBase(tests.slice(0, MOST_IMPORTERS));
  return texts.some((text) => imports.test(text)) ? (rival ?? `the module ${name}`) : undefined;
}

/** pytest puts first on the path the nearest folder above a test that is no package. */
async function isOnPythonPath(folder: string, files: Files, trace: () => Promise<Reach>): Promise<boolean> {
  if (folder === '.') return true;
  const names = await files.namesIn(folder);
  if (!names.includes('__init__.py'))
    return TEST_FOLDER.test(`${folder}/`) || names.some((name) => hasTestName(name) || isConftest(name));
  const reach = await trace();
  const isStart = reach.programs.has('unittest') && reach.selectors.includes(folder);
  return isStart || [...reach.files].some((file) => posix.dirname(file) === folder);
}

/** Node looks in the nearest `node_modules`, and Jest applies a package's manual mock without being asked. */
async function nodePackage(path: string, files: Files): Promise<string | undefined> {
  const [, above = '', holder, name] = /^(.*\/)?(__mocks__|node_modules)\/((?:@[^/]+\/)?[^/]+)/.exec(path) ?? [];
  if (!name || !/\.(?:[cm]?[jt]sx?|json)$/.test(path)) return undefined;
  const stem = name.replace(/\.(?:[cm]?[jt]sx?|json)$/, '');
  const folders = ['.', ...foldersAbove(above + holder)];
  const manifests = (await files.allAtBase(folders.map((folder) => posix.join(folder, 'package.json')))).join('\n');
  const needsAsking = builtinModules.includes(stem) || (/vitest/.test(manifests) && !/"jest"/.test(manifests));
  if (holder === '__mocks__' && needsAsking) return undefined;
  const isDeclared = manifests.includes(`"${stem}":`) || manifests.replaceAll(' ', '').includes(`"name":"${stem}"`);
  return isDeclared ? `the package ${stem}` : undefined;
}

async function mirroredFile(path: string, files: Files): Promise<string | undefined> {
  const rivals = MIRRORED.flatMap(([pattern, places]) =>
    pattern.test(path) ? places.map((place) => path.replace(pattern, place)) : [],
  );
  return (await files.kept(rivals.filter((rival) => rival !== path)))[0];
}
