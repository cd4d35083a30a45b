import { isTest, marksOf, titleOf } from './syntax/outline.ts';
import { parse } from './syntax/parse.ts';
import { bodyOf, is, keyOf, type Syntax } from './syntax/tree.ts';

// Rust keeps tests in the file that they test.

interface Insertion {
  at: number;
  text: string;
}

/** `before` with the tests of `after` in place of its own. Gives nothing if `after` has no tests, or the same ones. */
export async function withInlineTests(
  path: string,
  before: string | undefined,
  after: string,
): Promise<string | undefined> {
  if (!path.endsWith('.rs')) return undefined;
  const [old, now] = await Promise.all([parse(path, before ?? ''), parse(path, after)]);
  if (!old?.sound || !now?.sound) return undefined;
  const [oldTests, newTests] = [testCodeOf(old.root), testCodeOf(now.root)];
  if (newTests.kids.length === 0 || keyOf(oldTests) === keyOf(newTests)) return undefined;
  if (before === undefined || isAllTests(now.root)) return after;
  return graft(old.root.kids, now.root.kids, before.length, after)
    .sort((a, b) => a.at - b.at)
    .reduceRight((text, { at, text: more }) => text.slice(0, at) + more + text.slice(at), before);
}

/** A source file's tests and what only they use, in their modules. */
export function testCodeOf(block: Syntax): Syntax {
  if (isAllTests(block)) return block;
  const kids = block.kids.flatMap((item) => {
    if (isTestOnly(item)) return item;
    const body = is(item, 'suite') ? bodyOf(item) : undefined;
    const inner = body && testCodeOf(body);
    return inner?.kids.length ? { ...item, kids: item.kids.map((kid) => (kid === body ? inner : kid)) } : [];
  });
  const switches = block.kids.filter((item) => kids.length > 0 && is(item, 'skip', 'skip.maybe'));
  return { ...block, kids: [...switches, ...kids] };
}

function isAllTests(block: Syntax): boolean {
  return block.kids.some((item) => is(item, 'inline'));
}

function isTestOnly(item: Syntax): boolean {
  return isTest(item) || marksOf(item).some((mark) => is(mark, 'inline'));
}

function graft(old: Syntax[], now: Syntax[], end: number, after: string): Insertion[] {
  const startOf = (item: Syntax): number => Math.min(item.start, item.kids[0]?.start ?? item.start);
  const endOf = (item: Syntax): number => item.start + item.source.length;
  const itemsOf = (module: Syntax): Syntax[] => bodyOf(module)?.kids ?? [];
  const modules = (items: Syntax[]): Syntax[] => items.filter((item) => is(item, 'suite') && !isTestOnly(item));
  const tests = now.filter(isTestOnly).map((item) => after.slice(startOf(item), endOf(item)));
  return [
    // Switched off rather than cut out, which would leave their doc comments dangling.
    ...old.filter(isTestOnly).map((item) => ({ at: startOf(item), text: '#[cfg(any())] ' })),
    ...modules(old).flatMap((module) => {
      const heirs = modules(now).filter((each) => titleOf(each) === titleOf(module));
      return graft(itemsOf(module), heirs.flatMap(itemsOf), endOf(module) - 1, after);
    }),
    { at: end, text: `\n${tests.join('\n')}\n` },
  ];
}
