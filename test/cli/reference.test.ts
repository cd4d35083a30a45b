import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { buildProgram } from '../../src/cli/program.ts';
import { cli, cliJson } from '../support/cli.ts';

function helpOf(command: Command) {
  let text = '';
  command.configureOutput({
    writeOut: (piece) => (text += piece),
    getOutHelpWidth: () => 110,
    getOutHasColors: () => false,
  });
  command.outputHelp();
  return `\`\`\`text\n${text.trim()}\n\`\`\``;
}

test('the command reference is the real help, and every command has an example', async () => {
  const program = await buildProgram();
  const shown = (parent: Command) =>
    parent
      .createHelp()
      .visibleCommands(parent)
      .filter((each) => each.name() !== 'help');
  const sections = shown(program).map((command) => {
    expect(helpOf(command)).toMatch(/Examples:\n {2}\S/);
    return [`## ${command.name()}`, ...[command, ...shown(command)].map(helpOf)].join('\n\n');
  });
  const page = ['# Commands', 'Generated from `--help`.', helpOf(program), ...sections].join('\n\n');
  await expect(`${page}\n`).toMatchFileSnapshot('../../docs/reference/commands.md');
});

test.each([['rnu'], ['run', '--nope'], ['check'], ['receipt'], ['status', 'nothing']])(
  '%s %s is a usage error',
  async (...args) => {
    expect((await cliJson(args)).exit).toBe(64);
    expect(await cli(args)).toMatchObject({ exitCode: 64, stdout: '' });
  },
);
