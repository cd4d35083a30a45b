import { type Command, InvalidArgumentError, Option } from 'commander';
import { addServiceOptions } from './service-options.ts';

/** An option that may be given many times. Unlike a variadic one, it never swallows the argument after it. */
export function repeatable(flags: string, description: string): Option {
  return new Option(flags, `${description} (repeatable)`).argParser((value, earlier: string[] | undefined) => [
    ...(earlier ?? []),
    value,
  ]);
}

export function wholeNumber(value: string): number {
  if (!/^\d{1,9}$/.test(value)) throw new InvalidArgumentError('Give a whole number.');
  return Number(value);
}

export function repoOption(): Option {
  return new Option('--repo <dir>', 'the repository (default: the current one)');
}

export function sandboxOption(description: string): Option {
  return new Option('--sandbox <on|off>', description).choices(['on', 'off']);
}

/** The terms that the gate judges by. */
export function addPolicyOptions(command: Command): Command {
  return command
    .addOption(repeatable('--verify <command>', 'a command that must pass, run in the repository root'))
    .addOption(repeatable('--only <glob>', 'paths that may change'))
    .addOption(repeatable('--allow <glob>', 'paths that need no declaring and stay out of the result'))
    .addOption(repeatable('--protect <glob>', 'more paths whose change is held for a person'))
    .addOption(repeatable('--unprotect <glob>', 'tests or test settings that may be weakened'))
    .addOption(
      repeatable('--results <glob>', 'JUnit XML that the verifiers write, for a runner that is not read by itself'),
    )
    .option('--verify-timeout <time>', 'limit for each verifier (default: 30m)');
}

/** The terms of a job's gate, which can run other trees than the candidate. */
export function addGateOptions(command: Command): Command {
  return addServiceOptions(addPolicyOptions(command))
    .addOption(repeatable('--setup <command>', 'a command that installs dependencies'))
    .addOption(repeatable('--copy <path>', 'a git-ignored file to bring along, such as .env'))
    .addOption(repeatable('--allow-dependency <glob>', 'a new dependency that needs no approval'))
    .option('--known-failures', 'excuse tests that fail in the same way on the base')
    .addOption(repeatable('--prove <seen|fix|tested>', 'stronger proof to require'))
    .option('--probe-time <time>', "limit for probes; 0 is off (default: half the suite's time, or 10s)")
    .option('--holdout <dir>', 'tests that the worker never sees, laid over its work')
    .option('--network', 'give the verifiers the network');
}

export function attemptOption(): Option {
  return new Option('--attempt <n>', 'an earlier attempt (default: the latest)').argParser(wholeNumber);
}
