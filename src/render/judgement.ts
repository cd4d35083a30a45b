import prettyMs from 'pretty-ms';
import type { ChangeKind } from '../../base/git/change.ts';
import type { Outcome, Reason } from '../../base/outcome.ts';
import { type CommandRun, succeeded } from '../../base/process/shell.ts';
import type { Findings, Judgement } from '../../gate/judgement.ts';
import type { Approval } from '../../gate/receipt.ts';
import { colour } from './colour.ts';
import { evidenceRows } from './evidence.ts';
import type { Row } from './layout.ts';
import { headline, labelled } from './layout.ts';
import { reasonLines, withoutHolds } from './reasons.ts';
import { capped, lastLines, oneLine, quoted } from './text.ts';

const LETTERS: Record<ChangeKind, string> = { created: 'A', modified: 'M', deleted: 'D' };
const OUTPUT_LINES = 20;
const MESSAGE_LINES = 24;

export function changeLines(changes: Judgement['changes']): string[] {
  return capped(changes.map(({ path, change }) => `${LETTERS[change]} ${oneLine(path)}`));
}

type ShownRun = Omit<CommandRun, 'output'> & { output?: string };

function commandLines(runs: ShownRun[], outputLines = OUTPUT_LINES): string[] {
  return runs.flatMap((run) => {
    const [first = '', ...more] = run.command.trim().split('\n');
    const line = `${oneLine(first)}${more.length > 0 ? ' …' : ''} ${colour.dim(`(${prettyMs(run.duration_ms)})`)}`;
    if (succeeded(run)) return `${colour.green('✓')} ${line}`;
    const output = outputLines > 0 && lastLines(run.output ?? '', outputLines);
    const isCut = (run.output ?? '').trimEnd().split('\n').length > outputLines;
    return [`${colour.red('✗')} ${line}`, ...(output ? [quoted(isCut ? `…\n${output}` : output)] : [])];
  });
}

export type Report = Pick<Outcome, 'reasons'> &
  Partial<Findings & Pick<Judgement, 'changes' | 'kept_out'>> & { verifiers: ShownRun[]; approval?: Approval };

/** What every report of a verdict says, with the evidence first. */
export function reportRows(report: Report): Row[] {
  const { holds = [], notes = [], changes = [], kept_out = [], verifiers, tests, approval } = report;
  const marked = (mark: string, reasons: Reason[]): string[] =>
    reasonLines(reasons.map(shortened)).map((line) => `${mark} ${line}`);
  // The failing tests have said it in their own words already.
  const isExplained = [...(tests?.broken ?? []), ...(tests?.already_failing ?? [])].some(({ message }) => message);
  return [
    ...evidenceRows(report),
    ['Why', marked(colour.red('-'), withoutHolds(report))],
    ['Held', marked(colour.yellow('!'), holds)],
    ['Approved', approval ? [oneLine(`by ${approval.by}`), ...marked('-', approval.holds)] : []],
    [
      'Changes',
      [
        ...changeLines(changes),
        ...capped(
          kept_out.map((path) => `? ${oneLine(path)} was seen by the verifiers, but --allow keeps it out of the tree`),
        ),
      ],
    ],
    ['Checks', commandLines(verifiers, isExplained ? 0 : OUTPUT_LINES)],
    ['Notes', notes.map((note) => `- ${oneLine(note)}`)],
  ];
}

function shortened(reason: Reason): Reason {
  return { ...reason, message: capped(reason.message.split('\n'), MESSAGE_LINES).join('\n') };
}

export function renderJudgement(judgement: Judgement): string {
  const { verdict, exit, tree } = judgement;
  return [`${headline(verdict, exit)}  tree ${tree}`, ...labelled(reportRows(judgement))].join('\n');
}
