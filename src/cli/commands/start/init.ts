import { type Initialised, type InitOptions, init } from '../../../init/init.ts';
import { section } from '../../../render/layout.ts';
import { oneLine, printable } from '../../../render/text.ts';
import { type Define, finish } from '../../command.ts';
import { repoOption } from '../../options.ts';

export const define: Define = (command) => {
  command
    .option('--dry-run', 'print the proposal, and write nothing')
    .option('--force', 'replace the file if it exists')
    .addOption(repoOption())
    .action(async (options: InitOptions) => finish(command, await init(options), render));
};

function render({ file, written, toolchains, setup, verify, text, notes }: Initialised): string {
  if (!written) return [printable(text).trimEnd(), ...notes.map((note) => `# ${oneLine(note)}`)].join('\n');
  return [
    oneLine(`Wrote ${file}${toolchains.length > 0 ? ` for ${toolchains.join(', ')}` : ''}.`),
    ...section('Setup', setup.map(oneLine)),
    ...section('Verify', verify.map(oneLine)),
    ...section('Notes', notes.map(oneLine)),
    ...section('Next', [
      'agy-gate doctor',
      'git add -f .agy-gate.yaml    # and commit it: judge takes its terms from the base',
      'agy-gate run "TASK"',
    ]),
  ].join('\n');
}
