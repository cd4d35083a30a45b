import type { Edit } from '../contents.ts';
import { languageOf } from '../source/languages.ts';
import { isReformatted } from '../source/reformatted.ts';
import { plainLines, readSettings } from './settings.ts';

const ACTION_VERSION = /(\.uses = "[\w./-]+)@v?[\d.]+"$|(^repos\.\d+\.rev = ).*/;

/** Whether a file says the same as before, apart from comments, layout and the versions of the actions it uses. */
export async function saysTheSame({ path, before, after }: Edit): Promise<boolean> {
  if (before === undefined || after === undefined) return false;
  if (languageOf(path)) return before === after || isReformatted(path, before, after);
  const meaningOf = async (text: string): Promise<string> => {
    const lines = await readSettings(path, text);
    if (lines) return lines.map((line) => line.replace(ACTION_VERSION, '$1$2')).join('\n');
    return /\.(?:md|ya?ml)$/.test(path) ? text : plainLines(text).join('\n');
  };
  return before === after || (await meaningOf(before)) === (await meaningOf(after));
}
