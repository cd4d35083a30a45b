import { type Change, kindOf, Mode } from '../../base/git/change.ts';
import type { Reason } from '../../base/outcome.ts';
import type { Reach } from './commands/reach.ts';
import { isManifestChange, toolOf } from './concerns.ts';
import { isIncluded, mayBeIncluded } from './config/includes.ts';
import { saysTheSame } from './config/meaning.ts';
import type { Contents } from './contents.ts';
import { beforeAndAfter } from './messages.ts';
import { roleOf, runnerCodeOf } from './roles.ts';

const SUBJECTS = {
  protected_path: 'This protected file',
  gate_config_changed: "The gate's own configuration",
  ci_changed: 'This CI file',
  hooks_changed: 'This hook or agent configuration',
  runner_config_changed: 'This file, which decides how the checks run,',
  test_script_changed: 'This script, which a verifier runs,',
};
export type Subject = keyof typeof SUBJECTS;

/** A file that no convention explains, and that a tool's configuration may load. */
export function isLooseSettings(change: Change): boolean {
  return !roleOf(change.path) && !isManifestChange(change) && mayBeIncluded(change.path);
}

/** What this file is, if any real change to it is held. */
export function wholeFileSubject(change: Change, reach: Reach, contents: Contents): Subject | undefined {
  const { path } = change;
  if (isManifestChange(change)) return undefined;
  if (reach.programs.has(toolOf(path) ?? '\0')) return 'runner_config_changed';
  if (isLooseSettings(change) && isIncluded(path, reach.programs, contents)) return 'runner_config_changed';
  // Tests that a verifier names are judged as tests, so that they can be added and added to.
  const isNewHelper = roleOf(path) === 'support' && !change.before;
  return (
    runnerCodeOf(path) ??
    (reach.files.has(path) && roleOf(path) !== 'test' && !isNewHelper ? 'test_script_changed' : undefined)
  );
}

export async function wholeFileHolds(change: Change, code: Subject, contents: Contents): Promise<Reason[]> {
  const edit = contents.of(change);
  const { path, before = '', after = '' } = edit;
  if (code !== 'protected_path' && (await saysTheSame(edit))) return [];
  const lines = (before + after).includes('\0') || before === after ? '' : beforeAndAfter(before, after);
  return [{ code, path, message: `${SUBJECTS[code]} was ${kindOf(change)}${lines ? `:\n${lines}` : '.'}` }];
}

/** What a link or a submodule holds is not in the candidate's own blobs, so it cannot be compared. */
export function linkHolds(change: Change): Reason[] {
  const { path, before, after } = change;
  const isIndirect = after?.mode === Mode.link || after?.mode === Mode.submodule;
  const role = roleOf(path);
  const matters = before ? before.mode !== after?.mode && (role || isManifestChange(change)) : role === 'runner';
  return isIndirect && matters
    ? [{ code: 'test_linked', path, message: 'This file is now a link to something else.' }]
    : [];
}
