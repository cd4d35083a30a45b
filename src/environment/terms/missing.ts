import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, posix, relative } from 'node:path';
import { readFolder } from '../../../base/files.ts';
import { listTree } from '../../../base/git/objects.ts';
import { isCredentialFile } from '../../../base/secrets/files.ts';
import { ecosystemOf } from '../../../gate/dependencies/files.ts';
import { ignoredAmong } from '../../../gate/snapshot/walk.ts';
import { type Case, type Diagnosis, filesMatching, namedIn, rootSeenBy, withheldCure, withheldFrom } from './case.ts';

const COMPLAINT = /ENOENT|not found|no such file|cannot find|could not (find|open|read|load)|does not exist|missing/i;
const LOCAL_SETTINGS = /(^|\/)\.env|\.env$|local|config|settings/i;
const BUILT = /^(dist|build|lib|out)\//;

/** A git-ignored file that the user has and the job does not. */
export const missingFile: Diagnosis = async (failed) => {
  const { text, command, plan, workspace } = failed;
  const lacks = (path: string): boolean => !existsSync(join(workspace.root, path));
  const isUsers = (path: string): boolean => existsSync(join(plan.origin.root, path));
  const named = pathsIn(
    text
      .split('\n')
      .filter((line) => COMPLAINT.test(line))
      .join('\n'),
    failed,
  ).filter((path) => !/^\.\.|(node_modules|site-packages)\//.test(path) && lacks(path));
  const ignored = await ignoredAmong(workspace.checkout.git, named);
  const dotenv = ['.env', '.env.local', '.env.test'].find(
    (path) =>
      lacks(path) &&
      (named.includes(path)
        ? isUsers(path) || ignored.has(path)
        : namedIn(text, variablesIn(join(plan.origin.root, path)))),
  );
  const isPrivate = (path: string): boolean =>
    isCredentialFile(path) || (ignored.has(path) && LOCAL_SETTINGS.test(path) && !BUILT.test(path));
  const path = dotenv ?? named.find((each) => isUsers(each) && isPrivate(each));
  if (path !== undefined) {
    const cure = `${isUsers(path) ? 'Bring it in' : 'Create it and bring it in'} with --copy ${path}, or list it in .worktreeinclude. agy can then read it.`;
    return {
      code: 'file_not_copied',
      path,
      message: `is needed by \`${command}\`, but is not tracked, so a job does not have it. ${cure}`,
    };
  }
  const isBuilt = [...plan.setup, ...plan.policy.verify].some((each) => /build|tsc|make|compile/.test(each));
  const output = named.find(
    (each) => BUILT.test(each) && ignored.has(each) && isUsers(each) && lacks(each.replace(/\/.*/s, '')),
  );
  if (output === undefined || isBuilt) return undefined;
  return {
    code: 'not_built',
    path: output,
    message: `is needed by \`${command}\`, but nothing builds it. Add the build to setup.`,
  };
};

/** A folder beside the repository, as a path dependency names. */
export const missingSibling: Diagnosis = async (failed) => {
  const { text, tree, plan, workspace } = failed;
  const parent = dirname(plan.origin.root);
  const shown = new Set(failed.sandbox()?.beside?.map((path) => basename(path)));
  const words = new Set(text.match(/[\w.-]*\w/g)?.flatMap((word) => [word, word.replaceAll('_', '-')]));
  const siblings = readFolder(parent).filter(
    (name) => words.has(name) && name !== basename(plan.origin.root) && !shown.has(name),
  );
  const named = pathsIn(text, failed).flatMap((path) => /^\.\.\/([^/]+)/.exec(path)?.[1] ?? []);
  const { git } = workspace.checkout;
  for (const name of siblings) {
    const manifests = await filesMatching(git, tree, ['-F', '-e', `../${name}`]);
    const isDeclared = manifests.some((path) => !path.includes('/') && ecosystemOf(path));
    // From a folder of tests, `../lib` is the project's own.
    const isOwn = async (): Promise<boolean> =>
      (await listTree(git, tree)).some(({ path }) => path.split(/[/.]/).includes(name));
    if (!isDeclared && (!named.includes(name) || (await isOwn()))) continue;
    const cure = `${plan.worker.sandbox ? 'Add' : 'Turn the sandbox on, and add'} it to sandbox_read in your own configuration`;
    return {
      code: 'sibling_hidden',
      path: join(parent, name),
      message: `is outside the repository, so a job does not have it. ${cure}, and it is there, read-only, as ../${name}.`,
    };
  }
  return undefined;
};

export const missingVariable: Diagnosis = (failed) => {
  const name = namedIn(
    failed.text,
    withheldFrom(failed).filter((each) => each.length > 3),
  );
  return name === undefined
    ? undefined
    : { code: 'variable_withheld', message: `\`${failed.command}\` fails for want of ${withheldCure(name)}` };
};

/** The words that could be paths, each from the root. */
function pathsIn(text: string, failed: Case): string[] {
  const root = rootSeenBy(failed);
  const words = (text.replaceAll('file://', '').match(/[\w@./+-]{2,200}/g) ?? []).map((word) =>
    word.replace(/[./]+$/, ''),
  );
  return [
    ...new Set(words.map((word) => (word.startsWith('/') ? relative(root, word) : posix.normalize(word)))),
  ].filter((path) => /\w/.test(path));
}

function variablesIn(file: string): string[] {
  const text = statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, 'utf8') : '';
  return text.match(/(?<=^\ufeff?(export )?)[A-Z][A-Z\d_]{3,}(?= *=)/gm) ?? [];
}
