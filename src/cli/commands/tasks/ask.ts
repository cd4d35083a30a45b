import { askTask } from '../../../tasks/ask.ts';
import type { Define } from '../../command.ts';
import { addMaterialOptions, addOutputOptions, runTask } from './shared.ts';

export const define: Define = (command) => {
  addMaterialOptions(command)
    .argument('[question]', 'the question, or what to do with the input (default: stdin, with --stdin)')
    .option('--schema <file|json>', 'a JSON Schema that the answer must fit');
  runTask(addOutputOptions(command), askTask, ([question]) => ({ question }));
};
