import { colour } from '../../render/colour.ts';
import { reportRows } from '../../render/judgement.ts';
import { labelled } from '../../render/layout.ts';
import { oneLine } from '../../render/text.ts';
import type { Landed } from './land.ts';

export function renderLanded(landed: Landed): string {
  const { branch, commit, base, subject, body, receipt, commands } = landed;
  return [
    `${colour.bold(colour.green('LANDED'))}  ${oneLine(branch)}  ${colour.dim('nothing is pushed')}`,
    ...labelled([
      ['Commit', [`${commit.slice(0, 12)} ${oneLine(subject)}`, colour.dim(`on ${base.slice(0, 12)}`)]],
      ...reportRows(landed),
      ['Body', [oneLine(body)]],
      ['Receipt', [oneLine(receipt)]],
      ['Next', commands.map(oneLine)],
    ]),
  ].join('\n');
}
