import { askTask } from './ask.ts';
import { imageTask } from './images/image.ts';
import { visionTask } from './images/vision.ts';
import type { TextTask } from './task.ts';
import { transferTask } from './transfer.ts';
import { translateTask } from './translate/translate.ts';
import { researchTask } from './web/research.ts';
import { searchTask } from './web/search.ts';

/** The tasks that hosts offer as tools. Run a task's plan with `runJob` or `startJob`. */
export const TEXT_TASKS: readonly TextTask[] = [
  askTask,
  translateTask,
  searchTask,
  researchTask,
  visionTask,
  imageTask,
  transferTask,
];
