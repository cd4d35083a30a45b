import type { Edit, Files } from './files.ts';
import { beforeAndAfter } from './messages.ts';
import { MOST_SEARCHED } from './naming.ts';
import type { Hold, IntegrityRequest } from './request.ts';
import { belongsToTests, roleOf } from './roles.ts';
import { enumsIn, sizeOfEnum } from './source-enums.ts';
import { nameOf } from './syntax/outline.ts';
import { parse } from './syntax/parse.ts';
import { namesIn, nodesOf, type Syntax, tagged, valueIn, wordsIn } from './syntax/tree.ts';
import { listIn } from './tests/tables.ts';

// A test that goes through a table or an enum of the source checks less when that loses a row, and no result shows it.

interface Rewritten {
  path: string;
  name: string;
  old: string;
  now: string;
  isEnum?: boolean;
}

/** A list or map at the top of a file, up to the next line that begins something else. */
const TABLE =
  /^(?:(?:export|pub|const|let|var|static) +)*(?:exports\.)?(\w+)\b[^=\n(]{0,80}= *(?:&|Object\.freeze\(|(?:\[\]|map\[\w+\])[\w.*[\]]+ ?)?[[{(].*(?:\n(?:[ \t)\]}].*)?(?=\n|$))*/gm;

export async function shrunkTableHolds(edits: Edit[], files: Files, request: IntegrityRequest): Promise<Hold[]> {
  const holds: Hold[] = [];
  const sources = edits.filter(({ path }) => !roleOf(path));
  for (const table of [...shrunkEnums(sources), ...(await shrunkTables(sources))]) {
    const { path, name, old, now } = table;
    for (const test of (await request.naming([name])).filter(belongsToTests)) {
      if (request.unprotect.matches(test) || !(await goesThrough(test, table, files))) continue;
      const message = `${name} lost rows, and ${test} takes its cases from it:\n${beforeAndAfter(old, now)}`;
      holds.push({ code: 'test_deleted', path, message });
      break;
    }
  }
  return holds;
}

async function shrunkTables(sources: Edit[]): Promise<Rewritten[]> {
  const lengthOf = (table: string): number => table.replace(/(?:#|\/\/).*|\s/g, '').length;
  const shorter = rewrittenIn(sources, tablesIn).filter(({ old, now }) => lengthOf(now) < lengthOf(old));
  const shrunk: Rewritten[] = [];
  for (const table of shorter.slice(0, MOST_SEARCHED))
    if ((await rowsIn(table.path, table.now)) < (await rowsIn(table.path, table.old))) shrunk.push(table);
  return shrunk;
}

function shrunkEnums(sources: Edit[]): Rewritten[] {
  return rewrittenIn(sources, enumsIn)
    .filter(({ old, now }) => sizeOfEnum(now) < sizeOfEnum(old))
    .slice(0, MOST_SEARCHED)
    .map((each) => ({ ...each, isEnum: true }));
}

function rewrittenIn(sources: Edit[], find: (text: string) => Map<string, string>): Rewritten[] {
  return sources.flatMap(({ path, before = '', after = '' }) => {
    const kept = find(after);
    return [...find(before)].flatMap(([name, old]) => {
      const now = kept.get(name) ?? old;
      return now === old ? [] : { path, name, old, now };
    });
  });
}

function tablesIn(text: string): Map<string, string> {
  return new Map([...text.matchAll(TABLE)].map(([table, name = '']) => [name, table]));
}

async function rowsIn(path: string, table: string): Promise<number> {
  const root = (await parse(path, table))?.root;
  return (root && listIn({ ...root, type: 'table' }))?.kids.length ?? 0;
}

async function goesThrough(test: string, { name, isEnum }: Rewritten, files: Files): Promise<boolean> {
  const root = (await parse(test, (await files.atBase(test)) ?? ''))?.root;
  if (!root) return false;
  // A list that picks `Kind.ONE` and `Kind.TWO` does not shrink with `Kind`.
  const unpicked = new RegExp(`\\b${name}\\b(?!(?:\\.|::)[A-Z])`);
  const isWhole = (rows: Syntax): boolean => wordsIn(rows).includes(name) && (!isEnum || unpicked.test(rows.source));
  const aliases = nodesOf(root).flatMap((node) => {
    const value = valueIn(node);
    return nameOf(node) && value && isWhole(value) ? (nameOf(node) ?? []) : [];
  });
  return tagged(root, 'rows').some((rows) => isWhole(rows) || namesIn(rows).some((each) => aliases.includes(each)));
}
