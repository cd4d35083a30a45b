import { doctor, models, quota } from './account.ts';
import { apply, diff, run } from './edit.ts';
import { fleet } from './fleet.ts';
import { cancel, discard, followUp, result, resume, status, wait } from './jobs.ts';
import { explore, review } from './review.ts';
import { textTools } from './text.ts';
import type { Tool } from './tool.ts';

export const TOOLS: Tool[] = [
  ...[run, review, explore, fleet],
  ...[status, wait, result, diff, followUp, resume, cancel, apply, discard],
  ...textTools,
  ...[models, quota, doctor],
];
