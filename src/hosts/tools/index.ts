import { apply, diff, run } from './edit.ts';
import { cancel, discard, followUp, result, resume, status, wait } from './jobs.ts';
import { explore, review } from './review.ts';
import type { Tool } from './tool.ts';

export const TOOLS: Tool[] = [
  run,
  review,
  explore,
  status,
  wait,
  result,
  diff,
  followUp,
  resume,
  cancel,
  apply,
  discard,
];
