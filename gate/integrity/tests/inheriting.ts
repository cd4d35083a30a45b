import { listed } from '../messages.ts';
import { isTest, marksOf, titleOf } from '../syntax/outline.ts';
import { is, keyOf, namesIn, nodesOf, type Syntax } from '../syntax/tree.ts';
import { type Finding, oneLine } from './survival.ts';
import type { TestFile } from './test-file.ts';

/** A class with no test of its own may run those that it inherits, or pass its terms on to classes that have some. */
export function inheritanceFindings(old: TestFile, now: TestFile): Finding[] {
  const suites = suitesIn(now);
  const mentions = namesIn(old.root);
  return suitesIn(old)
    .filter((suite) => !nodesOf(suite).some(isTest))
    .flatMap((suite): Finding | [] => {
      const [title, had] = [titleOf(suite), termsOf(suite)];
      const heir = suites.findLast((each) => titleOf(each) === title);
      const isLeaf = mentions.indexOf(title) === mentions.lastIndexOf(title);
      if (!heir)
        return isLeaf && had.length > 0 && is(suite, 'function')
          ? { code: 'test_deleted', message: `${title}, which may inherit tests, was deleted.` }
          : [];
      const terms = termsOf(heir);
      if (had.map(keyOf).join() === terms.map(keyOf).join()) return [];
      const lines = [...had.map((mark) => `- ${oneLine(mark)}`), ...terms.map((mark) => `+ ${oneLine(mark)}`)];
      return { code: 'assertion_changed', message: `What ${title} inherits or passes on changed:\n${listed(lines)}` };
    });
}

function suitesIn({ root }: TestFile): Syntax[] {
  return nodesOf(root, isTest).filter((node) => is(node, 'suite'));
}

function termsOf(suite: Syntax): Syntax[] {
  return marksOf(suite).filter((mark) => !is(mark, 'harmless'));
}
