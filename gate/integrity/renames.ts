import type { Change } from '../../base/git/change.ts';
import type { Reason } from '../../base/outcome.ts';
import type { Contents, Edit } from './contents.ts';
import { groupBy } from './lists.ts';
import { isTestData } from './roles.ts';
import { languageOf } from './source/languages.ts';
import { tokenize } from './source/tokens.ts';

const WORD = /[\w$]+/g;
/** A line that defines a name, by a keyword, as a method with a body, or as a constant. */
const DEFINITION =
  /^[ \t]{0,40}(?:(?:(?:export|default|async|public|final|abstract|pub(?:\(\w+\))?) ){0,4}(?:function|class|def|fun|fn|func(?: \([^()\n]{1,99}\))?|const|type|struct|enum|interface|trait) ([\w$]+)|(?:[\w<>[\],?]{1,60} ){0,6}([\w$]+)(?=\([^()\n]{0,300}\)[^;=\n]{0,99}\{$)|([A-Z_]+)(?= =)).*/gm;
/** Names by which a runner finds tests and hooks, and so never just names. */
const RUNNER_NAME =
  /^(?:[tT]est|Example|Fuzz|[sS]et_?[uU]p|[tT]ear_?[dD]own|async[ST]|pytest|load_tests|collect_|__|init$)|(?:Tests?|TestCase|IT|Spec)$/;

/** What `compare` holds, unless the tests only follow a rename. Source is read only if any are held. */
export async function despiteRenames(
  compare: (edits: Edit[]) => Reason[],
  edits: Edit[],
  all: Change[],
  contents: Contents,
): Promise<Reason[]> {
  const holds = compare(edits);
  if (holds.length === 0) return holds;
  const sources = all.filter(({ path }) => languageOf(path) && !isTestData(path));
  await contents.load(sources);
  const oldNames = renamesIn(sources.map((change) => contents.of(change)));
  if (oldNames.size === 0) return holds;
  const messages = new Set(holds.map(({ message }) => message));
  return compare(edits.map((edit) => withoutRenames(edit, oldNames))).map((hold) =>
    messages.has(hold.message) ? hold : { ...hold, message: `${hold.message}\n(with renames undone)` },
  );
}

/**
 * The old name of each thing that was renamed, by its new one. The old name is gone from its file, the new
 * one was in none of them, and their definitions open alike.
 */
function renamesIn(sources: Edit[]): Map<string, string> {
  const wordsOf = (text = ''): Set<string> => new Set(text.match(WORD));
  const known = wordsOf(sources.map(({ before }) => before).join(' '));
  const gone = sources.flatMap(({ before, after }) => definitionsIn(before, wordsOf(after)));
  const defined = sources.flatMap(({ after }) => definitionsIn(after, new Set()));
  const fresh = defined.filter(({ name }) => !known.has(name));
  const kept = new Set(defined.map(({ name }) => name));
  const names = new Set([...gone, ...fresh].map(({ name }) => name));
  const openingOf = ({ line }: { line: string }): string => line.replace(WORD, (word) => (names.has(word) ? '' : word));
  const candidates = groupBy(
    gone.filter(({ name }) => !kept.has(name)),
    openingOf,
  );
  return new Map(
    fresh.flatMap((definition) => {
      const old = candidates.get(openingOf(definition))?.shift();
      return old ? [[definition.name, old.name] as const] : [];
    }),
  );
}

function definitionsIn(text: string | undefined, except: Set<string>): { name: string; line: string }[] {
  return [...(text ?? '').matchAll(DEFINITION)]
    .map(([line, ...names]) => ({ name: names.join(''), line: line.trim() }))
    .filter(({ name }) => !except.has(name) && !RUNNER_NAME.test(name));
}

/** The edit as it would be had nothing been renamed. Strings stay as they are. */
function withoutRenames(edit: Edit, oldNames: Map<string, string>): Edit {
  const { path, before = '', after } = edit;
  const syntax = languageOf(path)?.syntax;
  if (!syntax || after === undefined) return edit;
  // A word that the file had already means something else.
  const had = new Set(before.match(WORD));
  // Comments are renamed too, since they may hold doctests.
  const strings = tokenize(after, syntax).filter(({ kind }) => kind === 'string');
  const restore = (code: string): string =>
    code.replace(WORD, (word) => (!had.has(word) && oldNames.get(word)) || word);
  const pieces = strings.map(
    ({ start, end }, index) => restore(after.slice(strings[index - 1]?.end, start)) + after.slice(start, end),
  );
  return { ...edit, after: pieces.join('') + restore(after.slice(strings.at(-1)?.end)) };
}
