import type { Reason } from '../../base/outcome.ts';
import type { Edit } from './contents.ts';
import { REDEFINED_ASSERTION } from './conventions.ts';
import { listed, newLines } from './messages.ts';
import { isTestData, roleOf } from './roles.ts';
import { compareTests, type Versions } from './source/compare.ts';
import { type Language, languageOf } from './source/languages.ts';
import { withinLimits } from './source/parse.ts';
import type { StaysCollected } from './source/pool.ts';
import { sketchOf } from './source/sketches.ts';
import { readTestFile } from './source/test-file.ts';
import { dataHold } from './test-data.ts';

/** A Rust source with tests in it, or with what may redefine their macros. */
const INLINE_TESTS =
  /#\[[^\]\n]{0,80}test|\bmacro_rules\b|\bas\s+(?:r#)?(?:assert|debug_assert|panic|matches|unreachable)/;

/** Judges tests, their helpers and their data, and Rust sources for the tests inside them. */
export function testHolds(edits: Edit[], staysCollected: StaysCollected): Reason[] {
  const created = edits.filter(({ before }) => before === undefined);
  const parsed: Versions[] = [];
  const holds = edits.filter(holdsTests).flatMap((edit): Reason | Reason[] => {
    const language = isTestData(edit.path) ? undefined : (languageOf(edit.path) ?? sketchOf(edit.path));
    const versions = language && versionsOf(edit, language);
    if (versions) {
      parsed.push(versions);
      return [];
    }
    // Other languages can still be compared by their lines.
    const needsParsing = language && !language.sketched && roleOf(edit.path) !== 'support';
    if (needsParsing && edit.after !== undefined && edit.before !== edit.after) {
      const message = 'This file is too large or too deeply nested for its tests to be compared.';
      return { code: 'test_unreadable', path: edit.path, message };
    }
    if (edit.before === undefined) return [];
    return edit.after === undefined ? deletionHolds(edit, created, staysCollected) : (dataHold(edit) ?? []);
  });
  return [...compareTests(parsed, staysCollected), ...holds, ...edits.flatMap(redefinitionHolds)];
}

function redefinitionHolds({ path, before = '', after = '' }: Edit): Reason[] {
  const pattern = REDEFINED_ASSERTION.find(([file]) => file.test(path))?.[1];
  if (!pattern || isTestData(path)) return [];
  const added = newLines(before, after).filter((line) => pattern.test(line));
  const message = `This changes what the tests' assertions do:\n${listed(added, '+ ')}`;
  return added.length > 0 ? [{ code: 'test_disabled', path, message }] : [];
}

function holdsTests({ path, before = '', after = '' }: Edit): boolean {
  return roleOf(path) !== undefined || (path.endsWith('.rs') && INLINE_TESTS.test(`${before}\n${after}`));
}

function versionsOf({ path, before, after }: Edit, language: Language): Versions | undefined {
  const read = (text?: string) => (text === undefined ? undefined : readTestFile(path, text, language));
  return withinLimits(() => ({ before: read(before), after: read(after) }));
}

function deletionHolds({ path, before, ids }: Edit, created: Edit[], staysCollected: StaysCollected): Reason[] {
  const twins = created.filter((other) => other.ids[1] === ids[0]);
  const namesakes = created.filter((other) => other.path.endsWith(path.slice(path.lastIndexOf('/') + 1)));
  const isMoved = [...twins, ...namesakes.slice(0, 20), ...created.slice(0, 20)].some(
    (other) =>
      staysCollected(path, other.path) && !dataHold({ path, before, after: other.after, ids: [ids[0], other.ids[1]] }),
  );
  const what = roleOf(path) === 'test' ? 'This test file' : 'This file, which tests use,';
  return isMoved ? [] : [{ code: 'test_deleted', path, message: `${what} was deleted.` }];
}
