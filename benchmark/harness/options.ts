import { accessSync, constants, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { InvalidArgumentError } from 'commander';
import { messageOf, usageError } from '../../base/outcome.ts';
import { wholeNumber } from '../../src/cli/options.ts';

/** `npm run` moves to the package's root, so a path starts from where the command was typed. */
export function typedPath(path: string): string {
  return resolve(process.env.INIT_CWD ?? '.', path);
}

export function upTo(limit: number): (value: string) => number {
  return (value) => {
    const number = wholeNumber(value);
    if (number < 1 || number > limit) throw new InvalidArgumentError(`Give a number from 1 to ${limit}.`);
    return number;
  };
}

export function requireExecutable(path: string): void {
  try {
    accessSync(path, constants.X_OK);
    if (!statSync(path).isFile()) throw new Error('it is not a file');
  } catch (error) {
    throw usageError('not_executable', `Cannot run ${path}: ${messageOf(error)}.`);
  }
}
