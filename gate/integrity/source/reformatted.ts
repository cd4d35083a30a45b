import { languageOf } from './languages.ts';
import { parse, withinLimits } from './parse.ts';
import { deepKeyOf } from './tree.ts';

/** Whether two versions of a file, in a language that we parse, differ only in layout and comments. */
export function isReformatted(path: string, before: string, after: string): boolean {
  const syntax = languageOf(/^#!.{0,40}\bnode\b/.test(before) ? '.js' : path)?.syntax;
  if (!syntax) return false;
  return withinLimits(() => deepKeyOf(parse(before, syntax)) === deepKeyOf(parse(after, syntax))) ?? false;
}
