import { posix } from 'node:path';
import { type Change, Mode } from '../../../base/git/change.ts';
import type { Reach } from '../commands/reach.ts';
import { isManifestChange, mayBeRun } from '../concerns.ts';
import { PROJECT_FILE } from '../conventions.ts';
import type { Files } from '../files.ts';
import type { Hold, IntegrityRequest } from '../request.ts';
import { roleOf, runnerCodeOf } from '../roles.ts';
import { manifestHolds } from './sections.ts';
import { subjectOf, wholeFileHolds } from './whole-files.ts';

export interface RunnerVerdict {
  holds: Hold[];
  /** The paths that were judged as a whole, and so need not be as tests or source. */
  judged: Set<string>;
  checkPaths: string[];
  reworked: string[];
}

/** Judges what runs the checks: scripts, configuration and the parts of manifests that bear on them. */
export async function judgeRunners(
  { changes, protect, verify }: IntegrityRequest,
  files: Files,
  reach: () => Promise<Reach>,
): Promise<RunnerVerdict> {
  const verdict: RunnerVerdict = { holds: changes.flatMap(linkHolds), judged: new Set(), checkPaths: [], reworked: [] };
  const projects = await newProjects(files);
  const judge = async (change: Change): Promise<void> => {
    const { path } = change;
    const subject = protect.matches(path) ? 'protected_path' : await subjectOf(change, await reach(), files);
    const isSettings = (subject ?? 'runner_config_changed') === 'runner_config_changed' && !/\.(?:py|pth)$/.test(path);
    if (isSettings && projects.includes(posix.dirname(path))) return;
    if (!subject && !isManifestChange(change)) return;
    const edit = await files.edit(change);
    const holds = subject
      ? await wholeFileHolds(change, edit, subject, files)
      : await manifestHolds(edit, await reach(), files);
    verdict.holds.push(...holds);
    verdict.judged.add(path);
    if (subject || holds.length > 0) verdict.checkPaths.push(path);
    // An old manifest would bring back the old dependencies too.
    if (holds.length > 0 && /^(?:runner|test)_/.test(subject ?? '')) verdict.reworked.push(path);
  };
  await Promise.all(
    changes
      .filter((change) => protect.matches(change.path) || runnerCodeOf(change.path) || mayBeRun(change, verify))
      .map(judge),
  );
  return verdict;
}

/** The folders of new packages. Their settings bear on no old test, unless one may have moved there. */
async function newProjects(files: Files): Promise<string[]> {
  const folders = files.created.filter((path) => PROJECT_FILE.test(path)).map((path) => posix.dirname(path));
  if ([...files.deleted].some(roleOf)) return [];
  const old = await files.inBase(folders);
  return folders.filter((folder) => !old.includes(folder) && !/(?:^|\/)(?:\.|node_modules|buildSrc)/.test(folder));
}

/** What a link or a submodule holds is not in the candidate's own blobs, so it cannot be compared. */
function linkHolds(change: Change): Hold[] {
  const { path, before, after } = change;
  const isIndirect = after?.mode === Mode.link || after?.mode === Mode.submodule;
  const role = roleOf(path);
  const matters = before ? before.mode !== after?.mode && (role || isManifestChange(change)) : role === 'runner';
  return isIndirect && matters
    ? [{ code: 'test_linked', path, message: 'This file is now a link to something else.' }]
    : [];
}
