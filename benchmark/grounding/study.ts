import { readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { locate, SourceText } from '../../gate/grounding/index.ts';
import { ALTERATIONS, FORGIVEN, TOKEN } from './manglings.ts';
import { Random } from './random.ts';

interface Sample {
  path: string;
  source: SourceText;
  /** The file's tokens, joined, which tells whether a quote is still real code. */
  tokens: string;
  lines: string[];
  line: number;
}

export interface Trial {
  language: string;
  kind: string;
  correct: boolean;
  /** Enough to repeat a wrong answer. */
  detail: string;
}

export interface Study {
  forgiven: Trial[];
  altered: Trial[];
  /** Alterations that left real code, as cutting off a last token does. They are no test of anything. */
  stillReal: number;
}

const LANGUAGES = ['.js', '.ts', '.py', '.go', '.rs', '.java', '.c', '.rb', '.sh'];

/** Cuts quotes from the source files below `folders`, as many for each language, and tries each mangled and altered. */
export function runStudy(folders: string[], quotes: number, seed = 1): Study {
  const random = new Random(seed);
  const languages = sourceFiles(folders);
  const study: Study = { forgiven: [], altered: [], stillReal: 0 };
  for (let count = 0; count < quotes; count++) {
    const sample = cutQuote(languages[count % languages.length] ?? [], random);
    study.forgiven.push(tryForgiven(sample, random));
    const altered = tryAltered(sample, random);
    if (altered) study.altered.push(altered);
    else study.stillReal++;
  }
  return study;
}

function sourceFiles(folders: string[]): string[][] {
  const paths = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .sort(),
  );
  const languages = LANGUAGES.map((ending) => paths.filter((path) => extname(path) === ending));
  if (languages.flat().length === 0) throw new Error(`No source files were found in: ${folders.join(', ')}`);
  return languages.filter((files) => files.length > 0);
}

/** One to six lines, of which the first has at least three words and the last at least one. */
function cutQuote(paths: string[], random: Random): Sample {
  for (let tries = 0; tries < 1000; tries++) {
    const path = random.pick(paths);
    const text = readFileSync(path, 'utf8');
    const all = text.split(/\r?\n/);
    const start = random.below(all.length);
    const lines = all.slice(start, start + 1 + random.below(6));
    if ((lines[0]?.match(/\w+/g)?.length ?? 0) < 3 || !/\w/.test(lines.at(-1) ?? '')) continue;
    return { path, source: new SourceText(text), tokens: tokensOf(text), lines, line: start + 1 };
  }
  throw new Error(`No code to quote was found in ${paths[0]} or its like.`);
}

function tokensOf(text: string): string {
  return `\0${text.match(TOKEN)?.join('\0')}\0`;
}

/** The cited line is wrong by up to 40 wherever the first line's code is unique, as only then is there one answer. */
function tryForgiven({ path, source, tokens, lines, line }: Sample, random: Random): Trial {
  const [kind, mangle] = random.pick(Object.entries(FORGIVEN));
  const quote = mangle(lines, line, random);
  const opening = tokensOf(lines[0] ?? '');
  const isUnique = tokens.indexOf(opening) === tokens.lastIndexOf(opening);
  const found = locate(
    { quote, line: isUnique ? Math.max(1, line + random.below(81) - 40) : line },
    { path, now: source },
  );
  const answer = 'reason' in found ? found.reason : found.line;
  return { language: extname(path), kind, correct: answer === line, detail: `${path}:${line} → ${answer}\n${quote}` };
}

/** Alters one token, and then mangles the quote too, so that forgiveness has its chance to hide the change. */
function tryAltered({ path, source, tokens, lines, line }: Sample, random: Random): Trial | undefined {
  const [kind, alter] = random.pick(Object.entries(ALTERATIONS));
  const text = lines.join('\n');
  const { 0: token, index } = random.pick([...text.matchAll(TOKEN)]);
  const altered = text.slice(0, index) + alter(token, random) + text.slice(index + token.length);
  if (tokens.includes(tokensOf(altered))) return undefined;
  // An ellipsis could cut the altered token out.
  const [, mangle] = random.pick(Object.entries(FORGIVEN).filter(([name]) => name !== 'ellipsis'));
  const quote = mangle(altered.split('\n'), line, random);
  const correct = 'reason' in locate({ quote, line }, { path, now: source });
  return { language: extname(path), kind, correct, detail: `${path}:${line}\n${text}\n  was quoted as\n${quote}` };
}
