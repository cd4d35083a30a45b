import prettyMs from 'pretty-ms';
import type { ChangeKind } from '../../base/git/change.ts';
import { type CommandRun, succeeded } from '../../base/process/shell.ts';
import type { Judgement } from '../../gate/check.ts';
import { colour } from './colour.ts';
import { reasonLines } from './reasons.ts';
import { capped, lastLines, oneLine, quoted } from './text.ts';

const LETTERS: Record<ChangeKind, string> = { created: 'A', modified: 'M', deleted: 'D' };
const OUTPUT_LINES = 20;

/** Paints text in the colour of a verdict or job state. */
export function painted(state: string, text = state): string {
  if (state === 'passed') return colour.green(text);
  if (state === 'rejected' || state === 'failed') return colour.red(text);
  return state === 'running' || state === 'queued' ? colour.cyan(text) : colour.yellow(text);
}

export function headline(verdict: string, exit: number): string {
  return colour.bold(painted(verdict, verdict.toUpperCase())) + (exit === 0 ? '' : ` (exit ${exit})`);
}

export function changeLines(changes: Judgement['changes']): string[] {
  return capped(changes.map(({ path, change }) => `${LETTERS[change]} ${oneLine(path)}`));
}

export function commandLines(runs: (Omit<CommandRun, 'output'> & { output?: string })[]): string[] {
  return runs.flatMap((run) => {
    const line = `${oneLine(run.command)} ${colour.dim(`(${prettyMs(run.duration_ms)})`)}`;
    if (succeeded(run)) return `${colour.green('✓')} ${line}`;
    const output = lastLines(run.output ?? '', OUTPUT_LINES);
    return [`${colour.red('✗')} ${line}`, ...(output ? [quoted(output)] : [])];
  });
}

/** A titled, indented list, or nothing when the list is empty. */
export function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ['', colour.bold(title), ...lines.map((line) => line.replace(/^/gm, '  '))];
}

export function renderJudgement({
  verdict,
  exit,
  tree,
  reasons,
  changes,
  kept_out = [],
  verifiers,
}: Judgement): string {
  return [
    `${headline(verdict, exit)}  tree ${tree}`,
    ...section('Why', reasonLines(reasons)),
    ...section('Changes', changeLines(changes)),
    ...section('Seen by the verifiers, but kept out of the tree by --allow', capped(kept_out.map(oneLine))),
    ...section('Checks', commandLines(verifiers)),
  ].join('\n');
}
