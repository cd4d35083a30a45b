import { Command } from 'commander';
import { VERSION } from '../../base/package.ts';
import type { CommandEntry, CommandGroup } from './command.ts';

/** The command line. It holds the commands that `wanted` picks, or if there are none, just the names of all. */
export async function assemble(groups: CommandGroup[], wanted: (name: string) => boolean): Promise<Command> {
  const program = new Command('agy-gate')
    .description("Hand a task to Google's Antigravity CLI; get back a commit that passed an independent gate.")
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText('after', '\nStart with `agy-gate demo`. `agy-gate COMMAND --help` has options and examples.');
  const isKnown = groups.some(({ commands }) => commands.some(({ name }) => wanted(name)));
  for (const { title, commands } of groups) {
    program.commandsGroup(`${title}:`);
    for (const entry of commands.filter(({ name }) => !isKnown || wanted(name))) {
      const command = program.command(entry.name, { hidden: entry.hidden }).description(entry.summary);
      if (wanted(entry.name)) await complete(command, entry);
    }
  }
  return program.commandsGroup('Get started:').helpCommand('help [command]', "Show a command's options and examples");
}

async function complete(command: Command, entry: CommandEntry): Promise<void> {
  (await entry.load())(command);
  for (const each of [command, ...command.commands]) each.option('--json', 'print one JSON object');
  command.addHelpText('after', `\nExamples:\n${entry.examples.map((example) => `  ${example}`).join('\n')}`);
}
