import { Argument, Option } from 'commander';
import { openRepository, requireRoot } from '../../../../base/git/repository.ts';
import { PASSED, usageError } from '../../../../base/outcome.ts';
import { FAIL_ON, type FailOn } from '../../../../gate/grounding/index.ts';
import { readSettings, switchOff, switchOn } from '../../../hosts/stop-review/settings.ts';
import { oneLine } from '../../../render/text.ts';
import { type Define, finish } from '../../command.ts';
import { repoOption } from '../../options.ts';

export const define: Define = (command) => {
  const severities = FAIL_ON.filter((severity) => severity !== 'none');
  command
    .addArgument(new Argument('[switch]', 'for all worktrees of the repository').choices(['on', 'off', 'status']))
    .addOption(new Option('--fail-on <severity>', 'the least severity that blocks (default: high)').choices(severities))
    .option('--model <slug>', 'the reviewer')
    .addOption(repoOption())
    .action(async (change: string | undefined, flags: { failOn?: FailOn; model?: string; repo?: string }) => {
      if (change !== 'on' && (flags.failOn || flags.model))
        throw usageError('usage', '--fail-on and --model go with `agy-gate stop-review on`.');
      const repository = await openRepository(requireRoot(flags.repo));
      if (change === 'on') switchOn(repository, { fail_on: flags.failOn ?? 'high', model: flags.model });
      if (change === 'off') switchOff(repository);
      const settings = readSettings(repository);
      const where = oneLine(repository.root);
      finish(command, { ...PASSED, repo: repository.root, enabled: settings !== undefined, ...settings }, () =>
        settings
          ? `The stop review is on in ${where}. When Codex or Claude Code stops, uncommitted work goes to Google, and a grounded finding of ${settings.fail_on} severity or worse sends the agent back.`
          : `The stop review is off in ${where}.`,
      );
    });
};
