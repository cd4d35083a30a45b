import type { Command } from 'commander';
import type { Outcome } from '../../base/outcome.ts';

/** Adds a command's arguments, options and action. `--json` is already there. */
export type Define = (command: Command) => void;

export interface CommandEntry {
  name: string;
  summary: string;
  /** Whole command lines, shown by `--help`. */
  examples: string[];
  hidden?: boolean;
  /** Called only when the command is used, so that no command pays for loading another. */
  load(): Promise<Define>;
}

export interface CommandGroup {
  title: string;
  commands: CommandEntry[];
}

/** Ends a command: the result as one JSON object with `--json`, or else as `render` words it. */
export function finish<T extends Outcome>(command: Command, result: T, render: (result: T) => string): void {
  const text = command.optsWithGlobals().json ? JSON.stringify(result) : render(result);
  if (text !== '') process.stdout.write(`${text}\n`);
  process.exitCode = result.exit;
}
