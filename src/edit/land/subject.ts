import { posix } from 'node:path';
import { isDocument } from '../../../gate/documents.ts';
import { belongsToTests, runnerCodeOf } from '../../../gate/integrity/roles.ts';
import { oneLine } from '../../render/text.ts';

/** git's custom, and commitlint's limit. */
const LENGTH = { usual: 72, longest: 100 };
const SHORTEST_CLAUSE = 20;

const CONVENTIONAL = /^(?:feat|fix|docs|style|refactor|perf|tests?|build|ci|chore|revert)(?:\(([^)]+)\))?!?: /i;
const AREA = /^([\w./-]+): /;
const TAGGED = /^\[([\w./-]+)\] /;
const TICKET = /^([A-Z]+-|#|gh-)\d+$/i;

/** What follows says why, and the subject means the same without it. */
const EXPLANATION = /,? because |, (?:so|since|which) /g;
const DANGLING = /(\s+(a|an|and|as|at|by|for|from|if|in|into|is|its|of|on|or|that|the|to|when|with))+$/i;

const TYPE_BY_PATHS: [type: string, every: (path: string) => boolean][] = [
  ['test', belongsToTests],
  ['docs', (path) => isDocument(path) || /\.mdx$|^docs?\//.test(path)],
  ['ci', (path) => runnerCodeOf(path) === 'ci_changed'],
];
const TYPE_BY_WORDS: [type: string, words: RegExp][] = [
  ['fix', /^(fix|correct|repair|resolve|prevent|stop|handle|avoid)\b/i],
  ['feat', /^(add|implement|support|introduce|allow|create|let|expose)\b/i],
  ['refactor', /^(refactor|rename|extract|move|simplify|split|inline|convert|migrate|replace|clean)\b/i],
  ['perf', /^(speed|optimi[sz]e|cache)\b/i],
  ['fix', /\b(bug|crash(es)?|wrong(ly)?|fails?|broken|regression|incorrect(ly)?)\b/i],
];

/** What was asked. The title of a combined fleet is no part of its task. */
export function taskOf({ title, task }: { title: string; task: string }): string {
  return task.trimStart().startsWith(title) ? task : `${title}\n\n${task}`;
}

/** A commit's subject for a task that changed `paths`, in the style that most of the `earlier` subjects have. */
export function subjectFor(task: string, paths: string[], earlier: string[]): string {
  const sentence = firstSentence(task);
  const isUsual = (pattern: RegExp, subjects = earlier): boolean =>
    subjects.filter((subject) => pattern.test(subject)).length * 2 > subjects.length;
  const form = [CONVENTIONAL, AREA, TAGGED].find((pattern) => isUsual(pattern));
  const given = CONVENTIONAL.exec(sentence)?.[0] ?? form?.exec(sentence)?.[0] ?? '';
  const areas = earlier.flatMap((subject) => form?.exec(subject)?.[1] ?? []).filter((area) => !TICKET.test(area));
  const prefix = given || prefixFor(form, sentence, paths, areas, areas.length * 2 > earlier.length);

  const descriptions = earlier.map((subject) => (form ? subject.replace(form, '') : subject));
  const ending = isUsual(/[^.]\.$/, descriptions) ? '.' : '';
  const words = sentence.slice(given.length);
  const cased = withCase(words, isUsual(/^\p{Ll}/u, descriptions));
  return prefix + shortened(cased, ending, prefix.length);
}

function firstSentence(task: string): string {
  const [paragraph = ''] = task.trim().split(/\n\s*\n|\n(?=\s*(?:[-*#>`]|\d+\.|\p{Lu}))/u);
  const [sentence = ''] = oneLine(paragraph.replace(/\s+/g, ' ')).split(/(?<!\b(?:e\.g|i\.e|etc|vs))[.?!](?: |$)|。/);
  return (
    sentence.replace(/^(#+ |[-*] )?(please |(can|could) you (please )?)?/i, '').replace(/[\s:,;]+$/, '') || 'Change'
  );
}

function prefixFor(
  form: RegExp | undefined,
  sentence: string,
  paths: string[],
  areas: string[],
  isUsual: boolean,
): string {
  const main = paths.filter((path) => !belongsToTests(path));
  const known = areaOf(main.length > 0 ? main : paths, areas);
  if (form === CONVENTIONAL) return `${typeOf(sentence, paths)}${known && isUsual ? `(${known})` : ''}: `;
  if (!isUsual) return '';
  const [first = ''] = [...main, ...paths];
  const area = known ?? posix.basename(posix.dirname(first)).replace(/^(\.|src|lib)$/, posix.parse(first).name);
  return form === TAGGED ? `[${area}] ` : `${area}: `;
}

function typeOf(sentence: string, paths: string[]): string {
  const byPaths = TYPE_BY_PATHS.find(([, isOfType]) => paths.every(isOfType));
  return (byPaths ?? TYPE_BY_WORDS.find(([, words]) => words.test(sentence)))?.[0] ?? 'chore';
}

/** The longest of the areas in use that names a folder or file of every path. */
function areaOf(paths: string[], areas: string[]): string | undefined {
  const names = (area: string, path: string): boolean =>
    `/${path.replace(/\.[^/]*$/, '')}/`.toLowerCase().includes(`/${area.toLowerCase()}/`);
  return areas.filter((area) => paths.every((path) => names(area, path))).sort((a, b) => b.length - a.length)[0];
}

/** Only an ordinary word changes its case: a name from the code keeps its own. */
function withCase(text: string, isLower: boolean): string {
  return text.replace(/^\p{L}(?=\p{Ll}*( |$))/u, (letter) => (isLower ? letter.toLowerCase() : letter.toUpperCase()));
}

/** Drops an explanation if that is enough. Any other cut could change the meaning, so it comes last and is marked. */
function shortened(text: string, ending: string, taken: number): string {
  const roomIn = (length: number): number => Math.max(SHORTEST_CLAUSE, length - taken - ending.length);
  const startsBefore = (pattern: RegExp): string[] =>
    [...text.slice(0, 2 * LENGTH.longest).matchAll(pattern)]
      .map(({ index }) => text.slice(0, index))
      .filter((start) => start.split('`').length % 2 === 1)
      .reverse();
  const fits = (length: number) => (start: string) => [...start].length <= roomIn(length);
  const whole = [text, ...startsBefore(EXPLANATION).filter(({ length }) => length >= SHORTEST_CLAUSE)];
  const kept = whole.find(fits(LENGTH.usual)) ?? whole.find(fits(LENGTH.longest));
  if (kept !== undefined) return kept + ending;
  const cut = startsBefore(/ /g).find(fits(LENGTH.usual - 1)) ?? [...text].slice(0, roomIn(LENGTH.usual - 1)).join('');
  return `${cut.replace(DANGLING, '').replace(/[\s:,;]+$/, '')}…`;
}
