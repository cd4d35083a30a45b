import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Applied } from '../../../src/edit/apply/apply.ts';
import { editablePaths } from '../../repositories/edits.ts';
import { writeAll } from '../../repositories/shelf.ts';
import type { Case, Trial } from '../case.ts';
import { agyGate, expectEqual } from '../trials.ts';
import { editJob } from './run.ts';

/** The job adds a line at the end of each file. The user has added one at the start of each, or of none. */
export const APPLY_CASE: Case = {
  name: 'apply',
  unit: 'edited file',
  sizes: [50, 500],
  targets: [{ size: 500, rival: 'untouched', withinTimes: 3 }],
  async prepare(stage) {
    const { machine, shelf, size } = stage;
    const project = await shelf.ownProject(Math.max(2000, 2 * size), machine.folder);
    const paths = await editablePaths(project.root, size);
    const read = (path: string): string => readFileSync(join(project.root, path), 'utf8');
    const originals = paths.map((path) => [path, read(path)] as const);
    const { job } = (await editJob(stage, { ...project, paths })).result;
    const applyOver =
      (usersLine: () => string): Trial =>
      async () => {
        const line = usersLine();
        rmSync(join(machine.env.AGY_GATE_HOME, 'jobs', job, 'applied.json'), { force: true });
        writeAll(
          project.root,
          originals.map(([path, text]) => [path, line + text]),
        );
        const run = await agyGate<Applied>(machine, ['apply', job, '--no-recheck']);
        const merged = originals.filter(([path, text]) => read(path).startsWith(`${line}${text}\n//`));
        expectEqual('The number of files with both changes', merged.length, size);
        return run;
      };
    // New each time, so that git has none of the objects yet.
    return { 'agy-gate': applyOver(() => `// ${Date.now()}\n`), untouched: applyOver(() => '') };
  },
};
