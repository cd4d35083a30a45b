import type { Git } from '../../base/git/git.ts';
import type { IntegrityRequest } from './request.ts';
import { isCode } from './roles.ts';

/** How many files or names one rule looks up, since each costs a search of the whole tree. */
export const MOST_SEARCHED = 20;

/** In a tree, git's threads only wait for each other, and to tell text from binary it would look up attributes. */
const GREP = ['grep', '--threads=1', '--text', '-z', '-l', '--no-color', '--fixed-strings', '-f', '-'];

const answers = new WeakMap<Git, Map<string, Promise<string[]>>>();

/** Searches the code of a tree for any of some texts. Several rules may ask the same, and git is asked once. */
export function codeNaming(git: Git, tree: string): IntegrityRequest['naming'] {
  const known = answers.get(git) ?? new Map<string, Promise<string[]>>();
  answers.set(git, known);
  const search = async (input: string): Promise<string[]> => {
    const found = await git.fields([...GREP, tree], { input, answers: [1] });
    return found.map((name) => name.slice(tree.length + 1)).filter(isCode);
  };
  return async (texts) => {
    if (texts.length === 0) return [];
    const input = texts.join('\n');
    const found = known.get(`${tree} ${input}`) ?? search(input);
    known.set(`${tree} ${input}`, found);
    return found;
  };
}
