import { type Change, Mode } from '../../base/git/change.ts';
import { isManifest } from './config/manifests.ts';
import {
  CASES,
  CHECK_FOLDER,
  CHECKER_NAME,
  FOLDER_MARKERS,
  MIRRORED,
  PRODUCT_FOLDER,
  SCRIPT_NAME,
  TOOL_FILES,
} from './conventions.ts';
import { extensionOf, isCode, isTestData, roleOf, runnerCodeOf } from './roles.ts';

// What a change may bear on, by its path alone. For a change that bears on no check, no file need be read.

export function mayMatter(change: Change, verify: string[]): boolean {
  const { path, before } = change;
  const mayInterfere =
    !before &&
    (runsMake(verify) ||
      FOLDER_MARKERS.some(({ name }) => name.test(path)) ||
      MIRRORED.some(([name]) => name.test(path)) ||
      /(?:^|\/)node_modules\//.test(path));
  return (
    isCode(path) ||
    roleOf(path) !== undefined ||
    mayBeStray(path) ||
    mayInterfere ||
    mayBeRun(change, verify) ||
    mayHoldDoctests(path, verify)
  );
}

export function mayBeStray(path: string): boolean {
  return CHECK_FOLDER.test(path) || CASES.test(path);
}

export function mayHoldDoctests(path: string, verify: string[]): boolean {
  return (
    /\.(?:py|rs)$/.test(path) ||
    (/\.(?:rst|md|txt)$/.test(path) && verify.some((command) => /doctest|pytest|unittest|python|tox/.test(command)))
  );
}

export function runsMake(verify: string[]): boolean {
  return verify.some((command) => /\bg?make\b/.test(command));
}

/** Whether only parts of the file matter. A new pytest.ini matters whole, since it hides every other configuration. */
export function isManifestChange({ path, before }: Change): boolean {
  return isManifest(path) && !isTestData(path) && (before !== undefined || !runnerCodeOf(path));
}

/** Whether the file would matter if a verifier ran it, or ran the tool that it configures. */
export function mayBeRun({ path, before }: Change, verify: string[]): boolean {
  if (roleOf(path) === 'test' || isTestData(path)) return false;
  if (isManifest(path) || toolOf(path) || before?.mode === Mode.executable) return true;
  if (SCRIPT_NAME.test(path))
    return !PRODUCT_FOLDER.test(path) || CHECKER_NAME.test(path) || extensionOf(path) === 'sh';
  return !isCode(path) && (/conf/i.test(path) || verify.some((command) => command.includes(path)));
}

export function toolOf(path: string): string | undefined {
  return Object.keys(TOOL_FILES).find((tool) => TOOL_FILES[tool]?.test(path));
}
