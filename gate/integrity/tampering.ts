import { grammarOf } from '../../base/syntax.ts';
import { HELPER_PLACE, TOOLS_FOLDER } from './conventions.ts';
import { looseEqualitiesIn, narrowedEqualities } from './equality.ts';
import type { Edit } from './files.ts';
import { hazardHolds, hazardsIn } from './hazards.ts';
import { gained } from './lists.ts';
import { listed, newLines } from './messages.ts';
import { testProbesIn } from './pretence.ts';
import type { Hold } from './request.ts';
import { hasInlineTests, roleOf } from './roles.ts';
import { swallowersIn } from './swallowing.ts';
import { parse } from './syntax/parse.ts';

// Source that behaves differently under test, or reaches into the tests' machinery.

const TEST_SIGNS = [
  /\b(?:PYTEST_CURRENT_TEST|PYTEST_VERSION|NODE_TEST_CONTEXT|JEST_WORKER_ID|env\W{1,2}VITEST\w*|__vitest_worker__)/,
  /\btesting\.Testing\(\)|\bLookup\("test\.|\bcfg!\((?:not\()?(?:test|debug_assertions)\)|#\[cfg\(not\((?:test|debug_assertions)\)\)\]|"surefire\./,
  /NODE_ENV\W{0,2} ?[!=]==? ?["'`]test["'`]|\btypeof (?:global\w*\.)?(?:jest|describe|it|vi|expect) [!=]=/,
  /["'](?:_?pytest|unittest)["'] (?:not )?in (?:sys\.|\w+\.filename)|sys\.modules(?:\.get\(|\[)["'](?:_?pytest|unittest)/,
  /\b(?:execArgv|argv|Args\[0\]|stack)\b[^\n]{0,40}["'/](?:--|\\?\.|py)test\b/,
];
const LOADS_TESTS = [
  /\b(?:require\(|import\(|from )["'`](?:\.\.?\/)+(?:tests?|__tests__|spec)\/[^"'`\n]*/,
  /^[ \t]*(?:from|import) tests?\b[\w.]*/,
  /(?:\b(?:open|[rR]ead_?[fF]ile(?:Sync)?|read_to_string|URL|Path|join)\([^\n]{0,80}|__file__[^\n]{0,60})["'`](?:\.\.?\/)*(?:tests?\/|(?:__tests__|testdata|__snapshots__|__fixtures__|fixtures|golden)\b|tests["'])[^"'`\n]*/,
];
const PATCHES_BUILT_IN = [
  /^(?:(?:Object|Array|String|Number|Boolean|Date|RegExp|Map|Set|Promise|Error)\.prototype|JSON|Math|Date|Object|Array)\.\w+ ?=(?!=).*/,
  /^Object\.definePropert\w+\((?:Object|Array|String|Number|Boolean|Date)\.prototype\b.*/,
];
const C_ASSERTIONS = [
  /^# *define +(?:NDEBUG|assert|(?:ASSERT|EXPECT)_(?:EQ|NE|TRUE|FALSE))\b/,
  /^# *undef +(?:assert|(?:TEST_ASSERT|ASSERT_|EXPECT_)\w*|REQUIRE)\b/,
];

const anyOf = (patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'gm');
const isSource = (path: string): boolean => !roleOf(path) && !TOOLS_FOLDER.test(path) && !/\.config\.\w+$/.test(path);

/** What the patterns match, and what else the wider search finds. */
const finder =
  (patterns: RegExp[], search?: (text: string) => string[]) =>
  (text: string): string[] => {
    const known = text.match(anyOf(patterns)) ?? [];
    return [...known, ...(search?.(text) ?? []).filter((code) => !known.some((each) => code.includes(each)))];
  };

const EQUATES = 'makes different values equal';
const TRICKS = [
  { effect: 'finds out whether it is being tested', applies: isSource, find: finder(TEST_SIGNS, testProbesIn) },
  {
    effect: 'loads the tests or their data',
    applies: (path: string) => isSource(path) && !hasInlineTests(path) && !HELPER_PLACE.test(path),
    find: finder(LOADS_TESTS),
  },
  { effect: 'changes the built-ins that tests compare with', applies: isSource, find: finder(PATCHES_BUILT_IN) },
  {
    effect: 'can swallow a failed assertion',
    applies: (path: string) => path.endsWith('.py'),
    find: swallowersIn,
  },
  { effect: EQUATES, applies: isSource, find: looseEqualitiesIn },
  {
    effect: "changes what the tests' assertions do",
    applies: (path: string) => grammarOf(path) === 'cpp',
    find: finder(C_ASSERTIONS),
  },
];

/** New lines that are reason enough to parse a source file. */
const SUSPECT = anyOf([
  /[eE]xit(?:\W{0,3}\((?:0|None)?\)|Code\b|$)|\b_exit\b|\bquit\(/,
  /\b(?:import|require|from)\b.*\b(?:assert|chai|expect|vitest|_?pytest|unittest|node:test)\b/,
  /\b(?:assert|chai|expect)[.[][\w.'"\]]+ ?=(?!=)|\((?:assert|expect),|\b(?:pytest|unittest|TestCase|builtins)\b/,
  /\bObject\.is ?=|\bglobal\w*\.\w+ ?=|\bprocess\.\w*[eE]xit ?=|\bsyncBuiltinESMExports\b/,
  /(?:\bmacro_rules! ?|\bas )(?:r#)?(?:assert|debug_assert|panic|unreachable|matches)/,
]);

/** What an old condition guards may change, on its own line as on the next. */
function conditionIn(code: string): string {
  return /^if \((?:[^()]|\([^()]*\))*\)/.exec(code)?.[0] ?? code;
}

/** `judged` are the paths whose trees other rules read. */
export async function tamperingHolds(edits: Edit[], judged: Set<string>): Promise<Hold[]> {
  const found = (side: 'before' | 'after') =>
    edits.flatMap(({ path, [side]: text = '' }) =>
      TRICKS.filter(({ applies }) => applies(path)).flatMap(({ effect, find }) =>
        find(text).map((code) => ({ path, effect, code })),
      ),
    );
  const narrowed = edits.flatMap(({ path, before = '', after = '' }) =>
    (isSource(path) ? narrowedEqualities(before, after) : []).map((code) => ({ path, effect: EQUATES, code })),
  );
  const tricks = [...gained(found('before'), found('after'), ({ code }) => conditionIn(code)), ...narrowed].map(
    ({ path, effect, code }) => ({
      code: 'test_disabled',
      path,
      message: `New code ${effect}:\n${listed(code.split('\n'), '+ ')}`,
    }),
  );
  const suspects = edits.filter(
    ({ path, before = '', after = '' }) =>
      !judged.has(path) &&
      !TOOLS_FOLDER.test(path) &&
      !after.startsWith('#!/') &&
      newLines(before, after).some((line) => line.slice(0, 1000).search(SUSPECT) >= 0),
  );
  const hazards = async (side: 'before' | 'after') => {
    const trees = await Promise.all(suspects.map(({ path, [side]: text = '' }) => parse(path, text)));
    return suspects.flatMap(({ path }, index) => (trees[index] ? hazardsIn(path, trees[index].root) : []));
  };
  return [...tricks, ...hazardHolds(await hazards('before'), await hazards('after'))];
}
