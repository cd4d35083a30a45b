import { randomUUID } from 'node:crypto';
import { parse } from 'node:path';
import type { FleetResult } from '../../../src/fleet/result.ts';
import { editablePaths, edited } from '../../repositories/edits.ts';
import { plainGit } from '../../repositories/git.ts';
import type { Case } from '../case.ts';
import { agyGate, expectEqual, gitWorktree } from '../trials.ts';

const FLEET_RUN: Case = {
  name: 'fleet-run',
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

const FILES_PER_LANE = 50;

/** Lanes and files grow together. Each lane names its file and any test of it, and the last shares the first's. */
const FLEET_PLAN: Case = {
  name: 'fleet-plan',
  unit: 'lane',
  sizes: [100, 1000],
  async prepare({ shelf, machine, sandbox, size }) {
    const { root } = await shelf.project(FILES_PER_LANE * size);
    const files = (await editablePaths(root, size)).map((path) => parse(path));
    const scopes = files.map(({ base, name }) => [`**/${base}`, `**/${name}.test.*`]);
    const jobs = scopes.with(-1, [`**/${files[0]?.name}.*`]).map((only) => ({ only, task: 'Comment.' }));
    const file = machine.write('fleet.yaml', { verify: 'true', jobs });
    return {
      'agy-gate': async () => {
        const args = ['fleet', file, '--repo', root, '--sandbox', sandbox, '--dry-run'];
        const run = await agyGate<{ jobs: unknown[]; notes: string[] }>(machine, args);
        expectEqual('The number of lanes', run.result.jobs.length, size);
        const overlap = `Scopes overlap: 1 and ${size} may each change ${files[0]?.dir}/${files[0]?.base}.`;
        expectEqual('The notes', run.result.notes, [overlap]);
        return run;
      },
    };
  },
};

const COMBINED_LANES = 3;
/** With these names, 6,000 files are more than a worker's envelope could list. */
const LONG_NAME = 'note'.repeat(40);

const FLEET_COMBINE: Case = {
  name: 'fleet-combine',
  unit: 'new file',
  sizes: [600, 6000],
  async prepare({ shelf, machine, sandbox, size }) {
    const { root } = await shelf.ownProject(200, machine.folder);
    const folders = Array.from({ length: COMBINED_LANES }, (_, lane) => `notes-${lane}`);
    const paths = Array.from({ length: size }, (_, at) => `${folders[at % COMBINED_LANES]}/${LONG_NAME}-${at}.txt`);
    const jobs = folders.map((only) => ({ only, task: `Fill ${only}.` }));
    const turns = jobs.map(({ only, task }) => ({
      when: task,
      steps: [{ write: Object.fromEntries(paths.filter((path) => path.startsWith(only)).map((path) => [path, path])) }],
    }));
    machine.script({ turns });
    const file = machine.write('fleet.yaml', { verify: 'true', jobs });
    return {
      'agy-gate': async () => {
        const args = ['fleet', file, '--repo', root, '--sandbox', sandbox, '--fresh', '--combine'];
        const run = await agyGate<FleetResult>(machine, args);
        const combined = await plainGit(root).fields([
          'diff-tree',
          '-r',
          '-z',
          '--name-only',
          'HEAD',
          `agy/${run.result.combined?.job}`,
        ]);
        expectEqual('The number of combined files', combined.length, size);
        return run;
      },
    };
  },
};

export const FLEET_CASES = [FLEET_RUN, FLEET_PLAN, FLEET_COMBINE];
