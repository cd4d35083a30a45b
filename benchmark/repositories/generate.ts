import { Random } from '../grounding/random.ts';

/** Raise it with any change to what is generated, so that kept repositories are made again. */
export const GENERATOR_VERSION = 1;

export type File = [path: string, text: string];

const FILES_PER_FOLDER = 8;
const DEEPEST = 7;
const WORDS = ['account', 'billing', 'cache', 'event', 'ledger', 'order', 'queue', 'report', 'session', 'token'];

const ROOT_FILES: File[] = [
  ['.gitignore', 'node_modules/\n'],
  ['package.json', '{ "name": "generated", "private": true, "scripts": { "test": "node --test" } }\n'],
];

/** A TypeScript project of exactly `count` files, with tests and notes. The same seed gives the same bytes. */
export function* projectFiles(count: number, seed: number): Generator<File> {
  const random = new Random(seed);
  const folders = folderTree(['src', 'packages', 'tools'], count, random);
  yield* ROOT_FILES.slice(0, count);
  for (let number = ROOT_FILES.length; number < count; number++) {
    const stem = `${crowded(folders, random)}/${random.pick(WORDS)}-${number}`;
    if (number % 10 === 8) yield [`${stem}.test.ts`, testText(number)];
    else if (number % 10 === 9) yield [`${stem}.md`, `# Part ${number}\n\n${'It loads what is stored.\n'.repeat(12)}`];
    else yield [`${stem}.ts`, sourceText(number, random)];
  }
}

/** `count` files as a package manager leaves them, all of them ignored by a generated project. */
export function* dependencyFiles(count: number, seed: number): Generator<File> {
  const random = new Random(seed);
  const packages = Array.from({ length: Math.ceil(count / 60) }, (_, number) => `node_modules/package-${number}`);
  const folders = folderTree(packages, count, random);
  for (let number = 0; number < count; number++) {
    yield [`${crowded(folders, random)}/module-${number}.js`, sourceText(number, random)];
  }
}

/** About `bytes` of short lines, no two alike. */
export function logText(bytes: number, seed: number): string {
  const random = new Random(seed);
  const line = (at: number): string => `${String(at).padStart(8, '0')} ${random.pick(WORDS).padEnd(8)} read at once\n`;
  return Array.from({ length: Math.ceil(bytes / line(0).length) }, (_, at) => line(at)).join('');
}

/** Each new folder goes below an earlier one, so a few have many children and most have none. */
function folderTree(roots: string[], files: number, random: Random): string[] {
  const folders = [...roots];
  while (folders.length < files / FILES_PER_FOLDER) {
    const parent = crowded(folders, random);
    if (parent.split('/').length < DEEPEST) folders.push(`${parent}/${random.pick(WORDS)}${folders.length}`);
  }
  return folders;
}

/** Picks early folders more often than late ones. */
function crowded(folders: string[], random: Random): string {
  return folders[Math.min(random.below(folders.length), random.below(folders.length))] as string;
}

function sourceText(number: number, random: Random): string {
  const functions = 1 + random.below(1 + random.below(16));
  return Array.from({ length: functions }, (_, at) => {
    const word = random.pick(WORDS);
    return `export function ${word}${number}Step${at}(entries: Entry[], limit: number): number {
  const kept = entries.filter((entry) => entry.${word} > limit + ${random.below(10_000)});
  return kept.reduce((sum, entry) => sum + entry.size * ${number}, ${at});
}
`;
  }).join('\n');
}

function testText(number: number): string {
  return `import assert from 'node:assert/strict';
import test from 'node:test';

test('part ${number} is read back', () => assert.equal(Number('${number}'), ${number}));
`;
}
