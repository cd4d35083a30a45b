import { Option } from 'commander';
import { type Define, finish } from '../../src/cli/command.ts';
import { interruptSignal } from '../../src/cli/interrupt.ts';
import { repeatable, sandboxOption, wholeNumber } from '../../src/cli/options.ts';
import { requireExecutable, typedPath, upTo } from '../harness/options.ts';
import { renderTable } from '../harness/table.ts';
import { realRepository } from '../repositories/shelf.ts';
import { CASES, namesOf, selectCases } from './cases/index.ts';
import { speedTable } from './render.ts';
import { runSpeed, type SpeedRequest } from './run.ts';

interface Flags extends Pick<SpeedRequest, 'runs' | 'seed' | 'sandbox' | 'size' | 'peer' | 'keep'> {
  only?: string[];
  repo?: string;
  markdown?: boolean;
}

/** On a real repository the two sizes of `check` would be one case twice. */
const REAL_CASES = CASES.filter(({ name, unit }) => unit === 'file' && name !== 'check-small');

export const defineSpeed: Define = (command) => {
  command
    .description('Time whole agy-gate processes against another gate, plain git and bare Node.')
    .addOption(repeatable('--only <name>', 'a case, or a family such as check'))
    .option('--runs <n>', 'timed runs of each contender', upTo(1000), 7)
    .option('--peer <path>', 'another gate, which takes the flags of `agy-gate check`', typedPath)
    .option('--repo <path>', 'use a clone of this repository', typedPath)
    .addOption(new Option('--size <n>', 'only this size').argParser(upTo(1_000_000)).conflicts('repo'))
    .option('--seed <n>', 'for the generated repositories', wholeNumber, 1)
    .option('--keep <dir>', 'keep the repositories here, and reuse them', typedPath)
    .addOption(sandboxOption('for jobs').default('on'))
    .addOption(new Option('--markdown', 'print a Markdown table').conflicts('json'))
    .option('--json', 'print one JSON object, with every sample')
    .addHelpText('after', `\nCases: ${namesOf(CASES)}`)
    .action(async ({ only = [], repo, markdown, ...flags }: Flags) => {
      if (flags.peer !== undefined) requireExecutable(flags.peer);
      const real = repo === undefined ? undefined : await realRepository(repo);
      const result = await runSpeed({
        ...flags,
        real,
        cases: selectCases(only, real ? REAL_CASES : CASES),
        signal: interruptSignal(),
        onStart: (label) => console.error(`timing: ${label}`),
      });
      finish(command, result, () => renderTable(speedTable(result), markdown));
    });
};
