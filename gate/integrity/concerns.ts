import { type Change, Mode } from '../../base/git/change.ts';
import { isManifest } from './config/manifests.ts';
import { C_HEADER, CHECKER_NAME, FOLDER_MARKERS, PRODUCT_FOLDER, SCRIPT_NAME, TOOL_FILES } from './conventions.ts';
import { extensionOf, isCode, isTestData, roleOf, runnerCodeOf } from './roles.ts';

/** Whether the file's content must be compared for the tests that it holds or supports. */
export function mayHoldTests({ path }: Change, verify: string[]): boolean {
  if (roleOf(path) !== undefined || extensionOf(path) === 'rs' || C_HEADER.test(path)) return true;
  return runsDoctests(verify) && /\.(?:py|rst|md|txt)$/.test(path);
}

export function runsDoctests(verify: string[]): boolean {
  return verify.some((command) => command.includes('doctest'));
}

/** Whether a new file may switch checks off, or stand in for a module, just by being there. */
export function mayInterfere({ path, before }: Change, verify: string[]): boolean {
  if (before) return false;
  if (FOLDER_MARKERS.some(({ name }) => name.test(path)) || /(?:^|\/)node_modules\/|\.(?:pyc|so)$/.test(path))
    return true;
  const isSource = isCode(path) && PRODUCT_FOLDER.exec(path)?.index === 0;
  return !isSource && verify.some((command) => /\bg?make\b/.test(command));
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
