import { SOURCE_LIMIT_BYTES } from '../../../tasks/translate/request.ts';
import { translateTask } from '../../../tasks/translate/translate.ts';
import type { Define } from '../../command.ts';
import { repeatable } from '../../options.ts';
import { addOutputOptions, runTask } from './shared.ts';

export const define: Define = (command) => {
  command
    .argument('[text]', 'what to translate')
    .option('--input <file>', 'translate this file')
    .option('--stdin', 'translate standard input')
    .requiredOption('--to <language>', 'the language to translate into')
    .option('--from <language>', 'the language of the source (default: agy works it out)')
    .option('--variant <form>', 'a regional form or script, such as Brazilian')
    .option('--tone <tone>', 'such as formal')
    .option('--audience <readers>', 'who will read it')
    .option('--notes <text>', 'any further guidance')
    .addOption(repeatable('--keep <term>', 'a term to leave as it is'))
    .option('--glossary <file>', 'terms and their translations, as JSON or CSV; = keeps a term')
    .option('--strict', 'exit 11 on any difference in structure or terms, and write no file');
  runTask(addOutputOptions(command, 'the translation'), translateTask, ([text]) => ({ text }), SOURCE_LIMIT_BYTES);
};
