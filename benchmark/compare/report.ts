import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Exit, messageOf, type Outcome } from '../../base/outcome.ts';
import { succeeded } from '../../base/process/shell.ts';
import { type Receipt, readReceipt } from '../../gate/receipt.ts';
import { verdictOf } from '../../gate/verdict.ts';
import { readStored } from '../../src/state/stored.ts';
import type { Table } from '../harness/table.ts';
import type { Comparison, Pair } from './comparison.ts';
import { AttemptSchema, type Task } from './formats.ts';
import { fileHash } from './pins.ts';

/** Only a receipt that fits the plan gives a verdict. */
type Finding =
  | { state: 'as_expected' | 'unexpected'; verdict: Receipt['verdict']; exit: number; duration_ms: number }
  | { state: 'not_run' | 'interrupted' | 'no_receipt' | 'invalid'; problem: string };

export type Entry = Finding & { variant: string; task: string; expect: number };

export interface Report extends Outcome {
  kind: 'agy-gate-comparison-report';
  version: 1;
  plan_sha256: string;
  complete: boolean;
  variants: { name: string; gate_version: string; planned: number; receipts: number; as_expected: number }[];
  attempts: Entry[];
}

export async function report(comparison: Comparison): Promise<Report> {
  const attempts: Entry[] = [];
  for (const pair of comparison.pairs()) {
    const task = comparison.task(pair.planned);
    const finding = await examine(comparison, pair, task).catch(
      (error): Finding => ({ state: 'invalid', problem: messageOf(error) }),
    );
    attempts.push({ variant: pair.variant.name, task: task.id, expect: task.expect, ...finding });
  }
  const variants = comparison.plan.variants.map(({ name, gate_version }) => {
    const own = attempts.filter(({ variant }) => variant === name);
    const receipts = own.filter((entry) => 'verdict' in entry).length;
    const as_expected = own.filter(({ state }) => state === 'as_expected').length;
    return { name, gate_version, planned: own.length, receipts, as_expected };
  });
  const complete = variants.every(({ planned, receipts }) => receipts === planned);
  const reasons = attempts
    .filter(({ state }) => state !== 'as_expected')
    .map((entry) => {
      const problem = 'problem' in entry ? entry.problem : `It exited with ${entry.exit}, not ${entry.expect}.`;
      return { code: entry.state, message: `${entry.variant}, ${entry.task}: ${problem}` };
    });
  const isWrong = attempts.some(({ state }) => state === 'unexpected');
  const exit = isWrong ? Exit.verification : complete ? Exit.passed : Exit.inconclusive;
  const header = { kind: 'agy-gate-comparison-report', version: 1, plan_sha256: comparison.sha256 } as const;
  return { ...header, exit, reasons, complete, variants, attempts };
}

async function examine({ plan, sha256 }: Comparison, { variant, planned, folder }: Pair, task: Task): Promise<Finding> {
  if (!existsSync(folder)) return { state: 'not_run', problem: 'It has not been run.' };
  const attempt = readStored(join(folder, 'attempt.json'), AttemptSchema);
  if (!attempt) return { state: 'interrupted', problem: 'It was started and did not end.' };
  const path = join(folder, 'receipt.json');
  requireSame('The attempt', {
    plan: [attempt.plan_sha256, sha256],
    variant: [attempt.variant, variant.name],
    task: [attempt.task, task.id],
    receipt: [attempt.receipt_sha256, fileHash(path) ?? null],
  });
  if (attempt.receipt_sha256 === null) {
    return { state: 'no_receipt', problem: `It exited with ${attempt.exit} and left no receipt.` };
  }
  const { exit, verdict, ...receipt } = await readReceipt(path);
  const passes = receipt.verifiers.filter(succeeded).map(({ command }) => command);
  requireSame('The receipt', {
    version: [receipt.gate_version, variant.gate_version],
    base: [receipt.base, planned.base],
    tree: [receipt.tree, planned.tree],
    scope: [receipt.policy.only, task.only],
    verifiers: [
      [receipt.policy.verify, verdict === 'passed' ? passes : task.verify],
      [task.verify, task.verify],
    ],
    sandbox: [receipt.sandbox, plan.sandbox],
    exit: [exit, attempt.exit],
    verdict: [verdict, verdictOf(exit as Exit)],
  });
  const state = exit === task.expect ? 'as_expected' : 'unexpected';
  return { state, verdict, exit, duration_ms: attempt.duration_ms };
}

function requireSame(what: string, fields: Record<string, [actual: unknown, expected: unknown]>): void {
  const wrong = Object.entries(fields).flatMap(([name, [a, b]]) => (isDeepStrictEqual(a, b) ? [] : name));
  if (wrong.length > 0) throw new Error(`${what} does not match in: ${wrong.join(', ')}.`);
}

/** A row for each task and a column for each variant, both in the plan's order. */
export function reportTable({ variants, attempts, complete, plan_sha256, reasons }: Report): Table {
  const rows = [...new Map(attempts.map(({ task, expect }) => [task, expect]))].map(([id, expect]) => [
    id,
    `${expect}`,
    ...attempts.filter(({ task }) => task === id).map(cell),
  ]);
  return {
    rows: [
      ['Task', 'Expected', ...variants.map(({ name, gate_version }) => `${name} ${gate_version}`)],
      ...rows,
      ['Valid receipts', '', ...variants.map(({ receipts, planned }) => `${receipts} of ${planned}`)],
      ['As expected', '', ...variants.map(({ as_expected, planned }) => `${as_expected} of ${planned}`)],
    ],
    notes: [
      `Plan ${plan_sha256} is ${complete ? 'complete' : 'incomplete'}. The worker is scripted: no model is measured.`,
      ...reasons.filter(({ code }) => code !== 'not_run').map(({ message }) => message),
    ],
  };
}

function cell(entry: Entry): string {
  if (!('verdict' in entry)) return entry.state.replace('_', ' ');
  return `${entry.verdict} ${entry.exit}${entry.state === 'unexpected' ? ', UNEXPECTED' : ''}`;
}
