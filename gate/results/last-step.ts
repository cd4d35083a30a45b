import { basename, join, resolve } from 'node:path';
import { quote } from 'shell-quote';
import { succeeded } from '../../base/process/shell.ts';
import { childrenOf, pipelinesOf, wordsOf } from '../../base/shell/syntax.ts';
import { isShell } from '../../base/shell/words.ts';
import { type Node, readSyntax } from '../../base/syntax.ts';
import type { Stage } from '../runner.ts';
import type { Ancestor } from './lineage.ts';
import type { Paths } from './paths.ts';
import { linesOf } from './recording.ts';

const PACKAGE_MANAGERS = /^(npm|npx|pnpm|yarn)(-cli|-[\d.]+)?$/;
/** These start one program, and end as it does. */
const WRAPPERS =
  /^(env|time|timeout|nice|uv|poetry|pipenv|tsx|c8|nyc|cross-env|dotenv|_?mocha|react-scripts|gotestsum|xvfb-run|corepack)$/;
/** These only show the output, and so are no step of their own. */
const FILTERS = /^(tail|head|tee|cat|sed|cut|tr|sort|uniq)$/;
/** Words that put no process of their own between a shell and the program. */
const PREFIXES = /^(exec|env|time|command|nice|\w+=.*)$/;
const MANY_PACKAGES = /^(-r|-ws|--recursive|--workspaces?|--filter|-F|-w|workspaces|recursive)(=|$)/;

/**
 * Whether a runner that failed was the last thing that the command had to do. Each process above it is asked in its
 * own terms, and one that we do not know might have had more to do.
 */
export async function wasLastStep(lineage: Ancestor[], stage: Stage, paths: Paths): Promise<boolean> {
  const [runner] = lineage;
  if (!runner || !onlyTests(runner.argv)) return false;
  for (const [index, { argv, folder }] of lineage.entries()) {
    const below = lineage.slice(0, index).reverse();
    const [child] = below;
    const program = programOf(argv);
    if (argv.includes('--check-coverage')) return false;
    if (!child || WRAPPERS.test(program) || (isShell(program) && WRAPPERS.test(basename(argv[1] ?? '')))) continue;
    let last = false;
    if (isShell(program)) last = await endsWith(scriptOf(argv, folder, paths), child.argv);
    else if (PACKAGE_MANAGERS.test(program)) last = endsScripts(argv, child, paths);
    else if (isMake(argv)) last = await endsRecipes(argv, folder, below, stage);
    if (!last) return false;
  }
  return true;
}

/** Whether the command is one program, which runs no steps that we know of. For runners that we do not see. */
export async function isOneStep(command: string): Promise<boolean> {
  const read = (root: Node): boolean => {
    const steps = commandsOf(root).filter((step) => !/^(cd|export|mkdir|rm)$/.test(wordsOf(step)[0] ?? ''));
    const [first, ...rest] = steps.map((step) => wordsOf(step)[0] ?? 'sh').map((word) => basename(word));
    const runsSteps = (program: string): boolean =>
      isShell(program) || /^(npm|pnpm|yarn|g?make|tox|nox|just|rake|.*\.sh)$/.test(program);
    return (
      first !== undefined && !runsSteps(first) && rest.every((word) => FILTERS.test(word)) && !!lastCommandOf(root)
    );
  };
  return (await readSyntax('bash', command, read)) ?? false;
}

/** Maven and Gradle have steps of their own, after the tests, unless they were asked for tests alone. */
function onlyTests([program = '', ...rest]: string[]): boolean {
  if (!/^(mvnw?|gradlew?)$/.test(basename(program))) return true;
  const takesValue = /^(-[fPsTDpx]|-pl|--(file|projects|settings|tests|project-dir|console|exclude-task))$/;
  const goals = rest.filter((word, index) => !word.startsWith('-') && !takesValue.test(rest[index - 1] ?? ''));
  return goals.every((goal) => /^(clean\w*|(.*:)?test)$/.test(goal));
}

/** The name that a process goes by: that of its script, if it is an interpreter. */
function programOf([first = '', ...rest]: string[]): string {
  const script = /^(node|python[\d.]*)$/.test(basename(first)) ? rest.find((word) => !word.startsWith('-')) : undefined;
  const owner = /.*\/node_modules\/([^/.@][^/]*)\//.exec(script ?? '')?.[1];
  return owner ?? nameOf(script ?? first);
}

const nameOf = (word: string): string => basename(word).replace(/\.[cm]?js$|(?<=^python)[\d.]+$|-cli\.js$/, '');
const isMake = (argv: string[]): boolean => /^g?make$/.test(programOf(argv));

function scriptOf([, ...rest]: string[], folder: string, paths: Paths): string {
  const place = rest.findIndex((word, index) => !word.startsWith('-') && !/^-\w*o$/.test(rest[index - 1] ?? ''));
  const word = rest[place] ?? '';
  if (rest.slice(0, place).some((flag) => /^-\w*c/.test(flag))) return word;
  // The script may have changed its folder since it was named.
  const texts = [folder, ''].map((from) => [...linesOf(paths.onDisk(resolve(paths.inside, from, word)))].join('\n'));
  return texts.find(Boolean) ?? '';
}

/** Whether the script's last command, and no other, could have started this process. */
async function endsWith(script: string, argv: string[]): Promise<boolean> {
  const read = (root: Node): boolean => {
    const last = lastCommandOf(root);
    const others = commandsOf(root).filter(({ id }) => id !== last?.id);
    return last !== undefined && couldStart(last, argv) && !others.some((command) => couldStart(command, argv));
  };
  return (await readSyntax('bash', script, read)) ?? false;
}

function commandsOf(root: Node): Node[] {
  const substituted = (node: Node | null): boolean =>
    !!node && (node.type === 'command_substitution' || substituted(node.parent));
  return root.descendantsOfType('command').flatMap((command) => (command && !substituted(command) ? command : []));
}

function lastCommandOf(block: Node): Node | undefined {
  const statement = childrenOf(block).findLast(({ isNamed, type }) => isNamed && type !== 'comment');
  const pipeline = statement && !block.hasError ? pipelinesOf(statement).at(-1) : undefined;
  const [first, ...readers] = pipeline?.members.map(({ node }) => node) ?? [];
  if (!first || pipeline?.negated || !readers.every((reader) => FILTERS.test(wordsOf(reader)[0] ?? '')))
    return undefined;
  if (first.type === 'subshell' || first.type === 'compound_statement') return lastCommandOf(first);
  return first.type === 'command' ? first : undefined;
}

/** Launchers rewrite paths and add flags, so only the program's name and the plain arguments are compared. */
function couldStart(command: Node, argv: string[]): boolean {
  const words = wordsOf(command);
  const start = words.findIndex((word) => !PREFIXES.test(word ?? ''));
  if (start < 0) return false;
  const [program, ...rest] = words.slice(start);
  const known = new Set([programOf(argv), ...argv.map(nameOf)]);
  // These become the program that they are given.
  const becomes = /^(poetry|pipenv|npx)$/.test(program ?? '') && !known.has(program ?? '');
  const plain = rest.flatMap((word) => (word && !word.startsWith('-') && !(becomes && word === 'run') ? word : []));
  return (
    (program === undefined || becomes || known.has(nameOf(program))) && plain.every((word) => known.has(nameOf(word)))
  );
}

function endsScripts(argv: string[], { script }: Ancestor, paths: Paths): boolean {
  const own = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  if (own.some((word) => MANY_PACKAGES.test(word))) return false;
  if (own.some((word) => /^(exec|x|npx)$/.test(nameOf(word))) || !script) return true;
  try {
    const manifest = [...linesOf(paths.onDisk(script.manifest || join(paths.inside, 'package.json')))].join('\n');
    const { scripts = {} } = JSON.parse(manifest.replace(/^\uFEFF/, ''));
    const before = script.name.startsWith('pre') && script.name.slice(3) in scripts;
    return !before && !(`post${script.name}` in scripts);
  } catch {
    return false;
  }
}

/** make says what it would have run. */
async function endsRecipes(argv: string[], folder: string, below: Ancestor[], stage: Stage): Promise<boolean> {
  if (argv.some((word) => /^(-[a-z]*[kij]\d*|--(keep-going|ignore-errors|jobs.*))$/.test(word))) return false;
  // It has already gone to the folder that it was given.
  const words = folder
    ? argv.filter((word, index) => !/^(-C|--directory)/.test(word) && argv[index - 1] !== '-C')
    : argv;
  const dryRun = quote([...words, '--dry-run', '--no-print-directory']);
  let recipes = '';
  const onOutput = (chunk: Buffer, stream: string): void => {
    if (stream === 'stdout' && recipes.length < 1_000_000) recipes += chunk;
  };
  const run = await stage.run(folder ? `cd ${quote([folder])} && ${dryRun}` : dryRun, { onOutput, timeoutMs: 30_000 });
  // A make that it starts prints its own recipes too.
  const step = below[below.findLastIndex((process) => isMake(process.argv)) + 1]?.argv;
  if (!succeeded(run) || !step) return false;
  const line = isShell(programOf(step)) && step.some((word) => /^-\w*c$/.test(word)) ? step.at(-1) : undefined;
  if (line === undefined) return endsWith(recipes, step);
  const flat = (text: string): string => text.replace(/[\s\\]+/g, ' ').trim();
  return flat(recipes).indexOf(flat(line)) === flat(recipes).length - flat(line).length;
}
