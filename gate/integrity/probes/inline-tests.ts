import { type Language, languageOf } from '../source/languages.ts';
import { parse, withinLimits } from '../source/parse.ts';
import { inlineTests, isTestOnly } from '../source/test-file.ts';
import { childrenOf, deepKeyOf, type Statement, shortShape } from '../source/tree.ts';
import { type Insertion, inserted, startOf } from './insertions.ts';

/** A Rust file as the base has it, with the candidate's tests in place of its own, unless those are the same. */
export function withInlineTests(path: string, before: string | undefined, after: string): string | undefined {
  const language = path.endsWith('.rs') ? languageOf(path) : undefined;
  if (!language) return undefined;
  return withinLimits(() => {
    const [old = [], now = []] = [before ?? '', after].map((text) => parse(text, language.syntax));
    const [oldTests = '', newTests = ''] = [old, now].map((each) => deepKeyOf(inlineTests(each, language)));
    if (newTests === '' || newTests === oldTests) return undefined;
    if (before === undefined || now.some((each) => shortShape(each) === '#![cfg(test)]')) return after;
    return inserted(before, graft({ old, now, end: before.length }, after, language));
  });
}

interface Module {
  old: Statement[];
  now: Statement[];
  /** Where the base's version of it ends. */
  end: number;
}

function graft({ old, now, end }: Module, after: string, language: Language): Insertion[] {
  const isTest = (item: Statement): boolean => isTestOnly(item, language) && !shortShape(item).startsWith('#!');
  const sourceOf = (item: Statement): string =>
    after.slice(startOf(item), item.end) + (/^\s*;/.test(after.slice(item.end)) ? ';' : '');
  const modules = old.filter((item) => !isTest(item) && language.suite?.test(shortShape(item)));
  const nameOf = (item: Statement): string | undefined => language.suite?.exec(shortShape(item))?.[1];
  return [
    // Switched off rather than cut out, which would leave their doc comments dangling.
    ...old.filter(isTest).map((item) => ({ at: startOf(item), text: '#[cfg(any())] ' })),
    ...modules.flatMap((module) => {
      const heirs = now.filter((item) => nameOf(item) === nameOf(module));
      return graft({ old: childrenOf(module), now: heirs.flatMap(childrenOf), end: module.end - 1 }, after, language);
    }),
    { at: end, text: `\n${now.filter(isTest).map(sourceOf).join('\n')}\n` },
  ];
}
