import { grammarOf } from '../../../base/syntax.ts';
import { go } from './go.ts';
import { javascript } from './javascript.ts';
import type { Language } from './language.ts';
import { python } from './python.ts';
import { rust } from './rust.ts';

export function languageOf(path: string): Language | undefined {
  const grammar = grammarOf(path);
  return grammar && [javascript, python, go, rust].find(({ grammars }) => grammars.includes(grammar));
}
