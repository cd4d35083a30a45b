import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shell-quote';
import { replaceFile } from '../../../base/files.ts';
import { Git } from '../../../base/git/git.ts';
import { openRepository, requireRoot } from '../../../base/git/repository.ts';
import { Exit, type Outcome, PASSED, usageError } from '../../../base/outcome.ts';
import { SELF } from '../../../base/package.ts';
import { findAgy } from '../../agy/index.ts';
import { stateHome } from '../../state/folders.ts';
import { addToHook, callsGraphify, callsUs, hookLine, LAUNCHER, removeFromHook } from './hook-file.ts';
import { type GraphRequest, planGraphUpdate } from './plan.ts';
import { graphFile } from './records.ts';

export const HOOKS = ['post-commit', 'post-merge', 'post-checkout', 'post-rewrite'];

export interface HookChange extends Outcome {
  hooks: string[];
  folder: string;
}

interface Places {
  folder: string;
  launcher: string;
  linked: boolean;
  /** The folder is named in the user's or the machine's configuration, so other repositories use it too. */
  shared: boolean;
}

async function placesOf(root: string): Promise<Places> {
  const { gitDir, commonDir } = await openRepository(root);
  // Our pinned settings switch hooks off, and so would hide where they are.
  const git = new Git(root, { GIT_CONFIG_COUNT: '0' });
  const [folder, setting] = await Promise.all([
    git.text(['rev-parse', '--path-format=absolute', '--git-path', 'hooks']),
    git.text(['config', '--show-scope', 'core.hooksPath'], { answers: [1] }),
  ]);
  return {
    folder,
    launcher: join(gitDir, LAUNCHER),
    linked: gitDir !== commonDir,
    shared: /^(global|system)\t[/~]/.test(setting),
  };
}

/** Has git start an update, with the request's settings, whenever HEAD moves. It can be run again to change them. */
export async function installGraphHooks(request: GraphRequest = {}): Promise<HookChange> {
  const { root, graphify } = await planGraphUpdate(request);
  const { folder, launcher } = await mainPlacesOf(root);
  if (folder === '/dev/null') throw usageError('hooks_off', 'core.hooksPath switches hooks off. Unset it first.');
  const environment = { AGY_BIN: (await findAgy()).bin, GRAPHIFY_BIN: graphify, AGY_GATE_HOME: stateHome() };
  const hooks = HOOKS.filter((hook) => addToHook(join(folder, hook)));
  replaceFile(launcher, launcherScript(request, environment));
  const reasons = HOOKS.filter((hook) => !hooks.includes(hook)).map((hook) => ({
    code: 'hook_is_link',
    path: join(folder, hook),
    message: `is a link, so it was left alone. Have it run: ${hookLine(hook)}`,
  }));
  return { exit: reasons.length > 0 ? Exit.inconclusive : Exit.passed, reasons, hooks, folder };
}

/** The graph stays. In a shared folder so do the hooks, which do nothing without the launcher. */
export async function uninstallGraphHooks(repo?: string): Promise<HookChange> {
  const root = requireRoot(repo);
  const { folder, launcher, shared } = await mainPlacesOf(root);
  for (const file of [launcher, graphFile(root, 'pending')]) rmSync(file, { force: true });
  return { ...PASSED, hooks: shared ? [] : HOOKS.filter((hook) => removeFromHook(join(folder, hook))), folder };
}

/** The hooks that will start an update here, and those in which graphify starts its own. */
export async function activeHooks(root: string): Promise<{ ours: string[]; theirs: string[] }> {
  const { folder, launcher } = await placesOf(root);
  return {
    ours: existsSync(launcher) ? HOOKS.filter((hook) => callsUs(join(folder, hook))) : [],
    theirs: HOOKS.filter((hook) => callsGraphify(join(folder, hook))),
  };
}

async function mainPlacesOf(root: string): Promise<Places> {
  const places = await placesOf(root);
  if (places.linked) throw usageError('linked_worktree', 'Hooks skip linked worktrees. Run this in the main checkout.');
  return places;
}

/** It holds the paths found now, since an editor may run git with another PATH. */
function launcherScript({ repo, ...settings }: GraphRequest, environment: Record<string, string>): string {
  const flags = Object.entries(settings).flatMap(([name, value]) => {
    if (value === undefined) return [];
    return [`--${name.replaceAll('_', '-')}`, typeof value === 'boolean' ? (value ? 'on' : 'off') : value];
  });
  return `# Written by \`agy-gate graphify setup\`, format 1. The hooks run it in the background.
[ "$GRAPHIFY_SKIP_HOOK" != 1 ] || exit 0
case $1 in
  post-checkout) [ "$4" = 1 ] && [ "$2" != "$3" ] || exit 0 ;; # Only a switch to another commit.
  post-commit) [ ! -d "\${0%/*}/rebase-merge" ] || exit 0 ;; # post-rewrite follows.
  post-rewrite) [ "$2" != amend ] || exit 0 ;; # post-commit came first.
esac
${Object.entries(environment)
  .map(([name, value]) => `export ${name}=${quote([value])}`)
  .join('\n')}
exec nice ${quote([...SELF, 'graphify', 'update', '--from-hook', ...flags])}
`;
}
