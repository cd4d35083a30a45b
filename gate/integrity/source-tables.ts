import type { Edit, Files } from './files.ts';
import { beforeAndAfter } from './messages.ts';
import { MOST_SEARCHED } from './naming.ts';
import type { Hold, IntegrityRequest } from './request.ts';
import { belongsToTests, roleOf } from './roles.ts';
import { nameOf } from './syntax/outline.ts';
import { parse } from './syntax/parse.ts';
import { namesIn, nodesOf, tagged, valueIn, wordsIn } from './syntax/tree.ts';
import { listIn } from './tests/tables.ts';

// A test that goes through a table of the source checks less when that table loses a row, and no result shows it.

/** A list or map at the top of a file, up to the next line that begins something else. */
const TABLE =
  /^(?:(?:export|pub|const|let|var|static) +)*(?:exports\.)?(\w+)\b[^=\n(]{0,80}= *(?:&|Object\.freeze\(|(?:\[\]|map\[\w+\])[\w.*[\]]+ ?)?[[{(].*(?:\n(?:[ \t)\]}].*)?(?=\n|$))*/gm;

export async function shrunkTableHolds(edits: Edit[], files: Files, request: IntegrityRequest): Promise<Hold[]> {
  const holds: Hold[] = [];
  for (const { path, name, old, now } of edits.flatMap(shorterTablesIn).slice(0, MOST_SEARCHED)) {
    if ((await rowsIn(path, now)) >= (await rowsIn(path, old))) continue;
    for (const test of (await request.naming([name])).filter(belongsToTests)) {
      if (request.unprotect.matches(test) || !(await goesThrough(test, name, files))) continue;
      const message = `${name} lost rows, and ${test} takes its cases from it:\n${beforeAndAfter(old, now)}`;
      holds.push({ code: 'test_deleted', path, message });
      break;
    }
  }
  return holds;
}

function shorterTablesIn({
  path,
  before = '',
  after = '',
}: Edit): { path: string; name: string; old: string; now: string }[] {
  if (roleOf(path)) return [];
  const tablesIn = (text: string): Map<string, string> =>
    new Map([...text.matchAll(TABLE)].map(([table, name = '']) => [name, table]));
  const sizeOf = (table: string): number => table.replace(/(?:#|\/\/).*|\s/g, '').length;
  const kept = tablesIn(after);
  return [...tablesIn(before)].flatMap(([name, old]) => {
    const now = kept.get(name);
    return now !== undefined && sizeOf(now) < sizeOf(old) ? { path, name, old, now } : [];
  });
}

async function rowsIn(path: string, table: string): Promise<number> {
  const root = (await parse(path, table))?.root;
  return (root && listIn({ ...root, type: 'table' }))?.kids.length ?? 0;
}

async function goesThrough(test: string, name: string, files: Files): Promise<boolean> {
  const root = (await parse(test, (await files.atBase(test)) ?? ''))?.root;
  if (!root) return false;
  const aliases = nodesOf(root).flatMap((node) => {
    const value = valueIn(node);
    return nameOf(node) && value && wordsIn(value).includes(name) ? (nameOf(node) ?? []) : [];
  });
  return tagged(root, 'rows').some(
    (rows) => wordsIn(rows).includes(name) || namesIn(rows).some((each) => aliases.includes(each)),
  );
}
