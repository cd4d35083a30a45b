import { type Change, Mode } from '../change.ts';
import { isManifest } from './config/manifests.ts';
import { CHECKER_NAME, PRODUCT_FOLDER, SCRIPT_NAME, TOOL_FILES } from './conventions.ts';
import { extensionOf, isCode, isTestData, roleOf, runnerCodeOf } from './roles.ts';

/** Whether the file's content must be compared for the tests that it holds or supports. */
export function mayHoldTests({ path }: Change): boolean {
  return roleOf(path) !== undefined || extensionOf(path) === 'rs';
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
