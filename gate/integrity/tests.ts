import type { Reason } from '../outcome.ts';
import type { Edit } from './contents.ts';
import { isTestData, roleOf } from './roles.ts';
import { compareTests, type StaysCollected, type Versions } from './source/compare.ts';
import { languageOf } from './source/languages.ts';
import { withinLimits } from './source/parse.ts';
import { readTestFile, sameCode } from './source/test-file.ts';
import { dataHold } from './test-data.ts';

/** Judges tests, their helpers and their data, and Rust sources for the tests inside them. */
export function testHolds(edits: Edit[], staysCollected: StaysCollected): { holds: Reason[]; checkPaths: string[] } {
  const created = edits.filter(({ before }) => before === undefined);
  const parsed: Versions[] = [];
  const holds: Reason[] = [];
  const checkPaths: string[] = [];
  for (const edit of edits) {
    const { path, before, after } = edit;
    const versions = versionsOf(edit);
    if (!roleOf(path) && (!versions || sameCode(versions.before, versions.after))) continue;
    // A source file is no check path, even with tests in it: its old version would undo the work itself.
    if (roleOf(path)) checkPaths.push(path);
    if (versions) {
      parsed.push(versions);
    } else if (before !== undefined && after !== undefined) {
      holds.push(...[dataHold(edit) ?? []].flat());
    } else if (before !== undefined) {
      const isMoved = created.some(
        (other) => staysCollected(path, other.path) && !dataHold({ path, before, after: other.after }),
      );
      if (!isMoved)
        holds.push({
          code: 'test_deleted',
          path,
          message: `This ${roleOf(path) === 'test' ? 'test file' : 'file, which tests use,'} was deleted.`,
        });
    }
  }
  return { holds: [...compareTests(parsed, staysCollected), ...holds], checkPaths };
}

function versionsOf({ path, before, after }: Edit): Versions | undefined {
  const language = languageOf(path);
  if (!language || isTestData(path)) return undefined;
  if (!roleOf(path) && ![before, after].some((text) => text?.includes('test'))) return undefined;
  const read = (text?: string) => (text === undefined ? undefined : readTestFile(path, text, language));
  return withinLimits(() => ({ before: read(before), after: read(after) }));
}
