import { randomUUID } from 'node:crypto';
import type { FleetResult } from '../../../src/fleet/result.ts';
import { editablePaths, edited } from '../../repositories/edits.ts';
import type { Case } from '../case.ts';
import { agyGate, expectEqual, gitWorktree } from '../trials.ts';

export const FLEET_CASE: Case = {
  name: 'fleet',
  unit: 'lane',
  sizes: [4, 40],
  async prepare({ shelf, machine, sandbox, size }) {
    const { root } = await shelf.project(Math.max(2000, 2 * size));
    const lanes = (await editablePaths(root, size)).map((path, at) => ({ only: path, task: `Lane ${at}: comment.` }));
    const file = machine.write('fleet.yaml', { verify: 'true', jobs: lanes });
    return {
      'agy-gate': async () => {
        const turns = lanes.map(({ only, task }) => ({
          when: task,
          steps: [{ write: Object.fromEntries([edited(root, only, randomUUID())]) }],
        }));
        machine.script({ turns });
        const run = await agyGate<FleetResult>(machine, [
          'fleet',
          file,
          '--repo',
          root,
          '--sandbox',
          sandbox,
          '--fresh',
        ]);
        const done = run.result.jobs.filter(
          (lane) => lane.verdict === 'passed' && !lane.skipped && lane.attempts === 1,
        );
        expectEqual('The number of lanes that ran and passed', done.length, size);
        return run;
      },
      'git worktree': gitWorktree(machine, root, size),
    };
  },
};
