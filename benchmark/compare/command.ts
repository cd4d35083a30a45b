import { type Command, Option } from 'commander';
import { PASSED, usageError } from '../../base/outcome.ts';
import { type Define, finish } from '../../src/cli/command.ts';
import { interruptSignal } from '../../src/cli/interrupt.ts';
import { repeatable, sandboxOption } from '../../src/cli/options.ts';
import { readYamlFile } from '../../src/config/yaml.ts';
import { plural } from '../../src/render/text.ts';
import { typedPath } from '../harness/options.ts';
import { renderTable } from '../harness/table.ts';
import { Comparison } from './comparison.ts';
import { TasksSchema } from './formats.ts';
import { prepare } from './prepare.ts';
import { report, reportTable } from './report.ts';
import { runComparison } from './run.ts';
import { BUILT_IN_TASKS } from './tasks.ts';

interface PrepareFlags {
  variant: string[];
  tasks?: string;
  sandbox: 'on' | 'off';
}

export const defineCompare: Define = (compare) => {
  compare.description('Compare the verdicts of releases and forks on scripted attempts, offline.');
  const step = (name: string, description: string): Command =>
    compare
      .command(name)
      .description(description)
      .argument('<folder>', 'where the plan and the receipts are kept', typedPath)
      .option('--json', 'print one JSON object');
  const markdown = (): Option => new Option('--markdown', 'print a Markdown table').conflicts('json');

  step('prepare', 'Fix the tasks, the variants and their hashes.')
    .addOption(repeatable('--variant <name=path>', 'an agy-gate executable').makeOptionMandatory())
    .option('--tasks <file>', 'your own tasks, as YAML or JSON', typedPath)
    .addOption(sandboxOption('for the attempts').default('on'))
    .action(prepareFolder);
  step('run', 'Make one attempt at each task with each variant, then report.')
    .addOption(markdown())
    .action(async (folder: string, _: unknown, command: Command) => {
      const comparison = new Comparison(folder);
      const onStart = (label: string): void => console.error(`attempting: ${label}`);
      await runComparison(comparison, { signal: interruptSignal(), onStart });
      await show(comparison, command);
    });
  step('report', 'Check the receipts against the plan, and show completeness and verdicts.')
    .addOption(markdown())
    .action((folder: string, _: unknown, command: Command) => show(new Comparison(folder), command));
};

async function prepareFolder(folder: string, flags: PrepareFlags, command: Command): Promise<void> {
  const variants = flags.variant.map((text) => {
    const [, name, path] = /^([^=]+)=(.+)$/.exec(text) ?? [];
    if (!name || !path) throw usageError('bad_variant', `Write --variant NAME=PATH, not "${text}".`);
    return { name, path: typedPath(path) };
  });
  const tasks = flags.tasks ? (await readYamlFile(flags.tasks, TasksSchema, 'bad_tasks')).tasks : BUILT_IN_TASKS;
  const { plan, sha256 } = await prepare({ folder, variants, tasks, sandbox: flags.sandbox });
  const counts = `${plural(tasks.length, 'task')} and ${plural(variants.length, 'variant')}`;
  finish(command, { ...PASSED, plan, plan_sha256: sha256 }, () => `Plan ${sha256} fixes ${counts}.`);
}

async function show(comparison: Comparison, command: Command): Promise<void> {
  finish(command, await report(comparison), (result) => renderTable(reportTable(result), command.opts().markdown));
}
