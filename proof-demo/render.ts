import { SANDBOX_NAME } from '../base/sandbox/probe.ts';
import { colour } from '../src/render/colour.ts';
import { painted } from '../src/render/judgement.ts';
import { reasonLines } from '../src/render/reasons.ts';
import { oneLine } from '../src/render/text.ts';
import type { DemoResult } from './demo.ts';
import type { Played } from './play.ts';

export function renderOpening(sandbox: DemoResult['sandbox']): string {
  return [
    'Offline demo. The worker is a script that stands in for agy; the gate, git and the tests are real.',
    sandbox === 'on'
      ? `The worker and the tests run in a sandbox (${SANDBOX_NAME}).`
      : 'It runs without a sandbox. Real jobs use one: `agy-gate doctor` says whether it can start here.',
  ].join('\n');
}

export function renderScene({ title, command, rulings }: Played, number: number): string {
  return [
    '',
    colour.bold(`${number}. ${title}`),
    colour.dim(`   $ ${command}`),
    ...rulings.flatMap(({ claim, verdict, why }) => [
      `   worker  "${oneLine(claim)}"`,
      `   gate    ${painted(verdict === 'grounded' ? 'passed' : verdict, verdict.toUpperCase())}  ${oneLine(why)}`,
    ]),
  ].join('\n');
}

export function renderClosing({ reasons }: DemoResult): string {
  if (reasons.length > 0) return `\nThe demo failed.\n${reasonLines(reasons).join('\n')}`;
  return '\nNothing was left on disk. Next, in a repository of yours: agy-gate init && agy-gate doctor';
}
