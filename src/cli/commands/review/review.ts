import type { Command } from 'commander';
import { readInput } from '../../../review/input.ts';
import { planReview } from '../../../review/plan.ts';
import { reviewWithoutModel } from '../../../review/without-model.ts';
import type { Define } from '../../command.ts';
import { addWorkerOptions, launch, requestFrom } from '../../jobs.ts';
import { repeatable, repoOption, wholeNumber } from '../../options.ts';
import { addOutputOptions, deliver, failOnOption, REVIEW_FORMATS, shellOption, withOutputs } from './output.ts';
import { reportIn } from './report.ts';

export const define: Define = (command) => {
  addTargetOptions(command.optionsGroup('Target:'));
  command
    .optionsGroup('Steering:')
    .option('--context <text>', 'background, such as what the change is for')
    .option('--focus <text>', 'what to look at most')
    .option('--adversarial', 'challenge the design too')
    .option('--security', 'trace data from source to sink, and scan for dangerous patterns')
    .addOption(shellOption())
    .option('--models <a,b>', 'have each model review everything, and mark agreement', commaSeparated)
    .option('--max-parts <n>', 'the most prompts that a large change may take (default: 64)', wholeNumber)
    .optionsGroup('Reproducing:')
    .option('--reproduce', 'have a failing test written for each finding that reaches --fail-on; runs the code')
    .addOption(repeatable('--verify <command>', "a command that runs the tests (default: the base's .agy-gate.yaml)"))
    .addOption(repeatable('--setup <command>', 'a command that installs dependencies'))
    .optionsGroup('Result:')
    .addOption(failOnOption())
    .option('--previous <file>', 'an earlier --json result, to mark what is new and what is resolved');
  addOutputOptions(command, REVIEW_FORMATS);
  addWorkerOptions(command.optionsGroup('Options:')).action(() => withOutputs(command, () => review(command)));
};

function addTargetOptions(command: Command): void {
  command
    .option('--uncommitted', 'uncommitted work, untracked files included (the default)')
    .option('--staged', 'what is staged for the next commit')
    .option('--base <ref>', 'the commits since HEAD left this branch')
    .option('--commit [ref]', 'one commit, against its first parent (default: HEAD)')
    .option('--job <job>', "a job's candidate: a second opinion, never acceptance")
    .option('--paths <glob...>', 'these files in whole, or only this part of another target')
    .addOption(repeatable('--file <path[:a-b]>', 'a file, or some of its lines'))
    .option('--symbol <name>', 'a function, class or type: NAME, Owner.NAME or PATH:NAME')
    .option('--stdin', 'code that is piped in')
    .option('--name <path>', 'the path to show for --stdin')
    .option('--lang <language>', 'the language of --stdin')
    .option('--start-line <n>', 'the number of the first line of --stdin', wholeNumber)
    .option('--agentic', 'let the reviewer of --file, --symbol or --stdin read the repository too')
    .addOption(repoOption());
}

async function review(command: Command): Promise<void> {
  const { file, stdin, commit, ...flags } = command.opts();
  const plan = await planReview({
    ...requestFrom(flags, 'format', 'output'),
    files: file,
    commit: commit === true ? 'HEAD' : commit,
    text: stdin ? await readInput('-', 'piped code') : undefined,
  });
  const result = await reviewWithoutModel(plan);
  if (result) deliver(command, REVIEW_FORMATS, result);
  else await launch(command, plan, reportIn(REVIEW_FORMATS));
}

function commaSeparated(value: string): string[] {
  return value
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}
