import { doctor, models, quota } from './account.ts';
import { apply, diff, judge, land, recheck, run } from './edit.ts';
import { fleet } from './fleet.ts';
import { cancel, discard, followUp, result, resume, status, wait } from './jobs.ts';
import { explore, review } from './review.ts';
import { textTools } from './text.ts';
import type { Tool } from './tool.ts';

export const TOOLS: Tool[] = [
  ...[run, judge, review, explore, fleet],
  ...[status, wait, result, diff, followUp, resume, recheck, cancel, apply, land, discard],
  ...textTools,
  ...[models, quota, doctor],
];
