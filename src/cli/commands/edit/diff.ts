import { textOfBytes } from '../../../../base/git/path-bytes.ts';
import { PASSED } from '../../../../base/outcome.ts';
import { candidateOf, patchOf, rescueEdits } from '../../../edit/candidate.ts';
import { stateOf } from '../../../job/record.ts';
import { colour } from '../../../render/colour.ts';
import { headline } from '../../../render/judgement.ts';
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
      const { verdict, exit, reasons, changes, attempt, tree } = candidate.attempt;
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
          diff: textOfBytes(patch),
        };
        return finish(command, result, () => '');
      }
      // A pipe gets the exact bytes, for `git apply`.
      process.stdout.write(process.stdout.isTTY ? coloured(printable(patch.toString())) : patch);
      if (verdict !== 'passed')
        process.stderr.write(`\n${[headline(stateOf(exit), exit), ...reasonLines(reasons)].join('\n  ')}\n`);
    });
};

function coloured(patch: string): string {
  return patch
    .replace(/^\+.*/gm, (line) => colour.green(line))
    .replace(/^-.*/gm, (line) => colour.red(line))
    .replace(/^(diff |@@).*/gm, (line) => colour.bold(line));
}
