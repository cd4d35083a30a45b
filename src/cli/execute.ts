import Module from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { type Command, CommanderError } from 'commander';
import { hasCode } from '../../base/files.ts';
import { Exit, type Outcome, outcomeOf } from '../../base/outcome.ts';
import { reasonLines } from '../render/reasons.ts';
import { assemble } from './assemble.ts';
import type { CommandGroup } from './command.ts';

/** Runs the command that `args` name, and turns any error into an exit. */
export async function execute(groups: CommandGroup[], args: string[]): Promise<void> {
  tolerateClosedPipes();
  tuneForShortLife();
  const name = args[0] === 'help' ? args[1] : args[0];
  try {
    // A completion script describes every command. The lists that it asks for later need none of them.
    const describesAll = name === 'completion' && !args.includes('--list');
    const program = await assemble(groups, (candidate) => describesAll || candidate === name);
    program.hook('preAction', async (_program, command) => {
      if (changesJobs(command))
        (await import('../hosts/host-sandbox.ts')).requireRoomFor(command.name(), command.opts().repo);
    });
    await program.parseAsync(args.length > 0 ? args : ['--help'], { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    fail(error instanceof CommanderError ? misuse(error, name) : outcomeOf(error), args);
  }
}

function changesJobs(command: Command): boolean {
  const starts = command.options.some(({ long }) => long === '--background');
  return starts || ['fleet', 'apply', 'land', 'approve', 'cancel', 'extend', 'discard'].includes(command.name());
}

function misuse({ code, message }: CommanderError, name = ''): Outcome {
  const cause = code === 'commander.help' ? 'A subcommand is needed' : message.replace(/^error: /, '');
  const help = code === 'commander.unknownCommand' || name.startsWith('-') ? '--help' : `${name} --help`;
  const sentence = cause.replaceAll('\n', ' ').replace(/\.$/, '');
  return { exit: Exit.usage, reasons: [{ code: 'usage', message: `${sentence}. See \`agy-gate ${help}\`.` }] };
}

function fail(outcome: Outcome, args: string[]): void {
  const flags = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  if (flags.includes('--json')) process.stdout.write(`${JSON.stringify(outcome)}\n`);
  else process.stderr.write(`agy-gate: ${reasonLines(outcome.reasons).join('\n  ')}\n`);
  process.exitCode = outcome.exit;
}

/** Spares V8 from compiling each pattern twice and collecting garbage early. Flags would void Node 22's code cache. */
function tuneForShortLife(): void {
  if (!('enableCompileCache' in Module)) setFlagsFromString('--no-regexp-tier-up --semi-space-growth-factor=16');
}

/** A reader that has gone away, as `head` does, is no reason to abandon a job. */
function tolerateClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error) => {
      if (!hasCode(error, 'EPIPE', 'EIO')) process.exitCode = Exit.internal;
    });
  }
}
