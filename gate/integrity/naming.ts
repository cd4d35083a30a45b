import type { Git } from '../../base/git/git.ts';
import type { IntegrityRequest } from './request.ts';
import { isCode } from './roles.ts';

/** How many files or names one rule looks up, since each costs a search of the whole tree. */
export const MOST_SEARCHED = 20;

/** Searches the code of a tree for any of some texts. */
export function codeNaming(git: Git, tree: string): IntegrityRequest['naming'] {
  return async (texts) => {
    if (texts.length === 0) return [];
    const search = ['grep', '-z', '-l', '-I', '--no-color', '--fixed-strings', '-f', '-', tree];
    const found = await git.fields(search, { input: texts.join('\n'), answers: [1] });
    return found.map((name) => name.slice(tree.length + 1)).filter(isCode);
  };
}
