import { stripVTControlCharacters } from 'node:util';
import type { Reason } from '../../../base/outcome.ts';
import { type CommandRun, succeeded } from '../../../base/process/shell.ts';
import type { ObservedRun } from '../../../gate/results/report.ts';
import { testsOf } from '../../../gate/verification.ts';
import type { Site } from '../site.ts';
import type { Case, Diagnosis } from './case.ts';
import { missingPackage, missingProgram } from './installed.ts';
import { missingFile, missingSibling, missingVariable } from './missing.ts';
import { absentServer, hiddenPath, noNetwork, ownCheckout, readOnlyPlace } from './out-of-reach.ts';
import { brokenRunner, brokenTypes } from './runner.ts';

const OF_ANY_COMMAND = [ownCheckout, missingSibling, missingFile, missingProgram, readOnlyPlace];
const OF_A_VERIFIER = [
  ...OF_ANY_COMMAND,
  missingPackage,
  missingVariable,
  absentServer,
  noNetwork,
  hiddenPath,
  brokenRunner,
  brokenTypes,
];

/** Why the verifiers failed on a tree, where that is a fault of the terms or the machine, which no edit could mend. */
export async function faultOfTerms(site: Site, tree: string, runs: ObservedRun[]): Promise<Reason | undefined> {
  for (const run of runs) {
    const tests = testsOf([run]);
    const failed = tests.filter(({ status }) => status === 'failed');
    const ranTests = tests.some(({ failure }) => failure !== 'load');
    // The user has said that some tests do not pass here.
    const isExcused =
      site.plan.policy.known_failures && run.onlyTestsFailed && tests.some(({ status }) => status === 'passed');
    if ((succeeded(run) && failed.length === 0) || isExcused) continue;
    // A passing test may print any error that it expects.
    const isExplained = failed.length > 0 && failed.every(({ failure, message }) => message && failure !== 'load');
    const text = [...failed.map(({ message }) => message ?? ''), isExplained ? '' : run.output].join('\n');
    const fault = await diagnose(OF_A_VERIFIER, site, { tree, command: run.command, text, ranTests });
    if (fault) return fault;
  }
  return undefined;
}

export function cureForSetup(site: Site, { command, output }: CommandRun): Promise<Reason | undefined> {
  const failed = { tree: site.plan.base.tree, command, text: output, ranTests: false };
  return diagnose([...OF_ANY_COMMAND, hiddenPath], site, failed);
}

async function diagnose(
  diagnoses: Diagnosis[],
  site: Site,
  failed: Omit<Case, keyof Site>,
): Promise<Reason | undefined> {
  const { plan, workspace, git, env } = site;
  const text = stripVTControlCharacters(failed.text);
  for (const diagnosis of diagnoses) {
    const fault = await diagnosis({
      plan,
      workspace,
      git,
      env,
      sandbox: (extra) => site.sandbox(extra),
      ...failed,
      text,
    });
    if (fault) return fault;
  }
  return undefined;
}
