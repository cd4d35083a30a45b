import prettyMs from 'pretty-ms';
import { succeeded } from '../../base/process/shell.ts';
import type { Receipt } from '../../gate/receipt.ts';
import { evidenceMarkdown } from '../render/evidence-markdown.ts';
import { reportRows } from '../render/judgement.ts';
import { headline, labelled } from '../render/layout.ts';
import { markdownList, markdownText } from '../render/markdown.ts';
import { oneLine, plural } from '../render/text.ts';

export const UNSIGNED =
  'This receipt is unsigned, so anyone could have written it. `agy-gate receipt verify --rerun` checks it afresh.';

function facts({
  base,
  tree,
  policy,
  sandbox,
  envelope_sha256,
  job,
  worker,
  created_at,
  gate_version,
}: Receipt): [string, string][] {
  const rows: [string, string | undefined][] = [
    ['job', job?.id],
    ['base', base],
    ['tree', tree],
    ['only', policy.only.join(' ') || 'any path'],
    ['allow', policy.allow.join(' ')],
    ['protect', policy.protect.join(' ')],
    ['unprotect', policy.unprotect.join(' ')],
    ['excused', policy.known_failures ? 'tests that fail in the same way on the base' : undefined],
    ['setup', job?.setup.join('; ')],
    ['proofs', job && [...job.prove, ...(job.holdout ? ['holdout'] : [])].join(', ')],
    ['sandbox', sandbox],
    ['envelope', `sha256:${envelope_sha256}`],
    [
      'worker',
      worker &&
        `agy ${worker.agy_version}, ${worker.model ?? 'default model'}, ${plural(worker.usage.total_tokens ?? 0, 'token')}`,
    ],
    ['written', `${created_at} by agy-gate ${gate_version}`],
  ];
  return rows.filter((row): row is [string, string] => Boolean(row[1]));
}

export function receiptAsText(receipt: Receipt): string {
  return [
    headline(receipt.verdict, receipt.exit),
    ...labelled(reportRows(receipt)),
    '',
    ...facts(receipt).map(([name, value]) => `  ${name.padEnd(10)}${oneLine(value)}`),
    '',
    UNSIGNED,
  ].join('\n');
}

function table(head: string[], rows: string[][]): string {
  const row = (cells: string[]): string => `| ${cells.map(markdownText).join(' | ')} |`;
  return [row(head), `|${'---|'.repeat(head.length)}`, ...rows.map(row)].join('\n');
}

export function checksTable({ verifiers }: Receipt): string {
  const checks = verifiers.map((run) => [
    run.command,
    succeeded(run) ? 'passed' : run.timed_out ? 'timed out' : `exit ${run.exit}`,
    prettyMs(run.duration_ms),
  ]);
  return checks.length > 0 ? table(['Verifier', 'Result', 'Time'], checks) : '';
}

export function receiptAsMarkdown(receipt: Receipt): string {
  return [
    `## agy-gate: ${receipt.verdict} (exit ${receipt.exit})`,
    evidenceMarkdown(receipt),
    checksTable(receipt),
    markdownList(receipt.changes.map(({ path, change }) => `${change} ${path}`)),
    table(['Term', 'Value'], facts(receipt)),
    UNSIGNED,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** An in-toto Statement v1 about the git tree, for a signer such as cosign to wrap. */
export function receiptAsStatement(receipt: Receipt): object {
  return {
    _type: 'https://in-toto.io/Statement/v1',
    subject: [{ name: 'candidate', digest: { gitTree: receipt.tree } }],
    predicateType: 'urn:agy-gate:receipt:v1',
    predicate: receipt,
  };
}
