#!/usr/bin/env node
// A scripted stand-in for Google's Antigravity CLI. See docs/internals/simulator.md.
import { FAILURES } from './failures.ts';
import { type Flags, parseFlags } from './flags.ts';
import { print, quit } from './output.ts';
import { promptsOf } from './prompts.ts';
import { listModels, reportUsage } from './queries.ts';
import { loadScript, type Script, versionOf } from './script.ts';
import { Session } from './session.ts';
import { signInteractively } from './sign-in.ts';
import { playTurn } from './turn.ts';

async function main(): Promise<void> {
  const script = loadScript();
  const flags = parseFlags(script);
  if (flags.version) return print('stdout', `${versionOf(script)}\n`);
  if (flags.help) return print('stderr', 'A scripted stand-in for agy. Set AGY_SIMULATOR to a script, or its path.\n');
  if (process.argv.length === 2 && process.stdin.isTTY) return signInteractively();
  if (flags.command === 'models') return listModels(script);
  if (flags.print === '/usage' && !flags['disable-slash-commands']) return reportUsage(flags, script);
  return converse(flags, script);
}

async function converse(flags: Flags, script: Script): Promise<void> {
  const session = new Session(flags, script);
  if (session.schema && session.schema.type !== 'object') {
    quit(1, 'Error: invalid --json-schema: the root must have "type":"object"');
  }
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => FAILURES.interrupted(session));
  for await (const prompt of promptsOf(flags)) {
    if (prompt.startsWith('/') && !flags['disable-slash-commands']) quit(2, 'Error: unknown slash command');
    await playTurn(session, prompt);
  }
  session.announce();
}

main().catch((error: Error) => quit(1, `Error: agy simulator: ${error.message}`));
