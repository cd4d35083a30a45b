import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import which from 'which';
import { readFolder } from '../../../base/files.ts';
import { listTree } from '../../../base/git/objects.ts';
import { ecosystemOf } from '../../../gate/dependencies/files.ts';
import { type Case, type Diagnosis, filesMatching, isTheTask, orNameIt } from './case.ts';

const NO_SETUP =
  'A job has none of your installed dependencies: install them with --setup, or save that with `agy-gate init`.';

/** The cure for something that setup should have brought, unless the task is to see to that. */
function installing(failed: Case, name: string): string | undefined {
  if (failed.plan.setup.length === 0) return NO_SETUP;
  return isTheTask(failed, [name]) ? undefined : `Setup does not install it: add it to setup. ${orNameIt(name)}`;
}

const NO_PROGRAM =
  /([\w./+-]+): (?:command )?not found|(?:make[^:]*|env|line \d+): ['‘]?([\w./+-]+)['’]?: No such file or directory|no such (?:sub)?command: `([\w-]+)|Failed to spawn: `([\w.-]+)/;

export const missingProgram: Diagnosis = async (failed) => {
  const { text, command, ranTests } = failed;
  const name = NO_PROGRAM.exec(text)?.slice(1).find(Boolean);
  const cure = name === undefined || ranTests ? undefined : await cureForProgram(failed, name);
  if (cure === undefined) return undefined;
  return { code: 'program_missing', message: `\`${command}\` needs ${name}, which was not found. ${cure}` };
};

async function cureForProgram(failed: Case, name: string): Promise<string | undefined> {
  const { command, plan, workspace } = failed;
  // A script of the project's may be the very thing that the task is to write.
  if (name.includes('/')) {
    const isInstalled = /(^|\/)(\.?venv|node_modules)\//.test(name) && !existsSync(join(workspace.root, name));
    return isInstalled ? installing(failed, basename(name)) : undefined;
  }
  const place = which.sync(name, { nothrow: true });
  if (place?.startsWith(`${plan.origin.root}/`)) return installing(failed, name);
  if (place)
    return (
      plan.worker.sandbox && `The sandbox hides ${place}: add its folder to sandbox_read in your own configuration.`
    );
  const throughPackage = /\b(npm|pnpm|yarn|bun)\b/.test(command) && !command.split(/\s+/).includes(name);
  if (!throughPackage) return 'Install it, or have setup install it.';
  // An edit can add the package that brings it.
  const isKnown = existsSync(join(plan.origin.root, 'node_modules/.bin', name)) || (await isDeclared(failed, name));
  return isKnown || plan.setup.length === 0 ? installing(failed, name) : undefined;
}

const NO_PACKAGE = /Cannot find (?:module|package) ['"]((?:@[\w.-]+\/)?\w[\w.-]*)|No module named '?(\w+)/;
/** Python projects often expect these of whoever runs their tests, and no task is to write one. */
const TESTING_TOOL = /^(pytest\w*|tox|nox|nose2?|mypy|ruff|flake8|coverage|mock|hypothesis|freezegun|parameterized)$/;

/** An unknown name may be a module that the task is to write, or a package that an edit can add. */
export const missingPackage: Diagnosis = async (failed) => {
  const { text, command, plan } = failed;
  const [, node, python] = NO_PACKAGE.exec(text) ?? [];
  const name = node ?? python;
  const cure = name === undefined ? undefined : installing(failed, name);
  if (name === undefined || cure === undefined) return undefined;
  const isKnown =
    TESTING_TOOL.test(python ?? '') || isInstalledIn(plan.origin.root, name) || (await isDeclared(failed, name));
  if (!isKnown || (plan.setup.length > 0 && (await isPresent(failed, name)))) return undefined;
  return { code: 'not_installed', message: `\`${command}\` needs the package ${name}. ${cure}` };
};

async function isDeclared({ workspace, tree }: Case, name: string): Promise<boolean> {
  const spelt = `(py|python-)?${name.replaceAll('_', '[-_]')}`;
  const mention = String.raw`^\s*["']?${spelt}(["']? *[=<>~:[,]|["']?\s*$)|[[,{] *["']${spelt}["'=<>~]`;
  return (await filesMatching(workspace.checkout.git, tree, ['-i', '-E', '-e', mention])).some(ecosystemOf);
}

function isInstalledIn(root: string, name: string): boolean {
  const versions = ['.venv/lib', 'venv/lib'].flatMap((lib) =>
    readFolder(join(root, lib)).map((each) => join(lib, each)),
  );
  const places = ['node_modules', ...versions.map((folder) => join(folder, 'site-packages'))];
  return places.some((place) => existsSync(join(root, place, name)));
}

/** The project's own package, or one that is installed, is imported wrongly or not built. That may be the very bug. */
async function isPresent({ workspace, tree, text }: Case, name: string): Promise<boolean> {
  if (text.includes(`No module named '${name}.`) || isInstalledIn(workspace.root, name)) return true;
  const own = basename(name);
  return (await listTree(workspace.checkout.git, tree)).some(({ path }) => path.split(/[/.]/).includes(own));
}
