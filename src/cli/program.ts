import type { Command } from 'commander';
import { assemble } from './assemble.ts';
import { group as gate } from './commands/check/index.ts';
import { group as edit } from './commands/edit/index.ts';
import { group as fleet } from './commands/fleet/index.ts';
import { group as hosts } from './commands/hosts/index.ts';
import { group as jobs } from './commands/jobs/index.ts';
import { group as kit } from './commands/kit/index.ts';
import { group as models } from './commands/models/index.ts';
import { group as review } from './commands/review/index.ts';
import { group as start } from './commands/start/index.ts';
import { group as tasks } from './commands/tasks/index.ts';

export const GROUPS = [edit, start, jobs, review, fleet, gate, kit, tasks, models, hosts];

/** The whole command line, with every command loaded. */
export function buildProgram(): Promise<Command> {
  return assemble(GROUPS, () => true);
}
