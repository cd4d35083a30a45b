import which from 'which';

/** The first word of a command, past any `cd` and variable settings. One with a slash may be made by setup. */
const PROGRAM = /^(?:cd .+? && )?(?:\w+=\S* +)*([a-z][\w.-]*)(?: |$)/i;
const SHELL_WORDS = new Set('cd source export set if for while case exec command eval exit type unset'.split(' '));

/** The programs that these commands start with and that are not on PATH. */
export function missingPrograms(commands: string[]): string[] {
  const programs = new Set(commands.flatMap((command) => PROGRAM.exec(command)?.[1] ?? []));
  return [...programs].filter((name) => !SHELL_WORDS.has(name) && !which.sync(name, { nothrow: true }));
}
