import { grammarOf } from '../../../base/syntax.ts';
import type { LineRange } from '../../../gate/grounding/index.ts';
import { fenced } from '../../render/markdown.ts';
import { filesMentioning } from '../material/blobs.ts';
import { type Document, linesOf, overlaps } from '../material/document.ts';
import { rangeListing } from '../material/listing.ts';
import type { ReviewedFiles } from '../material/reviewed-files.ts';
import { definitionsIn } from '../target/definitions.ts';
import { gitOf, type Subject } from '../target/subject.ts';

interface Names {
  defined: Set<string>;
  called: Set<string>;
  /** The lines that they were taken from, by file. */
  scopes: Map<string, LineRange[]>;
}

export const RELATED_BYTES = 24_000;
const NAMES_LIMIT = 40;
const FILES_LIMIT = 40;
const CALLERS_PER_FILE = 3;
const CALLER_MARGIN = 5;
const CALLEE_LINES = 60;
const CALL = /(?<![\w$])[A-Za-z_$][\w$]{2,80}(?=\()/g;

/** Excerpts of the code that calls the documents' target lines, and of what they call. Matched by name alone. */
export async function relatedCode(
  { root, tree }: Subject,
  documents: Document[],
  files: ReviewedFiles,
): Promise<string[]> {
  const { defined, called, scopes } = await namesIn(documents);
  if (!tree || defined.size + called.size === 0) return [];
  const mentioning = async (names: Set<string>): Promise<string[]> =>
    (await filesMentioning(gitOf({ root }), tree, [...names])).filter(grammarOf).slice(0, FILES_LIMIT);
  const paths = [...new Set((await Promise.all([defined, called].map(mentioning))).flat())];
  await files.load(paths);
  const excerpts: string[] = [];
  let room = RELATED_BYTES;
  for (const path of paths) {
    const text = files.find(path)?.now ?? '';
    const shown = scopes.get(path) ?? [];
    const ranges = [...callers(text, defined, shown), ...(await callees(path, text, called, shown))];
    const excerpt = `Context from ${JSON.stringify(path)}\n${fenced(rangeListing(text, ranges).join('\n'))}`;
    if (ranges.length === 0 || Buffer.byteLength(excerpt) > room) continue;
    excerpts.push(excerpt);
    room -= Buffer.byteLength(excerpt) + 2;
  }
  return excerpts;
}

/** The functions that hold the target lines are followed as a whole, since data flows through all of them. */
async function namesIn(documents: Document[]): Promise<Names> {
  const [defined, called]: [string[][], string[][]] = [[], []];
  const scopes = new Map<string, LineRange[]>();
  for (const { path, now = '', ranges } of documents.slice(0, FILES_LIMIT)) {
    const touched = (await definitionsIn(path, now)).filter(({ range }) => overlaps(range, ranges));
    const innermost = touched.filter(({ names }, at) => (touched[at + 1]?.names.length ?? 0) <= names.length);
    const scope = [...ranges, ...innermost.map(({ range }) => range)];
    scopes.set(path, scope);
    defined.push(innermost.flatMap(({ names }) => names.slice(-1)));
    called.push(rangeListing(now, scope).flatMap((line) => line.match(CALL) ?? []));
  }
  const first = (names: string[][]): Set<string> => new Set([...new Set(names.flat())].slice(0, NAMES_LIMIT));
  return { defined: first(defined), called: first(called), scopes };
}

function callers(text: string, defined: Set<string>, shown: LineRange[]): LineRange[] {
  return linesOf(text)
    .flatMap((line, at) => (line.match(CALL)?.some((name) => defined.has(name)) ? at + 1 : []))
    .filter((line) => !overlaps([line, line], shown))
    .slice(0, CALLERS_PER_FILE)
    .map((line) => [Math.max(1, line - CALLER_MARGIN), line + CALLER_MARGIN]);
}

async function callees(path: string, text: string, called: Set<string>, shown: LineRange[]): Promise<LineRange[]> {
  return (await definitionsIn(path, text))
    .filter(({ names, range }) => called.has(names.at(-1) ?? '') && !overlaps(range, shown))
    .map(({ range: [first, last] }) => [first, Math.min(last, first + CALLEE_LINES)]);
}
