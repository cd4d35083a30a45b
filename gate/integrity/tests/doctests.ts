import type { Reach } from '../commands/reach.ts';
import { PYTEST_FILES } from '../conventions.ts';
import type { Edit, Files } from '../files.ts';
import { listed } from '../messages.ts';
import type { Hold, IntegrityRequest } from '../request.ts';
import { roleOf } from '../roles.ts';

const DEFINED = /(?<=\b(?:fn|def|class|struct|enum) )\w+/g;
/** The options and the calls that run Python's doctests, in each place where they may lie. */
const PLACES = [
  { path: /\.py$/, option: /--doctest-/, calls: ['DocTestSuite(', 'DocTestFinder(', 'testmod(', 'Sybil('] },
  {
    path: /\.(?:rst|md|txt)$/,
    option: /--doctest-glob|--doctest-.*\.(?:rst|txt)\b/,
    calls: ['DocFileSuite(', 'testfile(', 'Sybil('],
  },
];
const RUNS = /^(?:rust|should_panic|edition\d+|[, ])*$/;

/** Holds the loss of a check from an example in documentation. It may move to another file. */
export async function doctestHolds(
  edits: Edit[],
  reach: () => Promise<Reach>,
  files: Files,
  { naming }: Pick<IntegrityRequest, 'naming'>,
): Promise<Hold[]> {
  const checksOf = (path: string, text = ''): string[] =>
    path.endsWith('.rs') ? rustChecks(text) : pythonChecks(text);
  const defined = (side: 'before' | 'after'): Set<string> =>
    new Set(edits.flatMap((edit) => edit[side]?.match(DEFINED) ?? []));
  const [had, has] = [defined('before'), defined('after')];
  // A name that only one side defines may have been renamed.
  const plain = (check: string): string =>
    withoutLayout(check).replace(/\w+/g, (word) => (had.has(word) === has.has(word) ? word : ''));
  const kept = new Set(edits.flatMap(({ path, after }) => checksOf(path, after).map(plain)));
  const known = new Set(edits.flatMap(({ path, before }) => checksOf(path, before).map(plain)));
  const holds = edits.flatMap(({ path, before, after }) => {
    const beyond = (others: Set<string>, text?: string): string[] =>
      checksOf(path, text).flatMap((check) => (others.has(plain(check)) ? [] : check.replace(/\s+/g, ' ')));
    const lost = beyond(kept, before);
    const lines = [listed(lost, '- '), listed(beyond(known, after), '+ ')].filter(Boolean).join('\n');
    const message = `A doctest was removed, rewritten or switched off:\n${lines}`;
    return lost.length > 0 ? [{ code: 'assertion_changed', path, message }] : [];
  });
  const unrun: RegExp[] = [];
  for (const place of PLACES)
    if (holds.some(({ path }) => place.path.test(path)) && !(await isRun(place, await reach(), files, naming)))
      unrun.push(place.path);
  return holds.filter(({ path }) => !unrun.some((place) => place.test(path)));
}

/** A formatter may wrap and quote the code anew. The spaces of a string or of the output are part of what is expected. */
function withoutLayout(check: string): string {
  const [code = '', ...output] = check.startsWith('>>> ') ? check.split(/\n[ \t]*(?![ \t]|\.\.\. )/) : [check];
  const tokens = code
    .replace(/\n[ \t]*\.\.\. /g, ' ')
    .replace(/(["'])((?:\\.|(?!\1)[^\\])*)\1|\s+|,(?=\s*\))/gs, (_, quote, text) => (quote ? `"${text}"` : ''));
  return [tokens, ...output.map((line) => line.trimEnd())].join('\n');
}

async function isRun(
  { option, calls }: (typeof PLACES)[number],
  reach: Reach,
  files: Files,
  naming: IntegrityRequest['naming'],
): Promise<boolean> {
  const settings = reach.programs.has('pytest') ? await files.allAtBase(PYTEST_FILES) : [];
  if (reach.programs.has('doctest') || [...reach.commands, ...settings].some((text) => option.test(text))) return true;
  return (await naming(calls)).some((path) => roleOf(path) !== undefined || reach.files.has(path));
}

/** The assertions in the code blocks that rustdoc runs. */
function rustChecks(text: string): string[] {
  if (!text.includes('```')) return [];
  const docs = text.match(/(?<=^[ \t]{0,99}\/\/[/!]).*/gm)?.join('\n') ?? '';
  const blocks = docs
    .split(/^ {0,9}```/m)
    .filter((block, index) => index % 2 === 1 && RUNS.test(block.split('\n', 1)[0] ?? ''));
  return blocks.flatMap((block) => block.match(/(?<=^[ #]{0,99})assert\w*![^;]{0,2000}/gm) ?? []);
}

/** Each prompt that expects output, with that output. */
function pythonChecks(text: string): string[] {
  return text.match(/>>> .*(?:\n[ \t]*\.\.\. .*){0,99}(?:\n[ \t]*(?!>>>|\.\.\. |"""|'''|```)\S.*){1,99}/g) ?? [];
}
