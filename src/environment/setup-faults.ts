import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '../../base/files.ts';
import { readObjects } from '../../base/git/objects.ts';
import { Exit, Failure, type Reason } from '../../base/outcome.ts';
import { type CommandRun, succeeded } from '../../base/process/shell.ts';
import { ecosystemOf, isLockFile } from '../../gate/dependencies/files.ts';
import { CREDENTIAL_NEEDED } from '../../gate/runner.ts';
import { failureLines } from '../render/text.ts';
import type { Workspace } from '../workspace/workspace.ts';

const REFUSED =
  /\bE40[13]\b|FETCH_40[13]|\b40[13]\b.{0,30}\b(unauthori[sz]ed|forbidden|client error)|(status( code)?:?|HTTP( error)?|got| -) 40[13]\b|ENEEDAUTH|invalid authentication|authorization error|User for \S+:|no token found|could not read Username|Permission denied \(publickey/i;

/** Whether a registry or a git host turned the command away. */
export function wasRefused(run: CommandRun): boolean {
  return !succeeded(run) && REFUSED.test(run.output);
}

function described({ command, exit, timed_out, output }: CommandRun): string {
  return `\`${command}\` ${timed_out ? 'did not end in time' : `exited with ${exit}`}.\n${failureLines(output, 20)}`.trim();
}

export function baseSetupFailure(run: CommandRun, cure: Reason | undefined): Failure {
  const reason = { code: 'setup_failed', message: `Setup failed: ${described(run)}` };
  return new Failure(Exit.prerequisite, reason, cure ? [cure] : []);
}

export function candidateSetupFault(run: CommandRun): Reason {
  if (!wasRefused(run)) return { code: 'setup_failed', message: `Setup fails with this change: ${described(run)}` };
  const cure =
    'which changed code never gets. Commit the new dependency yourself, then recheck the job onto that commit';
  return { code: CREDENTIAL_NEEDED, message: `Setup needs a credential for this change, ${cure}. ${described(run)}` };
}

/** A lock file in which the package manager has just had to change packages, rather than only their form. */
export async function staleLock(
  { root, checkout }: Workspace,
  tree: string,
  rewritten: string[],
): Promise<Reason | undefined> {
  for (const path of rewritten.filter(isLockFile)) {
    const { lockedIn } = await import('../../gate/dependencies/read.ts');
    const [committed] = await readObjects(checkout.git, [`${tree}:${path}`]);
    const installed = unlessMissing(() => readFileSync(join(root, path)));
    const [before, after] = await Promise.all([committed, installed].map((bytes) => lockedIn(path, bytes)));
    // `go mod download` adds checksums that no build needs.
    if (ecosystemOf(path) !== 'go' && before?.join() !== after?.join()) {
      const message = 'disagrees with its manifest, so setup had to change it. Update it with the package manager.';
      return { code: 'lock_disagrees', path, message };
    }
  }
  return undefined;
}
