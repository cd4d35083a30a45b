import { grammarOf } from '../../../base/syntax.ts';
import type { LineRange } from '../../../gate/grounding/index.ts';
import { fenced } from '../../render/markdown.ts';
import { definitionsIn } from '../target/definitions.ts';
import { type Document, linesOf, overlaps } from './document.ts';
import { isTestOrDocs } from './file-kinds.ts';
import { rangeListing } from './listing.ts';
import type { ReviewedFiles } from './reviewed-files.ts';
import { type Mention, mentionsIn } from './search.ts';
import { NAME, touchedBy } from './touched.ts';

// What a reviewer with a shell would have searched for. Code is matched by name alone.

interface Wanted {
  /** Names whose uses are shown. */
  used: Set<string>;
  /** Names whose definitions are shown. */
  defined: Set<string>;
  /** The lines that the reviewer has already, by file. */
  shown: Map<string, LineRange[]>;
}

export const RELATED_BYTES = 24_000;
const NAMES_LIMIT = 40;
const FILES_LIMIT = 40;
const USES_PER_FILE = 3;
const USE_MARGIN = 5;
const DEFINITION_LINES = 60;
const CALL = /(?<![\w$])[A-Za-z_$][\w$]{2,80}(?=\()/g;
/** A word of a question that looks like code: `total()`, `Cart.total`, `line_total`, `lineTotal` or one in backticks. */
const CODE_WORD = /`[^`]+`|[\w$]+(?:\.[\w$]+)+|[\w$]+(?=\()|\w+_\w+|\w*[a-z][A-Z]\w*|(?<=\w )[A-Z]\w+/g;

/** Excerpts of the code that uses what the documents change, and of what the changed functions call. */
export async function relatedCode(documents: Document[], files: ReviewedFiles, folder: string): Promise<string[]> {
  const [used, called]: [string[][], string[][]] = [[], []];
  const shown = new Map<string, LineRange[]>();
  for (const document of documents.filter(({ path }) => grammarOf(path)).slice(0, FILES_LIMIT)) {
    const { names, scope } = await touchedBy(document);
    shown.set(document.path, scope);
    used.push(names);
    called.push(
      [document.ranges, scope].flatMap(
        (lines) =>
          rangeListing(document.now ?? '', lines)
            .join('\n')
            .match(CALL) ?? [],
      ),
    );
  }
  return excerptsFor({ used: firstOf(used), defined: firstOf(called), shown }, files, folder);
}

/** Excerpts of the definitions and uses of what a question names. */
export function namedCode(question: string, files: ReviewedFiles, folder: string): Promise<string[]> {
  const names = firstOf((question.match(CODE_WORD) ?? []).map((word) => word.match(NAME) ?? []));
  return excerptsFor({ used: names, defined: names, shown: new Map() }, files, folder);
}

/** Takes from each list in turn, so that the first file does not use up the limit. */
function firstOf(lists: string[][]): Set<string> {
  const ranked = lists.flatMap((names) => [...new Set(names)].map((name, rank) => ({ name, rank })));
  const names = ranked.sort((a, b) => a.rank - b.rank).flatMap(({ name }) => (name.length > 1 ? name : []));
  return new Set([...new Set(names)].slice(0, NAMES_LIMIT));
}

async function excerptsFor(wanted: Wanted, files: ReviewedFiles, folder: string): Promise<string[]> {
  const paths = likeliest(await mentionsIn(folder, [...wanted.used, ...wanted.defined]));
  await files.load(paths);
  const excerpts: string[] = [];
  let room = RELATED_BYTES;
  for (const path of paths) {
    const text = files.find(path)?.now ?? '';
    const shown = wanted.shown.get(path) ?? [];
    const ranges = [...uses(text, wanted.used, shown), ...(await definitions(path, text, wanted.defined, shown))];
    const excerpt = `Context from ${JSON.stringify(path)}\n${fenced(rangeListing(text, ranges).join('\n'))}`;
    if (ranges.length === 0 || Buffer.byteLength(excerpt) > room) continue;
    excerpts.push(excerpt);
    room -= Buffer.byteLength(excerpt) + 2;
  }
  return excerpts;
}

/** A name that few files have says more than `get` does, and source says more than a test. */
function likeliest(mentions: Mention[]): string[] {
  const counts = new Map<string, number>();
  for (const { name } of mentions) counts.set(name, (counts.get(name) ?? 0) + 1);
  const rank = ({ name, path }: Mention): number => (counts.get(name) ?? 0) * (isTestOrDocs(path) ? 4 : 1);
  const paths = mentions.toSorted((a, b) => rank(a) - rank(b)).map(({ path }) => path);
  return [...new Set(paths)].filter(grammarOf).slice(0, FILES_LIMIT);
}

function uses(text: string, names: Set<string>, shown: LineRange[]): LineRange[] {
  return linesOf(text)
    .flatMap((line, at) => (line.match(NAME)?.some((name) => names.has(name)) ? at + 1 : []))
    .filter((line) => !overlaps([line, line], shown))
    .slice(0, USES_PER_FILE)
    .map((line) => [Math.max(1, line - USE_MARGIN), line + USE_MARGIN]);
}

async function definitions(path: string, text: string, names: Set<string>, shown: LineRange[]): Promise<LineRange[]> {
  return (await definitionsIn(path, text))
    .filter((each) => names.has(each.names.at(-1) ?? '') && !overlaps(each.range, shown))
    .map(({ range: [first, last] }) => [first, Math.min(last, first + DEFINITION_LINES)]);
}
