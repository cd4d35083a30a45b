import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { parse } from 'shell-quote';
import { expect, test } from 'vitest';
import { packageFile, VERSION } from '../base/package.ts';
import { buildProgram } from '../src/cli/program.ts';
import { TOOLS } from '../src/hosts/tools/index.ts';

const program = await buildProgram();
const read = (path: string) => readFileSync(packageFile(path), 'utf8');
const files = [
  ...readdirSync(packageFile()),
  ...['docs', 'plugins', 'examples'].flatMap((folder) =>
    readdirSync(packageFile(folder), { recursive: true, encoding: 'utf8' }).map((path) => join(folder, path)),
  ),
].filter((path) => /\.(md|ya?ml)$|^plugins.*\.json$/.test(path));

/** Where a command can start: a line, a prompt, a pipe, a YAML key, or after a variable or `npx`. */
const INVOCATION = /(?:^|[$|;&(]|\b(?:run|entry):|\b(?:exec|npx|do|then|--yes)|\b[A-Z_]+=\S+)[ \t]*agy-gate +(.*)/gm;
const isPlaceholder = (word: string) => /^[A-Z<…$]|^\.\.\./.test(word) || word === '';

interface Node {
  type: string;
  value?: string;
  url?: string;
  children?: Node[];
}

const nodesIn = (node: Node): Node[] => [node, ...(node.children ?? []).flatMap(nodesIn)];
const nodesOf = (markdown: string, ...types: string[]): Node[] =>
  nodesIn(fromMarkdown(markdown)).filter(({ type }) => types.includes(type));

function textsIn(path: string): string[] {
  if (path.endsWith('.md')) return nodesOf(read(path), 'code', 'inlineCode').map(({ value }) => value ?? '');
  return [path.endsWith('.json') ? read(path).replace(/",?$/gm, '') : read(path)];
}

/** What follows each `agy-gate`, with continued lines joined and a synopsis's brackets dropped. */
function invocationsIn(text: string): string[] {
  const joined = text.replace(/\\\n|\n\s+(?=\[?--\w)/g, ' ').replace(/\[(?=-)|\](\.\.\.)?/g, '');
  return [...joined.matchAll(INVOCATION)].flatMap(([, rest = '']) => [rest, ...invocationsIn(rest)]);
}

function wordsOf(line: string): string[] {
  const tokens = parse(line.replace(/(?<=\w)\\?\|(?=[\w-])/g, ',').replace(/\$\{\{.*?\}\}|\$\(.*?\)/g, 'X'), () => 'X');
  const words = tokens.map((token) => (typeof token === 'string' ? token : 'pattern' in token && token.pattern));
  return words.slice(0, words.includes(false) ? words.indexOf(false) : undefined) as string[];
}

function choiceFaults(value: string, choices?: string[]): string[] {
  return value.split(',').filter((each) => choices && !isPlaceholder(each) && !choices.includes(each));
}

/** The words that the real command line would not know. `a|b` stands for either. */
function faultsOf(words: string[], command: Command = program, position = 0): string[] {
  const [word, ...rest] = words;
  if (word === undefined || word === '--') return [];
  if (/^--?[a-z]/.test(word)) {
    const [flag, attached] = word.split('=');
    const option = command.options.find(({ long, short }) => flag === long || flag === short);
    if (!option) return [...(flag === '--help' ? [] : [word]), ...faultsOf(rest, command, position)];
    const takesNext = attached === undefined && (option.required || (option.optional && !rest[0]?.startsWith('-')));
    const value = attached ?? (takesNext ? rest.shift() : '');
    return [...choiceFaults(value ?? '', option.argChoices), ...faultsOf(rest, command, position)];
  }
  const named = word.split(',').map((name) => command.commands.find((each) => each.name() === name));
  if (named.every(Boolean)) return named.flatMap((each) => faultsOf(rest, each));
  const { registeredArguments } = command;
  const argument = registeredArguments[position] ?? registeredArguments.find(({ variadic }) => variadic);
  if (!argument) return isPlaceholder(word) || word === 'help' ? [] : [word];
  return [...choiceFaults(word, argument.argChoices), ...faultsOf(rest, command, position + 1)];
}

function report(texts: string[]): string[] {
  return texts
    .flatMap(invocationsIn)
    .flatMap((line) => faultsOf(wordsOf(line)).map((word) => `${word} in: agy-gate ${line}`));
}

function helpOf(command: Command): string {
  let text = '';
  command.configureOutput({ writeOut: (part) => (text += part) }).outputHelp();
  return text;
}

/** As GitHub makes them, but for the numbers that it gives to repeated headings. */
function anchorsOf(path: string): string[] {
  return nodesOf(read(path), 'heading').map((heading) =>
    nodesIn(heading)
      .map(({ value }) => value ?? '')
      .join('')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function linksIn(page: string, markdown = read(page)): { url: string; path: string; anchor?: string }[] {
  return nodesOf(markdown, 'link', 'image', 'definition').flatMap(({ url = '' }) => {
    const [target, anchor] = url.split('#');
    return URL.canParse(url) ? [] : { url, path: target ? join(dirname(page), target) : page, anchor };
  });
}

function brokenLinks(page: string, markdown?: string): string[] {
  return linksIn(page, markdown)
    .filter(({ path, anchor }) => !existsSync(packageFile(path)) || (anchor && !anchorsOf(path).includes(anchor)))
    .map(({ url }) => `${page}: ${url}`);
}

test('the check finds a missing page and a missing heading', () => {
  const markdown = '[a](nowhere.md) [b](glossary.md#nothing) [c](glossary.md#glossary) [d](#guide)';
  expect(brokenLinks('docs/README.md', markdown)).toEqual([
    'docs/README.md: nowhere.md',
    'docs/README.md: glossary.md#nothing',
  ]);
});

test('every relative link and anchor resolves, and the index lists every page', () => {
  const pages = files.filter((path) => path.endsWith('.md'));
  expect(pages.flatMap((page) => brokenLinks(page))).toEqual([]);
  const listed = ['docs/README.md', ...linksIn('docs/README.md').map(({ path }) => path)];
  expect(pages.filter((page) => page.startsWith('docs') && !listed.includes(page))).toEqual([]);
});

test('nothing advises taking the unpublished name from a registry', () => {
  const advice =
    /\b(npx|bunx|(npm|pnpm|yarn|bun) (install|i|add|exec|dlx|global add))( +-\S+)* +agy-gate\b|npm:agy-gate/;
  expect(files.filter((path) => advice.test(read(path)))).toEqual([]);
});

test.for([
  ['agy-gate launch', 'launch'],
  ['$ agy-gate run "A --task" --only src \\\n  --verfy true', '--verfy'],
  ['git diff | agy-gate review --fail-on severe', 'severe'],
  ['agy-gate install codex|vim', 'vim'],
  ['agy-gate fleet wait FLEET [--combine]', '--combine'],
  ['agy-gate diff JOB && agy-gate apply JOB now', 'now'],
])('the check finds the fault in %j', ([text = '', word]) => {
  expect(report([text])[0]?.split(' ')[0]).toBe(word);
});

test('every command and flag in the docs and plugins exists', () => {
  expect(files.flatMap(textsIn).flatMap(invocationsIn).length).toBeGreaterThan(40);
  expect(files.flatMap((path) => report(textsIn(path)).map((fault) => `${path}: ${fault}`))).toEqual([]);
});

test('every --help example is a real command line', () => {
  const examples = program.commands.map((command) => helpOf(command).split('Examples:')[1] ?? '');
  expect(examples.flatMap(invocationsIn).length).toBeGreaterThan(40);
  expect(report(examples)).toEqual([]);
});

test('the plugins name only real tools, and docs/reference/mcp.md names them all', () => {
  const names = TOOLS.map(({ name }) => name);
  const prose = files
    .filter((path) => path.startsWith('plugins'))
    .map(read)
    .join('\n');
  const mentioned = [...prose.matchAll(/(?:agy-gate__|(?:\btool|\b[Cc]all) `)(\w+)/g)].map(([, name = '']) => name);
  expect(mentioned.length).toBeGreaterThan(40);
  expect(mentioned.filter((name) => !names.includes(name))).toEqual([]);
  expect(names.filter((name) => !read('docs/reference/mcp.md').includes(`\`${name}\``))).toEqual([]);
});

test.for(['codex', 'claude'])("the %s plugin has the package's version, by which hosts see an update", (host) => {
  expect(JSON.parse(read(`plugins/${host}/.${host}-plugin/plugin.json`)).version).toBe(VERSION);
});
