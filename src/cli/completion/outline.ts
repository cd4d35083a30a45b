import type { Command } from 'commander';
import type { ListName } from './lists.ts';

/** What can stand in a value's place: fixed words, a list that is looked up when completing, or a path. */
export interface Value {
  words: string[];
  list?: ListName;
  isPath: boolean;
}

export interface Flag {
  name: string;
  description: string;
  value?: Value;
}

export interface CommandOutline {
  /** Such as `/personas/show`, or `/` for the program itself. */
  path: string;
  subcommands: { name: string; description: string }[];
  flags: Flag[];
  /** For all its arguments together. */
  operands: Value;
}

const LISTS: [RegExp, ListName][] = [
  [/\bjob\b/, 'jobs'],
  [/\bpersonas?\b/, 'personas'],
  [/\bprofile\b/, 'profiles'],
  [/^key$/, 'settings'],
];
const PATH = /\b(files?|dir|paths?|glob|images?|executable|fleet|personas?)\b/;

/** Every command that `--help` shows, the program first. */
export function outline(command: Command, path = '/'): CommandOutline[] {
  const help = command.createHelp();
  const children = help.visibleCommands(command).filter((child) => command.commands.includes(child));
  const operands = command.registeredArguments.map((each) => valueFor(each.name(), each.argChoices));
  const own: CommandOutline = {
    path,
    subcommands: children.map((child) => ({ name: child.name(), description: child.description() })),
    flags: help.visibleOptions(command).map(({ long, short, flags, description, required, optional, argChoices }) => ({
      name: long ?? short ?? '',
      description,
      value: required || optional ? valueFor(flags, argChoices) : undefined,
    })),
    operands: {
      words: operands.flatMap(({ words }) => words),
      list: operands.find(({ list }) => list)?.list,
      isPath: operands.some(({ isPath }) => isPath),
    },
  };
  return [own, ...children.flatMap((child) => outline(child, `${path.replace(/\/$/, '')}/${child.name()}`))];
}

/** The name of an argument, or an option's flags, tell what it takes. `<a|b>` spells out its choices. */
function valueFor(name: string, choices?: readonly string[]): Value {
  const isPath = !choices && PATH.test(name);
  const spelt = isPath ? undefined : /<(\w+(?:\|\w+)+)>/.exec(name)?.[1]?.split('|');
  return { words: [...(choices ?? spelt ?? [])], list: LISTS.find(([pattern]) => pattern.test(name))?.[1], isPath };
}
