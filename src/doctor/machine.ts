import { existsSync, mkdirSync, mkdtempSync, statSync } from 'node:fs';
import { join } from 'node:path';
import coerce from 'semver/functions/coerce.js';
import { quote } from 'shell-quote';
import { inTemporaryFolder, isWithin, removeTree } from '../../base/files.ts';
import { Git } from '../../base/git/git.ts';
import { openRepository } from '../../base/git/repository.ts';
import { Exit, messageOf, outcomeOf } from '../../base/outcome.ts';
import { runShell } from '../../base/process/shell.ts';
import { requireSandbox, SANDBOX_NAME } from '../../base/sandbox/probe.ts';
import { findAgy, listModels, NEWEST_KNOWN_VERSION } from '../agy/index.ts';
import type { Config } from '../config/schema.ts';
import { plural } from '../render/text.ts';
import { realStateHome, stateFolder, stateHome } from '../state/folders.ts';
import { Lock } from '../state/lock.ts';
import { writeStored } from '../state/stored.ts';
import { createScratchRepository } from '../workspace/scratch-repository.ts';
import { captureWorkingTree } from '../workspace/working-tree.ts';
import { type Finding, fail, ok, warn } from './check.ts';

const OLDEST_GIT = '2.39.0';

export async function checkGit(): Promise<Finding> {
  const version = coerce(await new Git('/').text(['--version']));
  if (version?.compare(OLDEST_GIT) === -1) {
    return fail('git_too_old', `git ${version} is too old. Install ${OLDEST_GIT} or later.`);
  }
  await inTemporaryFolder(async (root) => {
    await createScratchRepository(root, { 'a.txt': 'a\n' });
    await captureWorkingTree(await openRepository(root));
  });
  return ok(`${version}; it commits and takes snapshots`);
}

export async function checkAgy(signal?: AbortSignal, config?: Config): Promise<Finding> {
  const agy = await findAgy();
  const found = `${agy.version} at ${agy.bin}`;
  const isNewer = coerce(agy.version)?.compare(NEWEST_KNOWN_VERSION) === 1;
  const caveat = isNewer ? `. Releases after ${NEWEST_KNOWN_VERSION} are assumed to behave like it` : '';
  try {
    return ok(`${found}; signed in, with ${plural((await listModels(agy, signal, config)).length, 'model')}${caveat}`);
  } catch (error) {
    const { exit } = outcomeOf(error);
    if (exit === Exit.signedOut || exit === Exit.prerequisite) throw error;
    return warn('sign_in_unknown', `${found}, but its sign-in could not be confirmed. ${messageOf(error)}`);
  }
}

export async function checkSandbox(isOn: boolean): Promise<Finding> {
  if (!isOn) {
    return warn('sandbox_off', 'Switched off, so tests run with all your rights. Fix: agy-gate config set sandbox on');
  }
  await requireSandbox();
  return inTemporaryFolder(async (folder) => {
    const [inside, outside] = [join(folder, 'inside'), join(folder, 'outside')];
    for (const path of [inside, outside]) mkdirSync(path);
    const sandbox = { writable: [inside], readable: [outside], network: false };
    await runShell('echo > written; echo > ../outside/written', { cwd: inside, timeoutMs: 30_000, sandbox });
    const wrote = (path: string): boolean => existsSync(join(path, 'written'));
    if (wrote(inside) && !wrote(outside))
      return ok(`${SANDBOX_NAME}; a write inside worked and one outside was blocked`);
    const fault = wrote(outside) ? 'let a write outside through' : 'blocked a write inside';
    return fail('sandbox_broken', `${SANDBOX_NAME} ${fault}. Reinstall it, or report this: agy-gate doctor --report`);
  });
}

export async function checkState(root: string | undefined): Promise<Finding> {
  const home = stateHome();
  if (root !== undefined && isWithin(root, realStateHome())) {
    return fail('state_in_repository', `${home} is inside the repository. Set AGY_GATE_HOME to a folder outside.`);
  }
  try {
    writeAndLock(mkdtempSync(join(stateFolder('cache'), 'doctor-')));
  } catch (error) {
    return fail('state_unwritable', `${messageOf(error)}. Set AGY_GATE_HOME to a local folder that you can write to.`);
  }
  if ((statSync(home).mode & 0o022) === 0) return ok(`${home}; records and locks work`);
  return warn('state_shared', `Others may write to ${home}. Fix: ${quote(['chmod', '700', home])}`);
}

function writeAndLock(folder: string): void {
  try {
    writeStored(join(folder, 'record.json'), {});
    Lock.take(join(folder, 'lock'))?.release();
  } finally {
    removeTree(folder);
  }
}
