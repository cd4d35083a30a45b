import { researchTask } from '../../../tasks/web/research.ts';
import { searchTask } from '../../../tasks/web/search.ts';
import type { Define } from '../../command.ts';
import { addOutputOptions, runTask } from './shared.ts';

export const defineSearch: Define = (command) => {
  command.argument('<query>', 'a question, or one public URL');
  runTask(addOutputOptions(command), searchTask, ([query]) => ({ query }));
};

export const defineResearch: Define = (command) => {
  command.argument('<topic>', 'what to find out');
  runTask(addOutputOptions(command, 'the report'), researchTask, ([topic]) => ({ topic }));
};
