import { posix } from 'node:path';
import { byPath, type Change } from '../../base/git/change.ts';
import type { Reason } from '../../base/outcome.ts';
import { collectionOf, SELECTOR_FILES } from './collection.ts';
import { Reach } from './commands/reach.ts';
import { isManifestChange, mayBeRun, mayHoldTests, runsDoctests, toolOf } from './concerns.ts';
import { INCLUDER_FILES } from './config/includes.ts';
import { manifestHolds } from './config/index.ts';
import { Contents, type Edit } from './contents.ts';
import { PROJECT_FILE } from './conventions.ts';
import { droppedModuleHolds } from './crates.ts';
import { doctestHolds } from './doctests.ts';
import { Layout } from './layout.ts';
import { markerHolds } from './markers.ts';
import { despiteRenames } from './renames.ts';
import type { Integrity, IntegrityRequest } from './request.ts';
import { isCode, roleOf, runnerCodeOf } from './roles.ts';
import { fixtureHolds, shadowHolds } from './shadows.ts';
import { suppressionsIn } from './suppressions.ts';
import { testHolds } from './tests.ts';
import { isLooseSettings, linkHolds, type Subject, wholeFileHolds, wholeFileSubject } from './whole-files.ts';

/** Judges the changes that may bear on the checks, which are some of `all`. */
export async function judge(request: IntegrityRequest, all: Change[]): Promise<Integrity> {
  const { changes, protect, unprotect, verify } = request;
  const tests = changes.filter(
    (change) => mayHoldTests(change, verify) && !runnerCodeOf(change.path) && !isManifestChange(change),
  );
  const { contents, reach } = await gather(request, tests);
  const subjectOf = (change: Change): Subject | undefined =>
    protect.matches(change.path) ? 'protected_path' : wholeFileSubject(change, reach, contents);
  await contents.load(changes.filter(subjectOf));

  const layout = new Layout(changes, all, contents);
  const edits = tests.filter((change) => !subjectOf(change)).map((change) => contents.of(change));
  const staysCollected = await collectionOf(edits, contents, layout, reach);
  const compare = (versions: Edit[]): Reason[] => [
    ...testHolds(versions, staysCollected),
    ...doctestHolds(versions, runsDoctests(verify)),
  ];
  const holds = [
    ...changes.flatMap(linkHolds),
    ...(await despiteRenames(compare, edits, all, contents)),
    ...edits.flatMap(suppressionsIn).flatMap(({ tool, hold }) => (reach.programs.has(tool) ? hold : [])),
    ...(await droppedModuleHolds(edits, layout)),
    ...(await markerHolds(layout, reach)),
    ...(await shadowHolds(layout, reach)),
    ...(await fixtureHolds(edits, layout)),
  ];
  const checkPaths: string[] = [];
  const projects = await newProjects(changes, layout);
  for (const change of changes) {
    const subject = subjectOf(change);
    const isSettings =
      (subject ?? 'runner_config_changed') === 'runner_config_changed' && !/\.(?:py|pth)$/.test(change.path);
    if (isSettings && projects.includes(posix.dirname(change.path)) && !tests.includes(change)) continue;
    const found = subject
      ? await wholeFileHolds(change, subject, contents)
      : isManifestChange(change)
        ? await manifestHolds(contents.of(change), reach, contents, layout)
        : [];
    holds.push(...found);
    // A Rust source is no check path, even with tests in it: its old version would undo the work itself.
    if (subject || found.length > 0 || (roleOf(change.path) && !isManifestChange(change))) checkPaths.push(change.path);
  }
  return {
    reworked: checkPaths.filter((path) => !unprotect.matches(path) && holds.some((hold) => hold.path === path)),
    renames: [],
    suppressions: [],
    holds: holds
      .map((hold) => ({ ...hold, path: hold.path ?? '' }))
      .filter(({ path = '' }) => !unprotect.matches(path))
      .sort((a, b) => byPath({ path: a.path ?? '' }, { path: b.path ?? '' })),
    checkPaths: checkPaths.filter((path) => !unprotect.matches(path)).sort(),
  };
}

/** The folders of new packages. Their settings bear on no old test, unless one may have moved there. */
async function newProjects(changes: Change[], layout: Layout): Promise<string[]> {
  const folders = layout.created.filter((path) => PROJECT_FILE.test(path)).map((path) => posix.dirname(path));
  if (folders.length === 0 || changes.some(({ path, after }) => !after && roleOf(path))) return [];
  const old = await layout.inBase(folders);
  return folders.filter((folder) => !old.includes(folder) && !/(?:^|\/)(?:\.|node_modules|buildSrc)/.test(folder));
}

/** Reads what must be compared in one batch, and follows the verifiers only if that can matter. */
async function gather(request: IntegrityRequest, tests: Change[]): Promise<{ contents: Contents; reach: Reach }> {
  const { changes, verify } = request;
  const mayMove = tests.length > 1 && tests.some(({ path, before }) => before && roleOf(path) === 'test');
  const deletes = tests.some(({ after }) => !after);
  const compared = tests.filter(({ path, before }) => before || deletes || isCode(path));
  const contents = new Contents(request);
  const settings = [...(mayMove ? SELECTOR_FILES : []), ...(changes.some(isLooseSettings) ? INCLUDER_FILES : [])];
  await contents.load([...compared, ...changes.filter(isManifestChange)], settings);
  const workspaces = changes.map(({ path }) => path).filter((path) => path.endsWith('/package.json'));
  const reach = new Reach(contents, workspaces);
  const needsTools =
    changes.some((change) => toolOf(change.path) || isManifestChange(change)) ||
    compared.some((change) => suppressionsIn(contents.of(change)).length > 0);
  if (mayMove || needsTools || changes.some((change) => !change.before || mayBeRun(change, verify)))
    await reach.trace(verify);
  if (needsTools) await reach.traceLaunchers();
  return { contents, reach };
}
