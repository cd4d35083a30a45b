import type { ParseError } from 'jsonc-parser';
import { linesOf } from '../messages.ts';
import { extensionOf } from '../roles.ts';

/** Reads JSON, YAML or TOML as `a.b = value` lines. Gives `undefined` for any other file, and for one that its parser refuses. */
export async function readSettings(path: string, text: string): Promise<string[] | undefined> {
  const value = await parseSettings(path, text);
  return value === undefined ? undefined : settingLines(value);
}

export async function parseSettings(path: string, text: string): Promise<unknown> {
  const parser = await parserOf(extensionOf(path));
  try {
    const value = parser && (parser(text) ?? {});
    // YAML can refer to itself, which this refuses.
    settingLines(value);
    return value;
  } catch {
    return undefined;
  }
}

async function parserOf(extension: string): Promise<((text: string) => unknown) | undefined> {
  if (extension === 'toml') return (await import('smol-toml')).parse;
  if (extension === 'yml' || extension === 'yaml') {
    const { parse } = await import('yaml');
    return (text) => parse(text, { logLevel: 'error' });
  }
  if (extension !== 'json' && extension !== 'jsonc') return undefined;
  const { parse } = await import('jsonc-parser');
  return (text) => {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors.length > 0) throw new SyntaxError('Not JSON');
    return value;
  };
}

/** One `a.b = value` line for each value. Lists keep their order; keys do not. */
export function settingLines(value: unknown, key = ''): string[] {
  if (value === undefined) return [];
  const isTable = typeof value === 'object' && value !== null && !(value instanceof Date);
  const isPlainList = Array.isArray(value) && value.every((item) => typeof item !== 'object');
  if (!isTable || isPlainList) return [`${key} = ${typeof value === 'bigint' ? value : JSON.stringify(value)}`];
  // The order of a matrix's entries means nothing.
  if (Array.isArray(value) && /\bmatrix\.(?!exclude$)[^.]+$/.test(key))
    return value.map((entry) => `${key} = ${JSON.stringify(entry)}`);
  const entries = Object.entries(value);
  if (!Array.isArray(value)) entries.sort(([a], [b]) => (a < b ? -1 : 1));
  return entries.flatMap(([name, inner]) => settingLines(inner, key ? `${key}.${name}` : name));
}

/** The same for an INI file, whose values may continue on indented lines. */
export function iniLines(text: string): string[] {
  const lines: string[] = [];
  let section = '';
  for (const raw of text.split('\n')) {
    const line = raw.trim().replace(/\s+/g, ' ');
    if (!line || /^[#;]/.test(line)) continue;
    if (line.startsWith('[') && !/^\s/.test(raw)) section = `${line.slice(1, line.indexOf(']'))}.`;
    else if (/^\s/.test(raw) && lines.length > 0 && section) lines[lines.length - 1] += ` ${line}`;
    else lines.push(section + line.replace(/ ?[=:] ?/, ' = ').trimEnd());
  }
  return lines;
}

/** The lines of a script or a plain configuration file, without comments and indentation. */
export function plainLines(text: string): string[] {
  return linesOf(text).filter((line) => !/^#(?!!)/.test(line));
}
