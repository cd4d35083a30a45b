import { Command } from 'commander';
import { VERSION } from '../package.ts';
import type { CommandEntry } from './command.ts';
import { group as edit } from './commands/edit/index.ts';
import { group as fleet } from './commands/fleet/index.ts';
import { group as gate } from './commands/gate/index.ts';
import { group as hosts } from './commands/hosts/index.ts';
import { group as jobs } from './commands/jobs/index.ts';
import { group as kit } from './commands/kit/index.ts';
import { group as models } from './commands/models/index.ts';
import { group as review } from './commands/review/index.ts';
import { group as setup } from './commands/setup/index.ts';
import { group as tasks } from './commands/tasks/index.ts';

const GROUPS = [edit, setup, jobs, review, fleet, gate, kit, tasks, models, hosts];

/** The command line. Every command is listed, but only those that `wanted` picks are loaded. */
export async function buildProgram(wanted: (name: string) => boolean = () => true): Promise<Command> {
  const program = new Command('agy-gate')
    .description("Hand a task to Google's Antigravity CLI; get back a commit that passed an independent gate.")
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText('after', '\nStart with `agy-gate demo`. `agy-gate COMMAND --help` has options and examples.');
  for (const { title, commands } of GROUPS) {
    program.commandsGroup(`${title}:`);
    for (const entry of commands) {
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
