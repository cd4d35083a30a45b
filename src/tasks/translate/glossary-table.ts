import { parse } from 'csv-parse/sync';
import { isLanguage, sameLanguage } from './languages.ts';
import type { Term } from './terms.ts';

export interface Languages {
  from?: string;
  to: string;
}

export interface Entry extends Term {
  /** Where it stands in the file, for messages. */
  place: string;
}

interface Row {
  cells: string[];
  place: string;
}

interface Columns {
  source: number;
  target: number;
}

const DELIMITERS = ['\t', ';', ',', '|'];
const SOURCE_HEADING = /^(source([ _-]?(term|text))?|src|term|from|original)$/i;
const TARGET_HEADING = /^(target([ _-]?(term|text))?|tgt|translation|translated|to)$/i;

/** Reads the table with each separator. Just one reading may make sense. */
export function tableEntries(text: string, languages: Languages): Entry[] {
  const declared = /^"?sep=(.)"?[ \t]*[\r\n]/i.exec(text)?.[1];
  const linesWith = (delimiter: string): number =>
    text.split(/[\r\n]/).filter((line) => line.includes(delimiter)).length;
  const likeliestFirst = declared ? [declared] : [...DELIMITERS].sort((a, b) => linesWith(b) - linesWith(a));
  const readings = likeliestFirst.map((delimiter) => {
    try {
      return { delimiter, ...entriesOf(rowsOf(text, delimiter, declared ? 2 : 1), languages) };
    } catch (error) {
      return { delimiter, error };
    }
  });
  const sound = readings.filter((reading) => 'entries' in reading);
  const [chosen, rival] = sound.some(({ headed }) => headed) ? sound.filter(({ headed }) => headed) : sound;
  if (!chosen) throw readings[0]?.error;
  if (!rival || chosen.entries.length === 0) return chosen.entries;
  const [a, b] = [chosen, rival].map(({ delimiter }) => JSON.stringify(delimiter));
  throw new Error(`its separator could be ${a} or ${b}. Add the header row source${chosen.delimiter}target`);
}

function rowsOf(text: string, delimiter: string, from_line: number): Row[] {
  const rows: Row[] = [];
  parse(text, {
    delimiter,
    from_line,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
    on_record: (cells, { lines }) => void rows.push({ cells, place: `line ${lines}` }),
  });
  const isComment = ({ cells: [first = '', ...rest] }: Row): boolean =>
    /^#(\s|$)/.test(first) || (first.startsWith('#') && !rest.some(Boolean));
  return withoutEmptyColumns(rows.filter((row) => row.cells.some(Boolean) && !isComment(row)));
}

function withoutEmptyColumns(rows: Row[]): Row[] {
  const used = new Set(rows.flatMap(({ cells }) => cells.flatMap((cell, index) => (cell ? index : []))));
  return rows.map(({ cells, place }) => ({ cells: cells.filter((_, index) => used.has(index)), place }));
}

function entriesOf(rows: Row[], languages: Languages): { entries: Entry[]; headed: boolean } {
  // Rows of one cell may be titles, but only above a header.
  const top = rows.findIndex(({ cells }) => cells.filter(Boolean).length > 1);
  const header = rows[top]?.cells ?? [];
  const columns = columnsOf(header, languages);
  const width = columns ? header.length : 2;
  const body = columns ? rows.slice(top + 1).filter(({ cells }) => cells.join() !== header.join()) : rows;
  const entries = body.map(({ cells, place }) => {
    if (
      cells.slice(width).some(Boolean) ||
      (!columns && cells.length < 2) ||
      (!columns && columnsOf(cells, languages))
    ) {
      throw new Error(
        `${place} is not a term and its translation. Quote text that holds the separator, and name the columns ` +
          '"source" and "target" in the first row if there are more',
      );
    }
    return { source: cells[columns?.source ?? 0] ?? '', target: cells[columns?.target ?? 1] ?? '', place };
  });
  return { entries, headed: columns !== undefined };
}

/** Where the terms are, if this row is a header. */
function columnsOf(cells: string[], { from, to }: Languages): Columns | undefined {
  const headed = (pattern: RegExp, language?: string): number[] =>
    cells.flatMap((cell, index) => (pattern.test(cell) || (language && sameLanguage(cell, language)) ? index : []));
  const targets = headed(TARGET_HEADING, to);
  const languages = cells.flatMap((cell, index) => (isLanguage(cell) && !targets.includes(index) ? index : []));
  const named = headed(SOURCE_HEADING, from).filter((index) => !targets.includes(index));
  const [source, ...otherSources] = named.length > 0 ? named : languages;
  const exact = targets.filter((index) => cells[index]?.toLowerCase() === to.toLowerCase());
  const [target, ...otherTargets] = exact.length > 0 ? exact : targets;
  if (source === undefined) return undefined;
  if (target === undefined) {
    const other = languages.find((index) => index !== source && !sameLanguage(cells[index] ?? '', cells[source] ?? ''));
    if (other === undefined) return undefined;
    throw new Error(`its header (${cells.join(', ')}) has no column for ${to}. Head that column "target"`);
  }
  if (otherSources.length + otherTargets.length === 0) return { source, target };
  throw new Error(
    `several columns could be meant (${cells.join(', ')}). Give --from, or head two "source" and "target"`,
  );
}
