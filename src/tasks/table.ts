import { askTask } from './ask.ts';
import type { TextTask } from './task.ts';
import { transferTask } from './transfer.ts';

/** The tasks that hosts offer as tools. Run a task's plan with `runJob` or `startJob`. */
export const TEXT_TASKS: readonly TextTask[] = [askTask, transferTask];
