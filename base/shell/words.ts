// Reads shell text without the syntax tree, which takes longer to load than `check` takes to run.

import { parse } from 'shell-quote';

export interface SimpleCommand {
  /** The program and its arguments, unquoted, with variables left as they are and without redirections. */
  words: string[];
  /** Another command reads what it prints. */
  piped: boolean;
}

/** The commands on one line, whatever joins or nests them. */
export function commandsOn(line: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [{ words: [], piped: false }];
  let redirected = false;
  for (const entry of entriesOf(line)) {
    const command = commands.at(-1) as SimpleCommand;
    const word = typeof entry === 'string' ? entry : 'pattern' in entry && entry.pattern;
    if (word !== false) {
      if (!redirected) command.words.push(word);
      redirected = false;
    } else if (typeof entry === 'object' && 'op' in entry) {
      redirected = entry.op.startsWith('>');
      command.piped ||= entry.op === '|';
      if (!/^[<>]/.test(entry.op))
        commands.push({ words: [], piped: entry.op === '(' && command.words.at(-1) === '$' });
    }
  }
  return commands;
}

function entriesOf(line: string): ReturnType<typeof parse> {
  try {
    return parse(line, (name) => `$${name}`);
  } catch {
    // shell-quote refuses some expansions that shells accept.
    return line.split(/\s+/).filter(Boolean);
  }
}

/** Every piece of a script that might be a program or a path, even inside quotes or an assignment. */
export function possibleWords(script: string): string[] {
  return script.split(/[\s'"=;:|&<>()]+/);
}

export function isShell(program: string): boolean {
  return /^(?:ba|z|da)?sh$/.test(program);
}

/** One word for a shell, whatever the text holds. */
export function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}
