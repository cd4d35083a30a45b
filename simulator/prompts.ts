import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import type { Flags } from './flags.ts';
import { print, quit } from './output.ts';

interface Frame {
  event?: string;
  message?: { content?: string | { type: string; text: string }[] };
}

/** The prompts of this run: from a flag, from plain stdin, or one for each framed line. */
export async function* promptsOf(flags: Flags): AsyncGenerator<string> {
  const given = flags.print || flags.prompt;
  if (given || flags['input-format'] !== 'stream-json') {
    const prompt = given || (await text(process.stdin));
    if (prompt) yield prompt;
    else print('stdout', 'CLI error: bubbletea: error opening TTY\n');
    return;
  }
  if (flags['output-format'] !== 'stream-json') quit(2, 'Error: stream-json input needs stream-json output');
  for await (const line of createInterface({ input: process.stdin })) {
    const prompt = line.trim() && promptIn(line);
    if (prompt) yield prompt;
  }
}

function promptIn(line: string): string | undefined {
  const { event, message: { content = '' } = {} } = JSON.parse(line) as Frame;
  if (!event) quit(1, 'Error: an input line has no "event"');
  if (event === 'control_request') quit(2, 'Error: control requests are not supported');
  if (event !== 'user') {
    print('stderr', `warning: ignoring unknown event "${event}"\n`);
    return undefined;
  }
  if (typeof content === 'string') return content;
  if (content.some(({ type }) => type !== 'text')) quit(1, 'Error: only text blocks are supported');
  return content.map((block) => block.text).join('');
}
