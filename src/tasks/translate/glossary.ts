import { parseTree } from 'jsonc-parser';
import * as z from 'zod';
import { messageOf, usageError } from '../../../base/outcome.ts';
import { type Entry, type Languages, tableEntries } from './glossary-table.ts';
import type { Term } from './terms.ts';

export const GLOSSARY_LIMIT_BYTES = 1_000_000;
const MOST_TERMS = 10_000;

/** Reads JSON or CSV. Whatever could be meant in two ways is refused. */
export function parseGlossary(text: string, name: string, languages: Languages): Term[] {
  try {
    const isJson = /\.json$/i.test(name) || (!/\.[ct]sv$/i.test(name) && /^\s*[[{]/.test(text));
    return termsOf(isJson ? jsonEntries(text) : tableEntries(text, languages));
  } catch (error) {
    throw usageError('bad_glossary', `Cannot use the glossary ${name}: ${messageOf(error)}.`);
  }
}

const ListSchema = z.array(
  z.union([
    z.tuple([z.string(), z.string()]).transform(([source, target]) => ({ source, target })),
    z.object({ source: z.string(), target: z.string() }),
    z
      .object({ term: z.string(), translation: z.string() })
      .transform(({ term, translation }) => ({ source: term, target: translation })),
  ]),
);

const MapSchema = z.record(z.string(), z.string());

export const GlossarySchema = z.union([MapSchema, ListSchema]);

function jsonEntries(text: string): Entry[] {
  const value: unknown = JSON.parse(text);
  const list = ListSchema.safeParse(value);
  if (list.success) return list.data.map((term, index) => ({ ...term, place: `item ${index + 1}` }));
  if (!MapSchema.safeParse(value).success) {
    throw new Error('write it as {"term": "translation"}, or as a list of {"source": …, "target": …}');
  }
  // JSON.parse would hide a key that is given twice.
  return (parseTree(text)?.children ?? []).map(({ children: [key, target] = [] }, index) => ({
    source: String(key?.value),
    target: String(target?.value),
    place: `item ${index + 1}`,
  }));
}

function termsOf(entries: Entry[]): Term[] {
  const clean = (text: string): string =>
    text
      .normalize()
      .replace(/[\u200b\ufeff]/g, '')
      .replace(/\s+/g, ' ')
      .trim();
  const terms = new Map<string, string>();
  for (const entry of entries) {
    const [source, given] = [clean(entry.source), clean(entry.target)];
    if (source === '') throw new Error(`${entry.place} has no term`);
    if (source === '=') throw new Error(`${entry.place} has = as its term. Put terms first and translations second`);
    if (given === '') throw new Error(`"${source}" (${entry.place}) has no translation. Write = to keep it`);
    // A spreadsheet takes = only behind an apostrophe.
    const target = given === '=' || given === "'=" ? source : given;
    const earlier = terms.get(source) ?? target;
    if (earlier !== target) throw new Error(`"${source}" is both "${earlier}" and "${target}" (${entry.place})`);
    terms.set(source, target);
  }
  if (terms.size === 0 || terms.size > MOST_TERMS) throw new Error(`it must hold 1 to ${MOST_TERMS} terms`);
  return [...terms].map(([source, target]) => ({ source, target }));
}
