import { findRoot } from '../../base/git/repository.ts';
import { Exit, type Outcome } from '../../base/outcome.ts';
import { loadConfig } from '../config/load.ts';
import { type Config, isOn, toList } from '../config/schema.ts';
import type { Watcher } from '../job/supervise.ts';
import { type Check, type Finding, failureOf, warn } from './check.ts';
import { checkLive } from './live.ts';
import { checkAgy, checkGit, checkSandbox, checkState } from './machine.ts';
import { checkConfiguration, checkRepository, NO_REPOSITORY } from './project.ts';

export interface DoctorOptions extends Watcher {
  repo?: string;
  sandbox?: 'on' | 'off';
  /** Also makes one small agy call, which spends quota. */
  live?: boolean;
  /** Does not run setup and the verifiers. */
  quick?: boolean;
}

export interface Diagnosis extends Outcome {
  checks: Check[];
}

/** Tries each thing that a job needs. One fault never hides another. */
export async function doctor({ repo, sandbox, live, quick, ...watcher }: DoctorOptions = {}): Promise<Diagnosis> {
  const { signal } = watcher;
  const root = findRoot(repo ?? '.');
  const config: Config = { ...(await usableConfig(root)), ...(sandbox && { sandbox }) };
  const folder = repo ?? root;
  const attempts: Record<string, Promise<Finding>> = {
    git: checkGit(),
    agy: checkAgy(signal, config),
    sandbox: checkSandbox(isOn(config.sandbox)),
    repository: folder === undefined ? Promise.resolve(NO_REPOSITORY) : checkRepository(folder),
    configuration: checkConfiguration(root),
    state: checkState(root),
  };
  const checks: Check[] = await Promise.all(
    Object.entries(attempts).map(async ([name, attempt]) => ({ name, ...(await attempt.catch(failureOf)) })),
  );
  const hasCommands = [config.setup, config.verify, config.services].some((list) => toList<unknown>(list).length > 0);
  if (root !== undefined && hasCommands && !quick && !checks.some((check) => hasFailed(check) && check.name !== 'agy'))
    checks.push(...(await (await import('./commands.ts')).checkCommands(root, config, watcher)));
  if (live) checks.push(...(await liveChecks(checks, config, signal)));
  signal?.throwIfAborted();
  const reasons = checks.filter(hasFailed).map(({ code = '', message }) => ({ code, message }));
  return { exit: reasons.length > 0 ? Exit.prerequisite : Exit.passed, reasons, checks };
}

/** What can be read of the configuration. Its own check reports the rest. */
export function usableConfig(root: string | undefined): Promise<Config> {
  return loadConfig(root)
    .catch(() => loadConfig())
    .catch(() => ({}));
}

function hasFailed({ status }: Check): boolean {
  return status === 'fail';
}

async function liveChecks(earlier: Check[], config: Config, signal?: AbortSignal): Promise<Check[]> {
  if (earlier.some((check) => hasFailed(check) && check.name !== 'repository')) {
    return [{ name: 'live', ...warn('live_skipped', 'Not tried, to spare your quota. Fix the above first.') }];
  }
  return checkLive(config, signal).catch((error: unknown) => [{ name: 'live', ...failureOf(error) }]);
}
