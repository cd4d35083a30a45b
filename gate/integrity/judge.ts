import { byPath } from '../../base/git/change.ts';
import { Reach } from './commands/reach.ts';
import { isManifestChange, mayBeStray, mayHoldDoctests } from './concerns.ts';
import { judgeRunners } from './config/index.ts';
import { type Edit, Files } from './files.ts';
import type { Integrity, IntegrityRequest } from './request.ts';
import { hasInlineTests, isCode, isConftest, isSetup, isTestData, roleOf } from './roles.ts';
import { shadowHolds } from './shadows.ts';
import { shrunkTableHolds } from './source-tables.ts';
import { strayTests } from './strays.ts';
import { suppressionsIn } from './suppressions.ts';
import { tamperingHolds } from './tampering.ts';
import { droppedModuleHolds } from './tests/crates.ts';
import { doctestHolds } from './tests/doctests.ts';
import type { TestVerdict } from './tests/index.ts';
import { movesAmong } from './tests/renames.ts';
import { sharedRowHolds } from './tests/shared-rows.ts';

/** What Go runs before any test of the package. */
const GO_START = /^func (?:init|TestMain)\(|^var \w+ = .*\(/m;

export async function judge(request: IntegrityRequest): Promise<Integrity> {
  const { changes, unprotect, verify } = request;
  const files = new Files(request);
  let traced: Promise<Reach> | undefined;
  const reach = (): Promise<Reach> => (traced ??= Reach.of(verify, files));
  const read = changes.filter(
    ({ path }) => isCode(path) || roleOf(path) || mayBeStray(path) || mayHoldDoctests(path, verify),
  );
  const [edits, runners] = await Promise.all([
    files.edits(read.filter((change) => !isManifestChange(change))),
    judgeRunners(request, files, reach),
  ]);
  const moves = movesAmong(edits);
  const code = edits.filter(({ path }) => isCode(path) && !isTestData(path));
  const strays = await strayTests(edits, files, request);
  const tests = edits.filter((edit) => (holdsTests(edit) || strays.includes(edit)) && !runners.judged.has(edit.path));
  const verdict = await judgeTests(tests, code, moves, files, reach);
  const silenced = await suppressionsIn(code, moves, reach);
  const holds = [
    ...runners.holds,
    ...verdict.holds,
    ...silenced.holds,
    ...(await tamperingHolds(
      code.filter((edit) => !strays.includes(edit)),
      new Set([...tests.map(({ path }) => path), ...runners.judged]),
    )),
    ...(await shrunkTableHolds(code, files, request)),
    ...(await doctestHolds(edits, reach, files, request)),
    ...(await sharedRowHolds(tests, files)),
    ...(await droppedModuleHolds(code, files)),
    ...(await shadowHolds(files, edits, request, reach)),
  ];
  const isProtected = (path: string): boolean => !unprotect.matches(path);
  const sorted = (paths: string[]): string[] => [...new Set(paths)].filter(isProtected).sort();
  // A Rust source is no check path, even with tests in it: its old version would undo the work itself.
  const checkPaths = [...runners.checkPaths, ...tests.flatMap(({ path }) => (hasInlineTests(path) ? [] : path))];
  const starting = tests.flatMap(({ path, after = '' }) => (path.endsWith('.go') && GO_START.test(after) ? path : []));
  const loaded = files.created.filter(
    (path) => checkPaths.includes(path) && (isConftest(path) || isSetup(path) || starting.includes(path)),
  );
  return {
    holds: holds.filter(({ path }) => isProtected(path)).sort(byPath),
    checkPaths: sorted(checkPaths),
    reworked: sorted([...verdict.reworked, ...runners.reworked, ...loaded]),
    renames: [...verdict.renames, ...moves],
    suppressions: silenced.suppressions.filter(({ path }) => isProtected(path)),
  };
}

function holdsTests({ path, before = '', after = '' }: Edit): boolean {
  const role = roleOf(path);
  if (role) return role !== 'runner' || isConftest(path);
  return path.endsWith('.rs') && /#!?\[[^\]\n]{0,80}test/.test(`${before}\n${after}`);
}

async function judgeTests(
  edits: Edit[],
  sources: Edit[],
  moves: Map<string, string>,
  files: Files,
  reach: () => Promise<Reach>,
): Promise<TestVerdict> {
  if (edits.length === 0) return { holds: [], reworked: [], renames: [] };
  const mayMove = edits.length > 1 && edits.some(({ before }) => before !== undefined);
  const staysCollected = mayMove
    ? await (await import('./tests/collection.ts')).collectionOf(sources, files, await reach())
    : (from: string, to: string) => from === to;
  return (await import('./tests/index.ts')).judgeTests({ edits, sources, moves, staysCollected });
}
