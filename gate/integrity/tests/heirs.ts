import { groupBy, similarity } from '../lists.ts';
import { titleOf } from '../syntax/outline.ts';
import { is, keyOf, wordsIn } from '../syntax/tree.ts';
import type { StaysCollected } from './collection.ts';
import { bare, type Located, weakeningOf } from './survival.ts';

/** Past this many pairs, a test that was both retitled and reworked is taken as deleted. */
const MOST_TRIED = 5000;

/** The test of the candidate that each old one has become. Several may have been merged into one. */
export function heirsOf(old: Located[], now: Located[], staysCollected: StaysCollected): Map<Located, Located> {
  const heirs = new Map<Located, Located>();
  const free = new Set(now);
  const mayInherit = (test: Located, heir: Located): boolean =>
    (isDormant(test) || !isDormant(heir)) && staysCollected(test.file.path, heir.file.path);
  const pairBy = (keyOfTest: (test: Located) => string): void => {
    const candidates = groupBy(free, keyOfTest);
    for (const test of old.filter((each) => !heirs.has(each))) {
      const heir = candidates.get(keyOfTest(test))?.find((each) => free.has(each) && mayInherit(test, each));
      if (heir && free.delete(heir)) heirs.set(test, heir);
    }
  };
  const code = (test: Located): string => keyOf(bare(test.node));
  const whole = (test: Located): string => `${test.file.path}\0${fullName(test)}\0${keyOf(test.node)}`;
  pairBy((test) => `${whole(test)}\0${test.guards.map(keyOf).join()}`);
  pairBy(whole);
  pairBy((test) => `${fullName(test)}\0${code(test)}`);
  pairBy((test) => `${test.title}\0${code(test)}`);
  pairBy((test) => `${test.file.path}\0${code(test)}`);
  pairBy((test) => `${test.file.path}\0${fullName(test)}`);
  pairBy(code);
  pairBy(fullName);
  pairBy((test) => `${test.file.path}\0${test.title}`);
  const rest = old.filter((test) => !heirs.has(test));
  const words = new Map([...free].map((test) => [test, wordsIn(test.node)]));
  for (const test of rest.length * free.size > MOST_TRIED ? [] : rest) {
    const own = wordsIn(test.node);
    const ranked = [...free]
      .filter((heir) => mayInherit(test, heir))
      .map((heir) => ({ heir, score: similarity(own, words.get(heir) ?? []) }))
      .sort((a, b) => b.score - a.score);
    const found =
      ranked.slice(0, 5).find(({ heir }) => weakeningOf(test, heir).length === 0) ??
      ranked.find(({ score }) => score > 0.6);
    if (found) heirs.set(test, found.heir);
  }
  return heirs;
}

export function fullName({ suites, title }: Located): string {
  return [...suites.map(titleOf), title].join('\0');
}

function isDormant({ node, suites }: Located): boolean {
  return [node, ...suites].some((each) => is(each, 'dormant'));
}
