import { execa } from 'execa';
import { quote } from 'shell-quote';
import { BIN, type CliOptions } from '../support/cli.ts';

/** Runs a program on a terminal, and types each reply once its cue has been printed. */
export function onTerminal(argv: string[], options: CliOptions, replies: Record<string, string> = {}) {
  const terminal = execa('script', ['--quiet', '--return', '--command', quote(argv), '/dev/null'], {
    cwd: options.cwd,
    env: { ...options.env, SHELL: '/bin/sh' },
    reject: false,
  });
  const waiting = Object.entries(replies);
  let seen = '';
  terminal.stdout.on('data', (chunk) => {
    seen += chunk;
    if (waiting[0] && seen.includes(waiting[0][0])) terminal.stdin.write(`${waiting.shift()?.[1]}\n`);
  });
  return terminal;
}

export const atTerminal = (args: string[], options: CliOptions, replies?: Record<string, string>) =>
  onTerminal([process.execPath, BIN, ...args], options, replies);
