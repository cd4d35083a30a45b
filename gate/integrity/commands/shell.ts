import { posix } from 'node:path';
import { commandsOn } from '../../../base/shell/words.ts';
import { Variables } from './variables.ts';

/** One simple command of a shell script. */
export interface Command {
  /** The program and its arguments, without the likes of `env`, `npx` and `uv run` in front. */
  words: string[];
  /** Where it runs, relative to the repository root. */
  folder: string;
  /** Another command reads what it prints. */
  piped: boolean;
}

const LONGEST_LINE = 20_000;
const PREFIX =
  /^(?:[A-Za-z_]\w*=|(?:env|exec|time|command|nice|timeout|sudo|xvfb-run|cross-env|dotenv|c8|nyc|if|then|else|do|while|[!{]|\d+[smh]?)$|-)/;
const LAUNCHER = /^(?:(?:uv|poetry|pipenv|pdm|hatch) run|(?:npm|pnpm|yarn|bundle) exec)$/;
const OWN_FOLDER = /"?\$\(dirname "?\$\{?(?:0|BASH_SOURCE(?:\[0\])?)\}?"?\)"?/g;

/** The commands in `script`, which starts in `folder` and whose own file lies in `home`. An absolute `cd` goes to the root. */
export function commandsOf(script: string, folder: string, home = folder): Command[] {
  const commands: Command[] = [];
  const variables = new Variables();
  let current = folder;
  for (const line of script.replaceAll('\\\n', ' ').split('\n')) {
    const text = line.slice(0, LONGEST_LINE).replace(OWN_FOLDER, posix.relative(current, home) || '.');
    for (const { words: given, piped } of commandsOn(variables.beginLine(text))) {
      const words = withoutPrefix(given);
      variables.learn(words.length > 0 ? words : given);
      if (words[0] === 'cd') current = words[1]?.startsWith('/') ? '.' : resolve(current, words[1] ?? '.');
      else if (words.length > 0)
        for (const each of withLaunched(words).flatMap((command) => variables.expand(command)))
          commands.push({ words: each, folder: current, piped });
    }
  }
  return commands;
}

/** A path as the repository knows it. An unknown variable in front of it is taken to be the folder itself. */
export function resolve(folder: string, path: string): string {
  return posix.join(folder, path.replace(/^\$\w*\//, '')).replace(/(.)\/$/, '$1');
}

/** A command, and the one that it starts for each file if it is `xargs` or `find -exec`. */
function withLaunched(words: string[]): string[][] {
  if (words[0] === 'find' && words.includes('-exec')) return [words, words.slice(words.indexOf('-exec') + 1)];
  const rest = words[0] === 'xargs' ? words.slice(1).filter((word) => word !== '{}') : [];
  return rest.length > 0 ? [words, [...withoutPrefix(rest), '{}']] : [words];
}

function withoutPrefix(words: string[]): string[] {
  let start = 0;
  for (;;) {
    if (LAUNCHER.test(`${words[start]} ${words[start + 1]}`)) start += 2;
    else if (PREFIX.test(words[start] ?? '') || /^(?:npx|bunx|uvx)$/.test(words[start] ?? '')) start++;
    else return words.slice(start);
  }
}
