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
const RUST_INPUT = /(?<=(?:^|[;{}]|\blet)\s{0,99})\b\w+ *=(?![=>])[^;]{0,2000}/gm;
const PYTHON_INPUT = /(?<=>>> )\w+ ?=(?!=).*(?:\n[ \t]*\.\.\. .*){0,99}/g;
const PYTHON_CHECK = />>> .*(?:\n[ \t]*\.\.\. .*){0,99}(?:\n[ \t]*(?!>>>|\.\.\. |```)\S.*){1,99}/g;
/** How many characters before a check its inputs are looked for. */
const REACH = 5000;

interface Check {
  code: string;
  /** The code that decides whether it runs, and on what. */
  context: string[];
}

/** Holds the loss of a check from an example in documentation. It may move to another file. */
export async function doctestHolds(
  edits: Edit[],
  reach: () => Promise<Reach>,
  files: Files,
  { naming }: Pick<IntegrityRequest, 'naming'>,
): Promise<Hold[]> {
  const checksOf = (path: string, text = ''): Check[] => (path.endsWith('.rs') ? rustChecks(text) : pythonChecks(text));
  const defined = (side: 'before' | 'after'): Set<string> =>
    new Set(edits.flatMap((edit) => edit[side]?.match(DEFINED) ?? []));
  const [had, has] = [defined('before'), defined('after')];
  // A name that only one side defines may have been renamed.
  const plain = ({ code, context }: Check): string =>
    [code, ...context]
      .map(withoutLayout)
      .join('\0')
      .replace(/\w+/g, (word) => (had.has(word) === has.has(word) ? word : ''));
  const kept = new Set(edits.flatMap(({ path, after }) => checksOf(path, after).map(plain)));
  const known = new Set(edits.flatMap(({ path, before }) => checksOf(path, before).map(plain)));
  const holds = edits.flatMap(({ path, before, after }) => {
    const beyond = (others: Set<string>, text?: string): string[] =>
      checksOf(path, text).flatMap((check) => (others.has(plain(check)) ? [] : shown(check)));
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

function shown({ code, context }: Check): string {
  return [...context.toReversed(), code].join(' … ').replace(/\s+/g, ' ');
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
function rustChecks(text: string): Check[] {
  if (!text.includes('```')) return [];
  const docs = text.match(/(?<=^[ \t]{0,99}\/\/[/!]).*/gm)?.join('\n') ?? '';
  const blocks = docs
    .split(/^ {0,9}```/m)
    .filter((block, index) => index % 2 === 1 && RUNS.test(block.split('\n', 1)[0] ?? ''))
    .map((block) => block.replace(/^ {0,99}#(?= |$)|(?<=^|\s)\/\/.*/gm, ''));
  return blocks.flatMap((block) =>
    [...block.matchAll(/(?<=^ {0,99})assert\w*![^;]{0,2000}/gm)].map(({ 0: code, index }) => {
      const earlier = block.slice(0, index);
      const inputs = earlier.replace(/\bmut |(?<=\blet (?:mut )?\w+): [^=;]+/g, ' ').match(RUST_INPUT) ?? [];
      return { code, context: [...barriersIn(earlier, block), ...inputsOf(code, inputs)] };
    }),
  );
}

/** What may keep the code after `earlier` from running: the blocks and comments that are open, and ways out. */
function barriersIn(earlier: string, block: string): string[] {
  const open: string[] = [];
  const code = earlier.replace(/"(?:\\.|[^"\\])*"|'[{}]'|\/\*.*?\*\//gs, '""');
  for (const piece of code.split(/(?<=[{};])/))
    if (piece.endsWith('{')) open.push(piece.trim());
    else if (piece.endsWith('}')) open.pop();
  const isRun = (head: string): boolean => {
    const name = /^(?:pub )?fn (\w+)/.exec(head)?.[1];
    return head === '{' || name === 'main' || (name !== undefined && block.split(`${name}(`).length > 2);
  };
  return [...open.filter((head) => !isRun(head)), ...(code.match(/\breturn\b|\bexit\(|\/\*|#!?\[cfg\b.*/g) ?? [])];
}

/** Each prompt that expects output, with that output. */
function pythonChecks(text: string): Check[] {
  return text.split(/"""|'''/).flatMap((part) =>
    [...part.matchAll(PYTHON_CHECK)].map(({ 0: code, index }) => ({
      code,
      context: inputsOf(code, part.slice(Math.max(0, index - REACH), index).match(PYTHON_INPUT) ?? []),
    })),
  );
}

/** The last assignment to each variable that the code reads, and to those that it reads in turn. */
function inputsOf(code: string, assignments: string[]): string[] {
  const wanted = new Set(code.match(/(?<![.\w])\w+/g));
  return assignments.toReversed().filter((assignment) => {
    const [name = '', ...read] = assignment.match(/(?<![.\w])\w+/g) ?? [];
    const isWanted = wanted.delete(name);
    if (isWanted) for (const each of read) wanted.add(each);
    return isWanted;
  });
}
