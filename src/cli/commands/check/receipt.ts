import { appendFileSync, existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { PASSED, usageError } from '../../../../base/outcome.ts';
import { type Receipt, readReceipt } from '../../../../gate/receipt.ts';
import { readEditState } from '../../../edit/state.ts';
import { type ReceiptCheck, verifyReceipt } from '../../../edit/verify-receipt.ts';
import { readRecord, resolveJob } from '../../../job/store.ts';
import { receiptAsMarkdown, receiptAsStatement, receiptAsText } from '../../../receipt/render.ts';
import { reportRows } from '../../../render/judgement.ts';
import { labelled } from '../../../render/layout.ts';
import { type Define, finish } from '../../command.ts';
import { interruptSignal } from '../../interrupt.ts';
import { requestFrom } from '../../jobs.ts';
import { addGateOptions, repoOption, sandboxOption } from '../../options.ts';

const FORMATS = {
  text: receiptAsText,
  markdown: receiptAsMarkdown,
  github: receiptAsMarkdown,
  'in-toto': (receipt: Receipt) => JSON.stringify(receiptAsStatement(receipt), null, 2),
};

export const define: Define = (command) => {
  defineShow(command.command('show').description('Print a receipt'));
  defineVerify(command.command('verify').description('Check that a commit is the tree that a receipt passed'));
};

function defineShow(command: Command): void {
  command
    .argument('<file>', 'a receipt, or a job for its latest one')
    .addOption(
      new Option('--format <format>', 'github also adds it to the step summary')
        .choices(Object.keys(FORMATS))
        .default('text'),
    )
    .action(async (file: string, { format }: { format: keyof typeof FORMATS }) => {
      const receipt = await readReceipt(receiptPath(file));
      const text = FORMATS[format](receipt);
      const summary = process.env.GITHUB_STEP_SUMMARY;
      if (format === 'github' && summary) appendFileSync(summary, `${text}\n`);
      finish(command, { ...PASSED, receipt }, () => text);
    });
}

function defineVerify(command: Command): void {
  command
    .argument('<file>', 'a receipt, or a job for its latest one')
    .addOption(repoOption())
    .option('--commit <ref>', "the commit (default: HEAD, or the job's branch while HEAD is still at the base)")
    .option(
      '--rerun',
      'gate it afresh with the options below and your configuration, never with commands from the receipt',
    )
    .option(
      '--base <ref>',
      "the commit that the change starts from, and whose configuration is used (default: the receipt's)",
    );
  addGateOptions(command)
    .option('--timeout <time>', 'deadline for the rerun (default: 30m)')
    .addOption(sandboxOption('confine setup and verifiers (default: on)'))
    .action(async (file: string, flags: { repo?: string; commit?: string; base?: string; rerun?: boolean }) => {
      const terms = requestFrom(flags, 'repo', 'commit', 'base', 'rerun');
      if (!flags.rerun && Object.keys(terms).length > 0) throw usageError('usage', 'Those options need --rerun.');
      const request = { ...flags, file: receiptPath(file), rerun: flags.rerun ? terms : undefined };
      finish(command, await verifyReceipt(request, { signal: interruptSignal() }), render);
    });
}

function receiptPath(name: string): string {
  if (existsSync(name) || /[./]/.test(name)) return name;
  const { job, kind } = readRecord(resolveJob(name));
  const receipt =
    kind === 'edit' ? readEditState(job).attempts.findLast((attempt) => attempt.receipt)?.receipt : undefined;
  if (receipt === undefined) throw usageError('no_receipt', `${name} has no receipt. Only a judged edit has one.`);
  return receipt;
}

function render(result: ReceiptCheck): string {
  const { exit, commit, rerun } = result;
  const success = rerun ? 'and it passes here too.' : 'The receipt is unsigned; --rerun checks its claim afresh.';
  const verdict =
    exit === 0
      ? `Commit ${commit} is the receipt's tree${rerun ? ',' : '.'} ${success}`
      : `Not verified (exit ${exit}).`;
  return [verdict, ...labelled(reportRows(result))].join('\n');
}
