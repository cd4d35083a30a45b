import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { packageFile } from '../../base/package.ts';
import { grammarOf, readSyntax } from '../../base/syntax.ts';
import { languageOf } from './languages/index.ts';
import type { Insertion } from './languages/language.ts';
import { type Spot, type Survey, survey } from './spots.ts';

export interface Source {
  path: string;
  text: string;
  mode?: string;
  /** The lines to instrument. By default, all. */
  lines?: ReadonlySet<number>;
}

export interface Instrumented extends Omit<Survey, 'found'> {
  path: string;
  text: string;
  spots: Spot[];
  /** Another file that it needs. */
  beside?: Source;
}

const shipped = (...path: string[]): string => readFileSync(packageFile('gate', 'probes', ...path), 'utf8');

/** A copy of the source that behaves the same, records in `log` what runs, and has every probe in it, switched off. */
export async function instrument(source: Source, firstId: number, log: string): Promise<Instrumented> {
  const { path, lines } = source;
  const text = source.text.replace(/^\uFEFF/, '');
  const [language, grammar] = [languageOf(path), grammarOf(path)];
  const unreadable = { path, text, spots: [], constants: [], unparsed: [...(lines ?? [])].slice(0, 1) };
  // Text in another encoding would not be written back as it was.
  if (!language || !grammar || text.includes('\uFFFD')) return unreadable;
  const query = shipped('languages', `${language.name}.scm`);

  const instrumented = await readSyntax(grammar, text, (root, compile): Instrumented => {
    const { found, ...unfit } = survey(root, language, compile(query), lines);
    const hook = shipped('hooks', language.hook).replaceAll('LOG_FILE', () => JSON.stringify(log).slice(1, -1));
    const [name, held = ''] = language.beside?.(root, hook) ?? [];
    const prefix = name ? 'agy' : `agy${firstId}`;
    const spots: Spot[] = [];
    const [opening, closing]: [Insertion[], Insertion[]] = [[], []];
    const shared = new Map<string, Insertion>();
    for (const { node, wrong, sides, ...spot } of found) {
      const id = firstId + spots.length;
      const wrapping = language.wrap[spot.kind]?.({ id, node, prefix, wrong, sides });
      if (!wrapping) continue;
      const [before, after, ...elsewhere] = wrapping;
      spots.push({ id, path, ...spot });
      opening.push({ at: node.startIndex, text: before });
      closing.push({ at: node.endIndex, text: after });
      for (const insertion of elsewhere) shared.set(`${insertion.at} ${insertion.text}`, insertion);
    }
    if (spots.length === 0) return { path, text, spots, ...unfit };
    const runtime = name ? [] : language.install({ root, grammar, prefix, hook, length: text.length });
    return {
      path,
      text: insert(text, [...closing.reverse(), ...runtime, ...shared.values(), ...opening]),
      spots,
      ...(name && { beside: { path: posix.join(posix.dirname(path), name), text: held } }),
      ...unfit,
    };
  });
  return instrumented ?? unreadable;
}

/** Insertions at one place keep their order. */
export function insert(text: string, insertions: Insertion[]): string {
  const sorted = insertions.toSorted((a, b) => a.at - b.at);
  const pieces = sorted.map(({ at, text: added }, index) => text.slice(sorted[index - 1]?.at ?? 0, at) + added);
  return pieces.join('') + text.slice(sorted.at(-1)?.at ?? 0);
}
