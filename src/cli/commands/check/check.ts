import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { requireRoot } from '../../../../base/git/repository.ts';
import { usageError } from '../../../../base/outcome.ts';
import { check } from '../../../../gate/check.ts';
import type { Judgement } from '../../../../gate/judgement.ts';
import { milliseconds } from '../../../duration.ts';
import { oneLine } from '../../../render/text.ts';
import { type Define, finish } from '../../command.ts';
import { interruptSignal } from '../../interrupt.ts';
import { addPolicyOptions, repoOption, sandboxOption } from '../../options.ts';

interface Flags {
  envelope: string;
  base: string;
  repo?: string;
  verify?: string[];
  verifyTimeout?: string;
  sandbox?: 'on' | 'off';
  receipt?: string;
}

export const define: Define = (command) => {
  command
    .requiredOption('--envelope <file>', "the worker's account of its work, as JSON")
    .requiredOption('--base <commit>', 'the full id of the commit that the work started from')
    .addOption(repoOption());
  addPolicyOptions(command)
    .option('--expect-edits', 'reject work that changes nothing')
    .addOption(sandboxOption('confine the verifiers (default: off)'))
    .option('--receipt <file>', 'write a receipt to this new file')
    .action(async (flags: Flags) => {
      const keepReceipt = flags.receipt === undefined ? undefined : await receiptWriter(flags.receipt);
      const judgement = await check({
        ...flags,
        repo: flags.repo ?? requireRoot(),
        verify: flags.verify ?? [],
        sandbox: flags.sandbox === 'on',
        verifyTimeoutMs: flags.verifyTimeout === undefined ? undefined : milliseconds(flags.verifyTimeout),
        signal: interruptSignal(),
        onVerifier: (verifier) => process.stderr.write(`verifying: ${oneLine(verifier)}\n`),
      });
      await keepReceipt?.(judgement);
      const { renderJudgement } = await import('../../../render/judgement.ts');
      finish(command, { ...judgement, receipt: flags.receipt }, renderJudgement);
    });
};

/** Refuses a path that will not do before the verifiers spend any time. */
async function receiptWriter(path: string): Promise<(judgement: Judgement) => Promise<void>> {
  if (!existsSync(dirname(path))) throw usageError('no_such_folder', `The folder for ${path} does not exist.`);
  const { saveReceipt, requireUnused } = await import('../../../receipt/save.ts');
  requireUnused(path);
  return (judgement) => saveReceipt(path, judgement);
}
