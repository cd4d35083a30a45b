import { type Script, type ScriptedTurn, simulate } from '../support/agy.ts';
import { type CliOptions, cli, cliJson } from '../support/cli.ts';
import { createRepo, type Files } from '../support/repo.ts';
import { CART, report } from '../support/review.ts';
import { SANDBOX } from '../support/sandbox.ts';

export const GOOD_CART = CART.replace('<=', '<');

/** A turn in which the reviewer reports these findings. */
export const reports = (findings: unknown[] = [], fields: Record<string, unknown> = {}): ScriptedTurn => ({
  structured: report(findings, fields),
});

export const approves = (...files: string[]): ScriptedTurn => reports([], { files_reviewed: files });

/** A repository whose uncommitted work puts a bug in cart.js, and a scripted reviewer. */
export function scene(turns: ScriptedTurn[], files: Files = {}, script: Script = {}) {
  const repo = createRepo({ 'cart.js': GOOD_CART, ...files });
  repo.write({ 'cart.js': CART });
  const agy = simulate({ ...script, turns });
  const settings = (options: CliOptions = {}) => ({ cwd: repo.root, ...options, env: { ...agy.env, ...options.env } });
  const command = (name: string, args: string[]) => [name, '--sandbox', SANDBOX, ...args];
  return {
    repo,
    agy,
    settings,
    review: (args: string[] = [], options?: CliOptions) => cliJson(command('review', args), settings(options)),
    explore: (args: string[] = []) => cliJson(command('explore', args), settings()),
    print: (name: string, args: string[] = [], options?: CliOptions) => cli(command(name, args), settings(options)),
    /** The prompt that agy got last. */
    prompt: () => agy.calls().at(-1)?.prompt ?? '',
  };
}
