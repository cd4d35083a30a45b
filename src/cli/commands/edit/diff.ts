import { textOfBytes } from '../../../../base/git/path-bytes.ts';
import { PASSED } from '../../../../base/outcome.ts';
import type { ProbeEvidence } from '../../../../gate/probes/evidence.ts';
import { candidateOf, patchOf, rescueEdits } from '../../../edit/candidate.ts';
import { stateOf } from '../../../job/record.ts';
import { colour } from '../../../render/colour.ts';
import { headline, labelled } from '../../../render/layout.ts';
import { type Mark, markedLines, probeLines } from '../../../render/probes.ts';
import { reasonLines } from '../../../render/reasons.ts';
import { printable } from '../../../render/text.ts';
import { type Define, finish } from '../../command.ts';
import { attemptOption } from '../../options.ts';

export const define: Define = (command) => {
  command
    .argument('<job>')
    .addOption(attemptOption())
    .option('--stat', 'only the names and sizes of the changes')
    .action(async (name: string, flags: { attempt?: number; stat?: boolean; json?: boolean }) => {
      await rescueEdits(name);
      const candidate = await candidateOf(name, flags.attempt);
      const { verdict, exit, reasons, changes, attempt, tree, probes = null } = candidate.attempt;
      const patch = await patchOf(candidate, flags);
      if (flags.json) {
        const result = {
          ...PASSED,
          job: candidate.job,
          attempt,
          verdict,
          tree,
          objections: reasons,
          changes,
          probes,
          diff: textOfBytes(patch),
        };
        return finish(command, result, () => '');
      }
      // A pipe gets the exact bytes, for `git apply`.
      process.stdout.write(process.stdout.isTTY ? coloured(printable(patch.toString()), probes) : patch);
      if (probes) process.stderr.write(`${labelled([['Probes', probeLines(probes)]]).join('\n')}\n`);
      if (verdict !== 'passed')
        process.stderr.write(`\n${[headline(stateOf(exit), exit), ...reasonLines(reasons)].join('\n  ')}\n`);
    });
};

function coloured(patch: string, probes: ProbeEvidence | null): string {
  const painted = (line: string): string => {
    if (line.startsWith('+')) return colour.green(line);
    if (line.startsWith('-')) return colour.red(line);
    return /^(diff |@@)/.test(line) ? colour.bold(line) : line;
  };
  const label = (mark: Mark): string => (mark === 'caught' ? colour.dim : colour.yellow)(`  ◂ ${mark}`);
  return markedLines(patch, probes)
    .map(({ text, mark }) => painted(text) + (mark ? label(mark) : ''))
    .join('\n');
}
