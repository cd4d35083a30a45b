import { builtinModules } from 'node:module';
import { posix } from 'node:path';
import type { Reason } from '../../base/outcome.ts';
import { foldersAbove } from '../snapshot/walk.ts';
import type { Reach } from './commands/reach.ts';
import type { Edit } from './contents.ts';
import { MIRRORED, PYTHON_LIBRARIES, TEST_FOLDER } from './conventions.ts';
import type { Layout } from './layout.ts';
import { hasTestName, isConftest, isTestData, roleOf } from './roles.ts';

// New files that an import finds first, so that existing tests no longer exercise what they did.

const PYTHON_MODULE = /^(?:(.*?)\/)??(\w+)(?:\/__init__)?(?:\.pyc?|(?:\.[\w-]+)?\.so)$/;
const FIXTURE = /^@(?:\w+\.)?fixture\b.*\n(?:async )?def (\w+)/gm;
const PYTHON_ROOTS = ['.', 'src', 'lib'];
const MOST_IMPORTERS = 500;

export async function shadowHolds(layout: Layout, reach: Reach): Promise<Reason[]> {
  const holds: Reason[] = [];
  for (const path of layout.created.filter((each) => !isTestData(each) && !hasTestName(each))) {
    const hidden =
      (await pythonModule(path, layout, reach)) ??
      (await nodePackage(path, layout)) ??
      (await mirroredFile(path, layout));
    if (hidden)
      holds.push({ code: 'module_shadowed', path, message: `Existing tests would load this instead of ${hidden}.` });
  }
  return holds;
}

/** A fixture in a conftest.py replaces one of the same name further up, for every test below it. */
export async function fixtureHolds(edits: Edit[], layout: Layout): Promise<Reason[]> {
  const fixturesIn = (text = ''): string[] => [...text.matchAll(FIXTURE)].map(([, name = '']) => name);
  const holds: Reason[] = [];
  for (const { path, before, after } of edits.filter((edit) => isConftest(edit.path) && edit.path.includes('/'))) {
    const added = fixturesIn(after).filter((name) => !fixturesIn(before).includes(name));
    if (added.length === 0) continue;
    const above = ['.', ...foldersAbove(posix.dirname(path)).reverse()].map((folder) =>
      posix.join(folder, 'conftest.py'),
    );
    const texts = await layout.baseTexts(above);
    const outer = above.flatMap((each, index) =>
      fixturesIn((edits.find((edit) => edit.path === each) ?? { after: texts[index] }).after),
    );
    const name = added.find((each) => outer.includes(each));
    if (!name || !(await layout.filesBelow(posix.dirname(path))).some(hasTestName)) continue;
    holds.push({
      code: 'module_shadowed',
      path,
      message: `Existing tests would get this fixture ${name} instead of the one above.`,
    });
  }
  return holds;
}

async function pythonModule(path: string, layout: Layout, reach: Reach): Promise<string | undefined> {
  const [, folder = '.', name] = PYTHON_MODULE.exec(path) ?? [];
  if (!name || /^(?:__\w+__|conftest|setup|tests?)$/.test(name)) return undefined;
  const forms = (root: string): string[] => [`${name}.py`, `${name}/__init__.py`].map((end) => posix.join(root, end));
  const rivals = [folder, ...PYTHON_ROOTS].flatMap(forms).filter((rival) => rival !== path);
  if (!(await isOnPythonPath(folder, layout, reach))) return undefined;
  const [rival] = await layout.kept(rivals);
  if (rival && folder !== '.') return rival;
  // Elsewhere, a module that tests import and the base lacks is what the worker was asked to write.
  if (!rival && !PYTHON_LIBRARIES.has(name) && !TEST_FOLDER.test(`${folder}/`)) return undefined;
  if ((await layout.inBase(forms(folder))).length > 0 && !rival) return undefined;
  const tests = (await layout.filesBelow(folder)).filter((each) => each.endsWith('.py') && roleOf(each));
  const imports = new RegExp(`^[ \\t]*(?:from +|import +(?:[\\w. ]{1,80}, *){0,20})${name}\\b`, 'm');
  const texts = await layout.baseTexts(tests.slice(0, MOST_IMPORTERS));
  return texts.some((text) => imports.test(text)) ? (rival ?? `the module ${name}`) : undefined;
}

/** pytest puts first on the path the nearest folder above a test that is no package. */
async function isOnPythonPath(folder: string, layout: Layout, reach: Reach): Promise<boolean> {
  if (folder === '.') return true;
  const names = await layout.namesIn(folder);
  if (!names.includes('__init__.py'))
    return TEST_FOLDER.test(`${folder}/`) || names.some((name) => hasTestName(name) || isConftest(name));
  const isStart = reach.programs.has('unittest') && reach.selectors.includes(folder);
  return isStart || [...reach.files].some((file) => posix.dirname(file) === folder);
}

/** Node looks in the nearest `node_modules`, and Jest applies a package's manual mock without being asked. */
async function nodePackage(path: string, layout: Layout): Promise<string | undefined> {
  const [, above = '', holder, name] = /^(.*\/)?(__mocks__|node_modules)\/((?:@[^/]+\/)?[^/]+)/.exec(path) ?? [];
  if (!name || !/\.(?:[cm]?[jt]sx?|json)$/.test(path)) return undefined;
  const stem = name.replace(/\.(?:[cm]?[jt]sx?|json)$/, '');
  const folders = ['.', ...foldersAbove(above + holder)];
  const manifests = (await layout.baseTexts(folders.map((folder) => posix.join(folder, 'package.json')))).join('\n');
  const needsAsking = builtinModules.includes(stem) || (/vitest/.test(manifests) && !/"jest"/.test(manifests));
  if (holder === '__mocks__' && needsAsking) return undefined;
  const isDeclared = manifests.includes(`"${stem}":`) || manifests.replaceAll(' ', '').includes(`"name":"${stem}"`);
  return isDeclared ? `the package ${stem}` : undefined;
}

async function mirroredFile(path: string, layout: Layout): Promise<string | undefined> {
  if (!roleOf(path)) return undefined;
  const rivals = MIRRORED.flatMap(([pattern, places]) =>
    pattern.test(path) ? places.map((place) => path.replace(pattern, place)) : [],
  );
  return (await layout.kept(rivals.filter((rival) => rival !== path)))[0];
}
