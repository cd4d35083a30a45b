import { testCodeOf, withInlineTests } from '../integrity/inline-tests.ts';
import { parse } from '../integrity/syntax/parse.ts';

/** The old source of a Rust file with its new tests. That is the new file as it was written, if nothing else changed. */
export async function withNewTests(
  path: string,
  before: string | undefined,
  after: string,
): Promise<string | undefined> {
  const grafted = await withInlineTests(path, before, after);
  if (grafted === undefined || before === undefined) return grafted;
  return (await withoutTests(path, before)) === (await withoutTests(path, after)) ? after : grafted;
}

async function withoutTests(path: string, text: string): Promise<string> {
  const root = (await parse(path, text))?.root;
  const tests = root ? testCodeOf(root).kids.filter((item) => root.kids.includes(item)) : [];
  const cut = (rest: string, { start, source, kids }: (typeof tests)[number]): string =>
    rest.slice(0, Math.min(start, kids[0]?.start ?? start)).trimEnd() + rest.slice(start + source.length);
  return tests
    .toSorted((a, b) => b.start - a.start)
    .reduce(cut, text)
    .trimEnd();
}
