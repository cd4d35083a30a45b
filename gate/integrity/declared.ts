import { isHook, marksOf, outlineOf, runningIn, type Shared, surrounds, type Test, titleOf } from './syntax/outline.ts';
import { parse } from './syntax/parse.ts';
import { bodyOf, has, is, keyOf, partOf, type Syntax, tagged } from './syntax/tree.ts';
import { type Checks, checksIn } from './tests/checks.ts';
import { guardFinder } from './tests/guards.ts';

export { withInlineTests } from './inline-tests.ts';
export { mayBeAsStrong } from './tests/checks.ts';

export type Skipped = 'never' | 'conditionally' | 'always';

export interface DeclaredTest {
  title: string;
  /** The suites, classes or modules around it, from the outermost in. */
  suites: string[];
  /** The name that a runner reports cannot be read off the source. */
  computed: boolean;
  /** Counted from 1, with its decorators. */
  line: number;
  endLine: number;
  skipped: Skipped;
  /** Equal for bodies with the same syntax tree. */
  body: string;
  /** No runner finds it where it stands. That of a mixin runs in each class that inherits it. */
  dormant: boolean;
  assertions: number;
  checks: Checks;
  guards: Guard[];
}

/** The checks within one callback, handler, branch or loop, which the source could keep from running. */
export interface Guard {
  /** Equal for the same checks. */
  key: string;
  /** Their places in `plainText` of the file. */
  checks: { start: number; source: string }[];
}

export function plainText(text: string): string {
  return text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
}

/** The tests that a file declares, without their subtests. Gives nothing for a file that cannot be parsed. */
export async function declaredTests(path: string, text: string): Promise<DeclaredTest[] | undefined> {
  const source = plainText(text);
  const parsed = await parse(path, source);
  if (!parsed?.sound) return undefined;
  const outline = outlineOf(parsed.root);
  const breaks = [...source.matchAll(/\n/g)].map(({ index }) => index);
  const lineAt = (offset: number): number => breaks.findLastIndex((index) => index < offset) + 2;
  const skipping = outline.shared.filter(({ node }) => !isMarked(node) && skipIn(node));
  const guardsIn = guardFinder(outline.root);
  return outline.tests.map((test) => {
    const { node, title, suites } = test;
    const body = bodyOf(node);
    return {
      title,
      suites: suites.map(titleOf),
      computed: isComputed(test),
      line: lineAt(Math.min(node.start, node.kids[0]?.start ?? node.start)),
      endLine: lineAt(node.start + node.source.trimEnd().length),
      skipped: skippedOf(test, skipping),
      body: keyOf(body ?? node),
      dormant: [node, ...suites].some((each) => is(each, 'dormant')),
      assertions: body ? tagged(body, 'assertion').length : 0,
      checks: checksIn(body ?? node),
      guards: guardsIn(node).map((checks) => ({
        key: checks.map(keyOf).join(),
        checks: checks.map(({ start, source }) => ({ start, source })),
      })),
    };
  });
}

function isComputed({ node, suites, guards }: Test): boolean {
  const hidesName = (unit: Syntax): boolean => {
    const literal = is(unit, 'function') || unit.type !== 'call' || partOf(unit, 'title')?.type === 'string';
    return !literal || is(unit, 'computed') || marksOf(unit).some((mark) => has(mark, 'computed'));
  };
  return [node, ...suites].some(hidesName) || guards.some((guard) => !is(guard, 'branch') || has(guard, 'loop'));
}

function skippedOf(test: Test, skipping: Shared[]): Skipped {
  const { node, suites, guards } = test;
  const around = skipping.filter((each) => surrounds(each, test));
  const statements = [...(bodyOf(node)?.kids ?? []), ...around.map((each) => each.node)];
  const found = [
    ...[node, ...suites].flatMap(marksOf).map((mark) => (is(mark, 'skip') ? 'always' : is(mark, 'skip.maybe'))),
    ...guards.map((guard) => (has(guard, 'dead') ? 'always' : has(guard, 'branch'))),
    ...statements.map(skipIn),
    node.type === 'call' && node.kids.at(-1)?.kids.length === 1 && !bodyOf(node) && 'always',
  ];
  return found.includes('always') ? 'always' : found.includes(true) ? 'conditionally' : 'never';
}

/** A mark bears on what it marks, and on nothing beside it. */
function isMarked(statement: Syntax): boolean {
  return !isHook(statement) && statement.kids.some((kid) => is(kid, 'mark'));
}

function skipIn(statement: Syntax): 'always' | boolean {
  const skips = runningIn(statement).filter((node) => is(node, 'skip', 'skip.maybe') && node.type !== 'pair');
  const isCertain = (node: Syntax): boolean =>
    is(node, 'skip') && (node === statement || (isHook(statement) && bodyOf(statement)?.kids.includes(node) === true));
  return skips.some(isCertain) ? 'always' : skips.length > 0;
}
