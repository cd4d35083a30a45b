import { Command, CommanderError } from 'commander';
import { Exit, outcomeOf } from '../base/outcome.ts';
import { reasonLines } from '../src/render/reasons.ts';
import { defineCompare } from './compare/command.ts';
import { defineSpeed } from './speed/command.ts';

// docs/internals/benchmarks.md has the commands and the method.

async function main(args: string[]): Promise<void> {
  const program = new Command('npm run bench --').enablePositionalOptions().exitOverride();
  defineCompare(program.command('compare'));
  defineSpeed(program);
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    const isMisuse = error instanceof CommanderError;
    const outcome = isMisuse
      ? { exit: Exit.usage, reasons: [{ code: 'usage', message: error.message }] }
      : outcomeOf(error);
    if (args.includes('--json')) console.log(JSON.stringify(outcome));
    else if (!isMisuse) console.error(reasonLines(outcome.reasons).join('\n  '));
    process.exitCode = outcome.exit;
  }
}

void main(process.argv.slice(2));
