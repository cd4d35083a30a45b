import { parse, stringify } from 'smol-toml';
import { messageOf, usageError } from '../../../base/outcome.ts';

// The user's comments and layout must survive, and no TOML library keeps them. So our tables are added and cut as
// text, and the parser then proves that nothing else changed.

const PLUGIN = 'agy-gate@agy-gate';
const HEADER = /^\s*\[.*\]\s*(#.*)?$/;

type Table = Record<string, unknown>;
type KeyTest = (path: string[]) => boolean;

const isMarketplace: KeyTest = ([table, name]) => table === 'marketplaces' && name === 'agy-gate';
/** With what Codex itself records for the plugin: tool approvals, and trust in its hook. */
const isOurs: KeyTest = (path) =>
  isMarketplace(path) ||
  (path[0] === 'plugins' && path[1] === PLUGIN) ||
  (path[0] === 'hooks' && path[1] === 'state' && path[2]?.startsWith(`${PLUGIN}:`) === true);

/** `config.toml` with the plugin added. The user's own settings for it stay. */
export function withPlugin(text: string, source: string, file: string): string {
  const config = read(text, file);
  const { marketplaces, plugins } = config as Record<string, Record<string, Table> | undefined>;
  const isCurrent = marketplaces?.['agy-gate']?.source === source;
  const tables = [
    ...(isCurrent ? [] : [{ marketplaces: { 'agy-gate': { source_type: 'local', source } } }]),
    ...(plugins?.[PLUGIN] ? [] : [{ plugins: { [PLUGIN]: { enabled: true } } }]),
  ];
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const added = tables.reduce(
    (sofar, table) => `${sofar}${sofar && newline}${`${stringify(table).trim()}\n`.replaceAll('\n', newline)}`,
    isCurrent ? text : withoutTables(text, isMarketplace),
  );
  return proven(added, settingsOf(config, isOurs), isOurs, file);
}

export function withoutPlugin(text: string, file: string): string {
  return proven(withoutTables(text, isOurs), settingsOf(read(text, file), isOurs), () => false, file);
}

/** A table goes with the line break that was added before it. Comments stay: they may belong to the next one. */
function withoutTables(text: string, isDropped: KeyTest): string {
  let kept = '';
  let dropping = false;
  for (const line of text.split(/(?<=\n)/)) {
    const header = headerOf(line);
    if (header) {
      dropping = isDropped(header);
      if (dropping) kept = kept.replace(/\r?\n$/, '');
    }
    if (dropping && !/^\s*(#|$)/.test(line)) continue;
    kept += kept === '' || kept.endsWith('\n') || line.trim() === '' ? line : `\n${line}`;
  }
  return kept;
}

function headerOf(line: string): string[] | undefined {
  if (!HEADER.test(line.trimEnd())) return undefined;
  try {
    return leavesOf(parse(line.trim()))[0]?.[0];
  } catch {
    return undefined; // A row of a nested array.
  }
}

function leavesOf(value: unknown, path: string[] = []): [path: string[], value: unknown][] {
  const entries = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return entries.length > 0 ? entries.flatMap(([key, each]) => leavesOf(each, [...path, key])) : [[path, value]];
}

function settingsOf(config: Table, isIgnored: KeyTest): string {
  const leaves = leavesOf(config).filter(([path, value]) => !isIgnored(path) && JSON.stringify(value) !== '{}');
  return JSON.stringify(leaves.map((leaf) => JSON.stringify(leaf)).sort());
}

function proven(text: string, expected: string, isIgnored: KeyTest, file: string): string {
  try {
    if (settingsOf(read(text, file), isIgnored) === expected) return text;
  } catch {
    // An inline table cannot be extended.
  }
  throw usageError(
    'unusual_config',
    `${file} is laid out in a way that agy-gate cannot edit safely, so nothing was changed. Use \`codex plugin add ${PLUGIN}\` or \`codex plugin remove ${PLUGIN}\`; docs/reference/hosts.md has the steps.`,
  );
}

function read(text: string, file: string): Table {
  try {
    return parse(text.replace(/^\ufeff/, ''));
  } catch (error) {
    const [cause] = messageOf(error).split('\n');
    throw usageError('bad_host_config', `${file} is not valid TOML (${cause}). Nothing was changed. Mend it first.`);
  }
}
