import { posix } from 'node:path';
import { isShell } from '../../../base/shell/words.ts';
import { type Command, resolve } from './shell.ts';
import { knownPartsOf } from './variables.ts';

/** Something in the repository that a command hands over to. */
export type Call =
  | { kind: 'file'; path: string; folder: string; piped: boolean }
  | { kind: 'shell'; script: string; folder: string }
  /** `name` may hold `*`. With `everywhere`, it is the script of that name in any workspace. */
  | { kind: 'script'; name: string; folder: string; everywhere: boolean }
  | { kind: 'target'; name: string; path: string; folder: string };

const INTERPRETER = /^(?:node|tsx|ts-node|deno|python[\d.]*|pypy3?|coverage|ruby|perl|php|pwsh)$/;
const PRELOADS = /^(?:-r|--require|--import|--loader|--experimental-loader|--test-reporter)$/;
const TAKES_VALUE = /^(?:-[WXo]|-[a-z]*o|--env-file|--conditions)$/;
const INLINE_CODE = /^(?:-[cep]|--eval|--print|--check|-n)$/;
const CONFIG_FLAG = /^(?:-c|--config|--config-file|--rcfile|--setupFiles\w*|--file|-r|--require)$/;
const RUNNER = /^(?:jest|vitest|mocha|ava|pytest|tox|playwright|karma|eslint)$/;
const FOLDER_FLAG = /^(?:--prefix|-C|--dir|--cwd|--directory)$/;
const WORKSPACE_FLAG = /^(?:-w|--workspace|--filter|-F|workspace)$/;
const SYSTEM_FOLDER = /^\/(?:usr\/(?:local\/)?)?s?bin\//;
const INSTALL_SCRIPTS = ['install', 'prepare'];
export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

export function callsOf(command: Command): Call[] {
  const { folder, piped } = command;
  const [first = '', ...rest] = command.words;
  const program = posix.basename(first);
  const args = rest.flatMap((word) => /^(--[\w-]+)=(.*)$/.exec(word)?.slice(1) ?? word);
  const file = (word: string): Call[] => pathsOf(word, folder).map((path) => ({ kind: 'file', path, folder, piped }));
  const own = first.includes('/') ? file(first) : [];
  if (/^(?:npm|pnpm|yarn|bun)$/.test(program))
    return [...packageScripts(args, folder), ...(program === 'bun' ? interpreted(args).flatMap(file) : [])];
  if (/^(?:npm-run-all2?|run-[sp]|concurrently|turbo|lerna|nx)$/.test(program))
    return orchestrated(program, args, folder);
  if (/^(?:g?make|just|\$MAKE)$/.test(program)) return targets(program, args, folder);
  if (RUNNER.test(program)) return valuesOf(CONFIG_FLAG, args).flatMap(file);
  if (program === 'go' && args[0] === 'run') return args.filter((word) => word.endsWith('.go')).flatMap(file);
  if (program === 'node' && args[0] === '--run') return packageScripts(args.slice(1), folder);
  const readsShell = isShell(program) || program === 'source' || program === '.';
  const [script] = readsShell ? valuesOf(/^-[a-z]*c$/, args) : [];
  if (script) return [{ kind: 'shell', script, folder }];
  if (readsShell)
    return interpreted(args.filter((word) => word !== '-e')).flatMap((word) =>
      file(knownPartsOf(word).join('') ? word : '*.sh'),
    );
  return INTERPRETER.test(program) ? interpreted(args).flatMap(file) : own;
}

/** Where the repository lies is not known here, so any ending of an absolute path may be a path in it. */
function pathsOf(word: string, folder: string): string[] {
  if (!word.startsWith('/')) return [resolve(folder, word)];
  const parts = SYSTEM_FOLDER.test(word) ? [] : word.split('/').filter(Boolean).slice(-20);
  return parts.map((_, index) => parts.slice(index).join('/'));
}

function valuesOf(flag: RegExp, args: string[]): string[] {
  return args.filter((_, index) => flag.test(args[index - 1] ?? ''));
}

function positionals(args: string[], ...flagsWithValues: RegExp[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return args
    .slice(0, end)
    .filter(
      (word, index) => !word.startsWith('-') && !flagsWithValues.some((flag) => flag.test(args[index - 1] ?? '')),
    );
}

/** The files that an interpreter executes. What follows the script, or inline code, is only data. */
function interpreted(args: string[]): string[] {
  const files: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] as string;
    if (INLINE_CODE.test(word)) break;
    if (word === '-m') {
      const module = (args[index + 1] ?? '').replaceAll('.', '/');
      return [
        ...files,
        `${module}.py`,
        `${module}/__main__.py`,
        ...(RUNNER.test(module) ? valuesOf(CONFIG_FLAG, args) : []),
      ];
    }
    if (PRELOADS.test(word)) files.push(args[++index] ?? '');
    else if (TAKES_VALUE.test(word)) index++;
    else if (!word.startsWith('-') && word !== 'run')
      return [...files, word, ...(/\.\w+$/.test(word) || !knownPartsOf(word).join('') ? [] : [`${word}.js`])];
  }
  return files;
}

function packageScripts(args: string[], start: string): Call[] {
  const folder = resolve(start, valuesOf(FOLDER_FLAG, args)[0] ?? '.');
  const everywhere = args.some(
    (word) => WORKSPACE_FLAG.test(word) || /^(?:-r|--recursive|-ws|-?-?workspaces)$/.test(word),
  );
  const words = positionals(args, FOLDER_FLAG, WORKSPACE_FLAG);
  const name = words.find((word) => !/^(?:run|run-script|workspaces?|foreach)$/.test(word)) ?? 'install';
  const names = /^(?:ci|i|install)$/.test(name) ? INSTALL_SCRIPTS : [/^(?:t|tst)$/.test(name) ? 'test' : name];
  return names.map((each) => ({ kind: 'script', name: each, folder, everywhere }));
}

function orchestrated(program: string, args: string[], folder: string): Call[] {
  const everywhere = /^(?:turbo|lerna|nx)$/.test(program);
  return positionals(args).map((word) =>
    word.includes(' ')
      ? { kind: 'shell', script: word, folder }
      : { kind: 'script', name: word.replace(/^p?npm:/, ''), folder, everywhere },
  );
}

function targets(program: string, args: string[], start: string): Call[] {
  const folder = resolve(start, valuesOf(FOLDER_FLAG, args)[0] ?? '.');
  const named = valuesOf(/^(?:-f|--file)$/, args);
  const files = named.length > 0 ? named : program === 'just' ? ['justfile', 'Justfile'] : MAKEFILES;
  const names = positionals(args, FOLDER_FLAG, /^(?:-f|--file)$/).filter((word) => !/=|^\d+$/.test(word));
  return files.flatMap((file) =>
    (names.length > 0 ? names : ['']).map(
      (name): Call => ({ kind: 'target', name, path: resolve(folder, file), folder }),
    ),
  );
}
