import { type Change, kindOf } from '../../../base/git/change.ts';
import type { Reach } from '../commands/reach.ts';
import { isManifestChange, toolOf } from '../concerns.ts';
import { type Edit, type Files, isBinary } from '../files.ts';
import { beforeAndAfter } from '../messages.ts';
import type { Hold } from '../request.ts';
import { roleOf, runnerCodeOf } from '../roles.ts';
import { canParse, isReformatted } from '../syntax/parse.ts';
import { withoutHarmlessEdits } from './automation.ts';
import { floorsOf, withoutBumps } from './bumps.ts';
import { isIncluded } from './includes.ts';
import { parseSettings, plainLines, settingLines } from './settings.ts';

const SUBJECTS = {
  protected_path: 'This protected file',
  gate_config_changed: "The gate's own configuration",
  ci_changed: 'This CI file',
  hooks_changed: 'This hook or agent configuration',
  runner_config_changed: 'This file, which decides how the checks run,',
  test_script_changed: 'This script, which a verifier runs,',
};
type Subject = keyof typeof SUBJECTS;

/** What this file is, if any real change to it is held. */
export async function subjectOf(change: Change, reach: Reach, files: Files): Promise<Subject | undefined> {
  const { path } = change;
  if (isManifestChange(change)) return undefined;
  if (reach.programs.has(toolOf(path) ?? '\0')) return 'runner_config_changed';
  if (!roleOf(path) && (await isIncluded(path, reach, files))) return 'runner_config_changed';
  // Tests that a verifier names are judged as tests, so that they can be added and added to.
  const isNewHelper = roleOf(path) === 'support' && !change.before;
  return (
    runnerCodeOf(path) ??
    (reach.files.has(path) && roleOf(path) !== 'test' && !isNewHelper ? 'test_script_changed' : undefined)
  );
}

export async function wholeFileHolds(change: Change, edit: Edit, code: Subject, files: Files): Promise<Hold[]> {
  const { path, before = '', after = '' } = edit;
  if (code !== 'protected_path' && (await saysTheSame(edit, files))) return [];
  const lines = isBinary(before + after) || before === after ? '' : beforeAndAfter(before, after);
  return [{ code, path, message: `${SUBJECTS[code]} was ${kindOf(change)}${lines ? `:\n${lines}` : '.'}` }];
}

/** Whether a file says the same as before, apart from comments, layout, newer toolchains and harmless edits. */
async function saysTheSame({ path, before, after }: Edit, files: Files): Promise<boolean> {
  if (before === undefined || after === undefined) return false;
  if (before === after) return true;
  if (canParse(path)) return isReformatted(path, before, after);
  const [old, now] = [await parseSettings(path, before), await parseSettings(path, after)];
  if (old && now) {
    const [was, is] = withoutHarmlessEdits(path, old, now);
    return withoutBumps(settingLines(was), settingLines(is), await floorsOf(files)).flat().length === 0;
  }
  return !/\.(?:md|ya?ml)$/.test(path) && plainLines(before).join('\n') === plainLines(after).join('\n');
}
