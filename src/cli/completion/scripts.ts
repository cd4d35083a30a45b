import { singleQuoted } from '../../../base/shell/words.ts';
import type { CommandOutline, Value } from './outline.ts';

export const SHELLS = { bash, zsh, fish } satisfies Record<string, (commands: CommandOutline[]) => string>;

const lookUp = (list: string): string => `agy-gate completion bash --list ${list} 2>/dev/null`;
const subcommandPaths = (commands: CommandOutline[]): string[] => commands.slice(1).map(({ path }) => path);
const indented = (lines: string[], spaces: number): string => lines.map((line) => ' '.repeat(spaces) + line).join('\n');

/** For bash and zsh: sets `at` to the command that `words` name. */
function locate(commands: CommandOutline[], words: string): string {
  return `  local at=/ word
  for word in ${words}; do
    case \${at%/}/$word in ${subcommandPaths(commands).join('|')}) at=\${at%/}/$word ;; esac
  done`;
}

/** Keeps to bash 3.2, which macOS has. Where nothing is offered, bash offers files. */
function bash(commands: CommandOutline[]): string {
  const offer = ({ words, list }: Value, more: string[] = []): string =>
    `words="${[...more, ...words, ...(list ? [`$(${lookUp(list)})`] : [])].join(' ')}"`;
  const cases = commands.flatMap(({ path, flags, subcommands, operands }) => [
    ...flags.flatMap(({ name, value }) => (value ? `"${path} ${name} "*) ${offer(value)} ;;` : [])),
    `"${path} "*" -") words="${flags.map(({ name }) => name).join(' ')}" ;;`,
    `"${path} "*) ${offer(
      operands,
      subcommands.map(({ name }) => name),
    )} ;;`,
  ]);
  return `_agy_gate() {
${locate(commands, `"\${COMP_WORDS[@]:1:COMP_CWORD-1}"`)}
  local current=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD-1]} words
  [[ $previous == = ]] && previous=\${COMP_WORDS[COMP_CWORD-2]}
  [[ $current == = ]] && current=
  case "$at $previous \${current:0:1}" in
${indented(cases, 4)}
  esac
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _agy_gate agy-gate`;
}

/** Works from a folder of `fpath`, and when sourced. */
function zsh(commands: CommandOutline[]): string {
  const described = (items: { name: string; description: string }[]): string =>
    items.map(({ name, description }) => singleQuoted(`${name}:${description}`)).join(' ');
  const offer = ({ words, list, isPath }: Value): string =>
    `values=(${[...words, ...(list ? [`$(${lookUp(list)})`] : [])].join(' ')})${isPath ? '; files=1' : ''}`;
  const cases = commands.flatMap(({ path, flags, subcommands, operands }) => [
    ...flags.flatMap(({ name, value }) => (value ? `"${path} ${name} "*) ${offer(value)} ;;` : [])),
    `"${path} "*" -") items=(${described(flags)}) ;;`,
    `"${path} "*) items=(${described(subcommands)}); ${offer(operands)} ;;`,
  ]);
  return `#compdef agy-gate
_agy_gate() {
${locate(commands, `"\${(@)words[2,CURRENT-1]}"`)}
  local previous=\${words[CURRENT-1]} files result=1
  local -a items values
  compset -P 1 '[-]-*=' && previous=\${IPREFIX%=}
  case "$at $previous \${PREFIX[1]}" in
${indented(cases, 4)}
  esac
  (( $#items )) && _describe agy-gate items && result=0
  compadd -a values && result=0
  [[ -n $files ]] && _files && result=0
  return result
}
if (( $+compstate )); then _agy_gate "$@"; else compdef _agy_gate agy-gate; fi`;
}

function fish(commands: CommandOutline[]): string {
  const quoted = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;
  const offer = ({ words, list, isPath }: Value): string =>
    `${isPath ? '-F' : '-f'} -a ${quoted([...words, ...(list ? [`(${lookUp(list)})`] : [])].join(' '))}`;
  const lines = commands.flatMap(({ path, flags, subcommands, operands }) =>
    [
      offer(operands),
      ...subcommands.map(({ name, description }) => `-a ${name} -d ${quoted(description)}`),
      ...flags.map(
        ({ name, description, value }) =>
          `${name.startsWith('--') ? '-l' : '-s'} ${name.replace(/^--?/, '')} -d ${quoted(description)}${value ? ` -r ${offer(value)}` : ''}`,
      ),
    ].map((rest) => `complete -c agy-gate -n '__agy_gate_at ${path}' ${rest}`),
  );
  return `function __agy_gate_at
    set -l at ''
    for word in (commandline -opc)[2..-1]
        contains -- "$at/$word" ${subcommandPaths(commands).join(' ')}; and set at "$at/$word"
    end
    test "$at" = $argv[1]; or test "$at/" = $argv[1]
end
${lines.join('\n')}`;
}
