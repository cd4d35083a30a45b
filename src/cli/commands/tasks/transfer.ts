import { transferTask } from '../../../tasks/transfer.ts';
import type { Define } from '../../command.ts';
import { addMaterialOptions, runTask } from './shared.ts';

export const define: Define = (command) => {
  command.argument('[brief]', 'the goal, what is done and what comes next');
  runTask(addMaterialOptions(command), transferTask, ([brief]) => ({ brief }));
};
