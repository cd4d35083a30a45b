import wrapAnsi from 'wrap-ansi';
import { SANDBOX_NAME } from '../base/sandbox/probe.ts';
import { colour } from '../src/render/colour.ts';
import { labelled, painted } from '../src/render/layout.ts';
import { reasonLines } from '../src/render/reasons.ts';
import { oneLine, printable } from '../src/render/text.ts';
import type { DemoResult } from './demo.ts';
import type { Played } from './play.ts';
import type { Ruling } from './rulings.ts';

const WIDEST = 100;
const BLANK_OR_FRAME = /^│(\s+at .*)?$/;

export function renderOpening(sandbox: DemoResult['sandbox']): string {
  return [
    'A worker gets tasks on a small shopping cart. The gate checks each result, whatever the worker says.',
    'Here the worker is a script that stands in for agy, offline. The gate, git and the tests are real.',
    sandbox === 'on'
      ? `The worker and the tests run in a sandbox (${SANDBOX_NAME}).`
      : 'It runs without a sandbox. Real jobs use one: `agy-gate doctor` says whether it can start here.',
  ].join('\n');
}

export function renderScene({ title, aside, command, rulings }: Played, number: number): string {
  const lines = [...(aside ? wrapped(aside, 3) : []), colour.dim(`$ ${command}`), ...rulings.flatMap(rulingLines)];
  return ['', colour.bold(`${number}. ${title}`), ...lines.map((line) => `   ${line}`)].join('\n');
}

function rulingLines({ claim, verdict, why, evidence }: Ruling): string[] {
  const [cause, ...message] = why.split('\n').map((line) => printable(line).trim());
  const word = painted(verdict === 'grounded' ? 'passed' : verdict, verdict.toUpperCase());
  const [first, ...rest] = [
    ...wrapped(`${word}  ${cause}`, 11),
    ...message.filter((line) => !BLANK_OR_FRAME.test(line)),
    ...labelled(evidence).slice(1),
  ];
  return [`worker  "${oneLine(claim)}"`, `gate    ${first}`, ...rest.map((line) => `        ${line}`)];
}

function wrapped(text: string, indent: number): string[] {
  return wrapAnsi(text, Math.min(process.stdout.columns || WIDEST, WIDEST) - indent).split('\n');
}

export function renderClosing({ reasons, left_out }: DemoResult): string {
  if (reasons.length > 0) return `\nThe demo failed.\n${reasonLines(reasons).join('\n')}`;
  return [
    ...left_out.map((title) => `\nNot shown, because probes run only in a sandbox: "${title}".`),
    '\nNothing was left on disk. Next, in a repository of yours:',
    `  agy-gate init && agy-gate doctor    ${colour.dim('# get ready to hand agy a task')}`,
    `  agy-gate judge                      ${colour.dim("# gate any agent's uncommitted work, with no agy")}`,
  ].join('\n');
}
