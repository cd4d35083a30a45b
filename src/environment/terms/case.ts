import type { Git } from '../../../base/git/git.ts';
import type { Reason } from '../../../base/outcome.ts';
import { withheldVariables } from '../../../base/sandbox/environment.ts';
import { pathInside } from '../../../base/sandbox/plain-path.ts';
import type { Site } from '../site.ts';

/** A command that failed. */
export interface Case extends Site {
  tree: string;
  command: string;
  /** The messages of its failed tests or, without any, its output. */
  text: string;
  /** Whether it got as far as running a test. */
  ranTests: boolean;
}

/** Names a cause that no edit could mend, with its cure. The output only suggests one, and the machine must bear it out. */
export type Diagnosis = (failed: Case) => Reason | undefined | Promise<Reason | undefined>;

/** Setup follows the tree, so an edit can mend what it installs. The worker is let try where the task asks for that. */
export function isTheTask({ plan }: Case, names: string[]): boolean {
  const spelt = (text: string): string => text.toLowerCase().replaceAll('_', '-');
  const words = new Set(spelt(plan.task).match(/\w+(-\w+)*/g));
  return names.some((name) => words.has(spelt(name).replace(/.*\//, '')));
}

export function orNameIt(name: string): string {
  return `If you want the worker to fix this, mention "${name}" in the task.`;
}

export function rootSeenBy({ workspace, plan }: Case): string {
  return plan.worker.sandbox ? pathInside(workspace.root) : workspace.root;
}

/** The files of a tree that match a `git grep`. */
export async function filesMatching(git: Git, tree: string, patterns: string[]): Promise<string[]> {
  const found = await git.fields(['grep', '-I', '-l', '-z', ...patterns, tree], { answers: [1] });
  return found.map((each) => each.slice(tree.length + 1));
}

/** A shell or `npm run` sets these, and no test is waiting for them. */
const INCIDENTAL = /^(OLDPWD|INIT_CWD|(BASH_)?ENV|npm_\w+)$/;

/** The user's variables that commands do not get, apart from those that they have said tests can do without. */
export function withheldFrom(site: Site): string[] {
  const policy = site.sandbox();
  const isListed = (name: string): boolean =>
    (site.plan.withhold_env ?? []).some((entry) =>
      entry.endsWith('*') ? name.startsWith(entry.slice(0, -1)) : name === entry,
    );
  return (policy ? withheldVariables(site.env, policy) : []).filter(
    (name) => site.env[name] && !INCIDENTAL.test(name) && !isListed(name),
  );
}

export function namedIn(text: string, names: string[]): string | undefined {
  const words = new Set(text.match(/\w+/g));
  return names.find((name) => words.has(name));
}

export function withheldCure(name: string): string {
  return `${name}, which the sandbox withholds. Add it to pass_env in your own configuration, or to withhold_env to go without it.`;
}
