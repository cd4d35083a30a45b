import { type Command, Option } from 'commander';
import { PASSED } from '../../../../base/outcome.ts';
import { colour } from '../../../render/colour.ts';
import { section } from '../../../render/layout.ts';
import { reasonLines } from '../../../render/reasons.ts';
import { oneLine, plural } from '../../../render/text.ts';
import { type HookChange, installGraphHooks, uninstallGraphHooks } from '../../../tasks/graphify/hooks.ts';
import { planGraphUpdate } from '../../../tasks/graphify/plan.ts';
import { requestGraphUpdate } from '../../../tasks/graphify/queue.ts';
import { GRAPH_RULES } from '../../../tasks/graphify/rules.ts';
import { diagnoseGraph, type GraphDiagnosis, type GraphStatus, graphStatus } from '../../../tasks/graphify/status.ts';
import { type Define, finish } from '../../command.ts';
import { addWorkerOptions, launch, requestFrom } from '../../jobs.ts';
import { repoOption } from '../../options.ts';

export const define: Define = (graphify) => {
  const add = (name: string, summary: string): Command =>
    graphify.command(name).description(summary).addOption(repoOption());

  add('doctor', 'Check that an update can run').action(async ({ repo }, command) =>
    finish(command, await diagnoseGraph(repo), renderDiagnosis),
  );
  const setup = addWorkerOptions(add('setup', 'Install git hooks that update the graph (default effort: low)'));
  // Updates from hooks always run in the background.
  setup.options.find(({ long }) => long === '--background')?.hideHelp();
  setup.action(async (flags) => finish(setup, await installGraphHooks(requestFrom(flags)), renderInstalled));
  addWorkerOptions(add('update', 'Update the graph now (default effort: low)'))
    .addOption(new Option('--from-hook').hideHelp())
    .action(async (flags, command) => {
      const request = requestFrom(flags, 'fromHook');
      await (flags.fromHook ? requestGraphUpdate(request) : launch(command, await planGraphUpdate(request)));
    });
  add('status', 'Say whether the graph matches HEAD').action(async ({ repo }, command) =>
    finish(command, await graphStatus(repo), renderStatus),
  );
  graphify
    .command('rules')
    .description('Print instructions that have a coding agent use the graph')
    .action((_, command) => finish(command, { ...PASSED, rules: GRAPH_RULES }, ({ rules }) => rules));
  add('uninstall', 'Remove the hooks, keeping the graph').action(async ({ repo }, command) =>
    finish(
      command,
      await uninstallGraphHooks(repo),
      ({ hooks }) => `Updates are off. Removed ${plural(hooks.length, 'hook')}.`,
    ),
  );
};

function renderDiagnosis({ checks, advice }: GraphDiagnosis): string {
  const lines = checks.map(
    ({ name, ok, detail }) => `${ok ? colour.green('✓') : colour.red('✗')} ${name}: ${oneLine(detail)}`,
  );
  return [...lines, ...section('Advice', advice)].join('\n');
}

function renderInstalled({ hooks, folder, reasons }: HookChange): string {
  return [
    `Installed ${plural(hooks.length, 'hook')} in ${oneLine(folder)}.`,
    ...section('Not installed', reasonLines(reasons)),
    ...section('Next', ['agy-gate graphify update', 'agy-gate graphify rules >> AGENTS.md']),
  ].join('\n');
}

function renderStatus({ state, graph, commit, last_update: last, hooks }: GraphStatus): string {
  const size =
    graph &&
    `${plural(graph.nodes, 'node')}, ${plural(graph.edges, 'edge')}${commit ? `, from ${commit.slice(0, 12)}` : ''}`;
  return [
    [colour.bold(state.toUpperCase()), size].filter(Boolean).join('  '),
    ...section('Hooks', [hooks.join(', ') || 'none']),
    ...section(
      'Last update',
      last ? [`${last.at}  exit ${last.exit}  ${last.job ?? ''}`, ...reasonLines(last.reasons)] : [],
    ),
    ...section('Next', state === 'stale' || state === 'missing' ? ['agy-gate graphify update'] : []),
  ].join('\n');
}
