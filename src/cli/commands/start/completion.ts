import { Argument, Option } from 'commander';
import { PASSED } from '../../../../base/outcome.ts';
import { type Define, finish } from '../../command.ts';
import { LISTS, type ListName, listWords } from '../../completion/lists.ts';
import { outline } from '../../completion/outline.ts';
import { SHELLS } from '../../completion/scripts.ts';

export const define: Define = (command) => {
  command
    .addArgument(new Argument('<shell>').choices(Object.keys(SHELLS)))
    .addOption(new Option('--list <name>', 'for the scripts themselves').choices(Object.keys(LISTS)).hideHelp())
    .action(async (shell: keyof typeof SHELLS, { list }: { list?: ListName }) => {
      if (list) finish(command, { ...PASSED, words: await listWords(list) }, ({ words }) => words.join('\n'));
      else
        finish(
          command,
          { ...PASSED, script: SHELLS[shell](outline(command.parent ?? command)) },
          ({ script }) => script,
        );
    });
};
