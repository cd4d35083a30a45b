import type { Git } from '../../../base/git/git.ts';
import { Exit, Failure, usageError } from '../../../base/outcome.ts';
import { grammarOf } from '../../../base/syntax.ts';
import { filesMentioning, readTexts } from '../material/blobs.ts';
import { type Definition, definitionsIn } from './definitions.ts';
import { namedText } from './named.ts';
import type { TargetFile } from './subject.ts';

interface Choice {
  path: string;
  text: string;
  name: string;
  /** Overloads, or a type and its `impl` blocks, are one symbol. */
  definitions: Definition[];
}

const FILES_LIMIT = 2000;

/** Finds `name`, `Owner.name` or `path:Owner.name` among the files of a tree that `isWanted` accepts. */
export async function findSymbol(
  git: Git,
  tree: string,
  symbol: string,
  isWanted: (path: string) => boolean,
): Promise<TargetFile> {
  const [, file, dotted = symbol] = /^(.+\.\w+):(?!:)(.+)$/.exec(symbol) ?? [];
  const names = dotted
    .replace(/[(*)]/g, '')
    .split(/::|\.|(?<=\w)#/)
    .filter(Boolean);
  const mentioning = await filesMentioning(git, tree, names.slice(-1));
  const paths = mentioning
    .filter(grammarOf)
    .filter((path) => isWanted(path) && path === (file?.replace(/^\.\//, '') ?? path));
  if (paths.length > FILES_LIMIT) {
    throw usageError('symbol_too_common', `${paths.length} files mention ${dotted}. Narrow the search with --paths.`);
  }
  const choices: Choice[] = [];
  for (const [path, text] of await readTexts(git, tree, paths)) choices.push(...(await choicesIn(path, text, names)));
  const exact = file ? choices.filter(({ name }) => name === names.join('.')) : [];
  const [choice, ...others] = exact.length > 0 ? exact : choices;
  if (!choice)
    throw usageError('symbol_not_found', `No definition of ${symbol} was found. Try --file PATH:FIRST-LAST.`);
  if (others.length > 0) throw ambiguous(symbol, choices);
  return namedText(
    choice.path,
    choice.text,
    choice.definitions.map(({ range }) => range),
  );
}

async function choicesIn(path: string, text: string, names: string[]): Promise<Choice[]> {
  const matching = (await definitionsIn(path, text)).filter(
    (definition) => definition.names.slice(-names.length).join('.') === names.join('.'),
  );
  // A constructor has the name of its class, and is part of it.
  const outer = matching.filter(({ names: own }) => own.at(-2) !== own.at(-1) || names.length > 1);
  return [...new Set(outer.map((definition) => definition.names.join('.')))].map((name) => ({
    path,
    text,
    name,
    definitions: outer.filter((definition) => definition.names.join('.') === name),
  }));
}

function ambiguous(symbol: string, choices: Choice[]): Failure {
  return new Failure(
    Exit.usage,
    { code: 'symbol_ambiguous', message: `${symbol} has ${choices.length} definitions. Choose one:` },
    choices.slice(0, 100).map(({ path, name, definitions }) => ({
      code: 'symbol_choice',
      message: `--symbol ${path}:${name} (line ${definitions[0]?.range[0]})`,
    })),
  );
}
