import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { removeTree } from '../../base/files.ts';
import { codes } from '../support/cli.ts';
import { tempDir } from '../support/repo.ts';
import { survivors } from '../support/supervisor.ts';
import { damageRecord, draw, FAULTS, type Fault, pick, runWithFault, USER_LOCKS } from './faults.ts';
import { attempt, createWorld, filesOf, gitStateOf, lines, SETUP, tracesOf, VERIFY, WORK } from './world.ts';

// FAULT_RUNS=500 runs seeds 0 to 499. To repeat some, add -t 'seed (17|230):'.
const RUNS = Number(process.env.FAULT_RUNS ?? 11);
const KINDS = Object.keys(FAULTS) as Fault[];
const CASES = [
  ...KINDS.map((fault) => ({ fault, target: 'a job' })),
  ...KINDS.filter((fault) => fault !== 'a flood').map((fault) => ({ fault, target: 'apply' })),
];
const FLOOD = 'yes flood | head -c 50000000';

const world = createWorld();
const { agy, json, repo } = world;
const runArgs = (setup = SETUP, verify = VERIFY) => world.runArgs(['--setup', setup, '--verify', verify]);

/** Gives a way back to this moment, which is quicker than making it again. */
function checkpoint(): () => void {
  const folders = [repo.root, agy.env.HOME, agy.env.AGY_GATE_HOME, agy.env.AGY_SIMULATOR];
  const copy = tempDir();
  for (const [number, folder] of folders.entries()) execFileSync('cp', ['-a', folder, join(copy, `${number}`)]);
  return () => {
    for (const [number, folder] of folders.entries()) {
      removeTree(folder);
      execFileSync('cp', ['-a', join(copy, `${number}`), folder]);
    }
  };
}

/** A run without a fault tells how many steps there are, and how it should end. */
async function rehearse() {
  const [beforeJob, gitState] = [checkpoint(), gitStateOf(world)];
  const running = await runWithFault(world, runArgs());
  const { job, tree, attempts } = JSON.parse(running.stdout);
  expect(attempts).toMatchObject([{ verdict: 'rejected' }, { verdict: 'passed' }]);
  repo.write({ 'a.txt': lines('1', 'user') });
  const beforeApply = checkpoint();
  const applying = await runWithFault(world, ['apply', job]);
  expect([repo.read('a.txt'), repo.read('link'), repo.has('old')]).toEqual([lines('fixed', 'user'), 'job\n', false]);
  const steps = { job: running.steps.length, apply: applying.steps.length };
  return { beforeJob, beforeApply, gitState, job, tree, steps, applied: filesOf(world) };
}

let clean: Awaited<ReturnType<typeof rehearse>>;
beforeAll(async () => {
  clean = await rehearse();
});

for (let seed = 0; seed < RUNS; seed++) {
  const { fault, target } = pick(CASES, seed);
  test(`seed ${seed}: ${fault} during ${target}`, async () => {
    await (target === 'apply' ? breakApply : breakJob)(fault, draw(seed));
    expect(gitStateOf(world)).toEqual(clean.gitState);
    expect(survivors(agy)).toEqual([]);
  });
}

type Chance = ReturnType<typeof draw>;

/** Gives what the command reported, where the fault struck, and the record that was damaged, if any. */
async function strike(args: string[], fault: Fault, step: number, how: number) {
  const { exitCode, stdout, steps } = await runWithFault(world, args, { step, ...FAULTS[fault](how) });
  const where = `step ${step} (${steps[step]}) gave ${stdout.slice(0, 400)}`;
  if (exitCode !== undefined) expect(JSON.parse(stdout).exit, where).toBe(exitCode);
  if (fault === 'a held lock' || fault === 'a flood') expect(exitCode, where).toBe(0);
  await expect.poll(() => survivors(agy), { timeout: 10_000, interval: 20 }).toEqual([]);
  for (const lock of USER_LOCKS) rmSync(join(repo.root, lock), { force: true });
  return { exitCode, stdout, where, damaged: fault === 'a damaged record' ? damageRecord(world, how) : undefined };
}

function floodingArgs(how: number): string[] {
  const noise = [
    { stdout: 'flood\n'.repeat(100), times: 500 },
    { stderr: 'x'.repeat(1000), times: 20_000 },
  ];
  if (how % 3 === 0) agy.script({ turns: [attempt('broken', pick(noise, how >> 2)), attempt('fixed')] });
  return pick([runArgs(), runArgs(`${FLOOD}; ${SETUP}`), runArgs(SETUP, `${FLOOD} >&2; ${VERIFY}`)], how);
}

async function breakJob(fault: Fault, { stepOf, how }: Chance) {
  clean.beforeJob();
  const files = filesOf(world);
  const args = fault === 'a flood' ? floodingArgs(how) : runArgs();
  if (fault === 'SIGKILL' && how % 2) args.push('--background');
  const { exitCode, where, damaged } = await strike(args, fault, stepOf(clean.steps.job), how);
  if (fault === 'Ctrl-C') expect([0, 22, undefined], where).toContain(exitCode);
  const worked = agy.calls().some(({ saw }) => saw.some(({ step, ok }) => step === 'write' && ok));

  const listing = await json('list');
  const job = listing.jobs[0]?.job ?? listing.damaged[0]?.path.split('/').at(-2);
  const state = listing.jobs[0]?.state;
  expect(['queued', 'running'], where).not.toContain(state);
  if (exitCode === 0) expect(state, where).toBe('passed');
  expectHonestBranch(state === 'passed');
  if (worked) expect(holdsWork(), where).toBe(true);

  agy.script({ turns: [attempt('fixed')] });
  const earlierCalls = agy.calls().length;
  const result = await (job ? json(state === 'passed' ? 'result' : 'resume', job) : json(...runArgs()));
  const unreadable = damaged !== undefined && codes(result).includes('damaged_record');
  if (unreadable) {
    expect(damaged).toMatch(/^(job|plan|state|result)\.json$/);
    if (worked) expect(holdsWork(), where).toBe(true);
  } else {
    expect(result, `${damaged} ${where}, then ${JSON.stringify(result.reasons)}`).toMatchObject({
      exit: 0,
      tree: clean.tree,
    });
    const nextCall = agy.calls()[earlierCalls];
    if (worked && nextCall) expect(nextCall.saw[0].output, where).toBe('precious\n');
  }
  expectHonestBranch(!unreadable);
  expect(filesOf(world)).toEqual(files);
  await expectCleanUp(job ?? result.job, where, damaged);
}

async function breakApply(fault: Fault, { stepOf, how }: Chance) {
  clean.beforeApply();
  const before = filesOf(world);
  const { exitCode, stdout, where, damaged } = await strike(
    ['apply', clean.job],
    fault,
    stepOf(clean.steps.apply),
    how,
  );
  const after = filesOf(world);
  const admitsHalf = fault === 'a full disk' && stdout.includes('partly_applied');
  if (exitCode !== undefined && !admitsHalf)
    expect(after, where).toMatchObject(exitCode === 0 ? clean.applied : before);
  // Nothing can stop SIGKILL from coming between two files, but each is whole.
  for (const path of Object.keys({ ...before, ...clean.applied }))
    expect([before[path], clean.applied[path]], `${path} ${where}`).toContain(after[path]);

  const again = await json('apply', clean.job);
  if (damaged !== undefined && codes(again).includes('damaged_record')) {
    expect(damaged).toMatch(/^(job|plan|state)\.json$/);
    expect(filesOf(world)).toEqual(after);
  } else {
    expect([again.reasons, filesOf(world)], where).toEqual([[], clean.applied]);
  }
  expectHonestBranch(true);
  await expectCleanUp(clean.job, where, damaged);
}

/** The branch is at the base, which lacks the work, or at the one tree that passes. */
function expectHonestBranch(passed: boolean) {
  const tree = repo.git('for-each-ref', '--format=%(tree)', 'refs/heads/agy');
  if (passed) expect(tree).toBe(clean.tree);
  else if (tree && tree !== clean.tree) expect(repo.git('ls-tree', tree, WORK)).toBe('');
}

/** Whether a ref or a leased workspace has the worker's file. An idle one may be reset at any time. */
function holdsWork(): boolean {
  return (
    repo.sh(`for ref in $(git for-each-ref --format='%(refname)' refs/agy-gate); do git ls-tree $ref ${WORK}; done
    for slot in "${agy.env.AGY_GATE_HOME}"/workspaces/*; do [ -L $slot/lease ] && ls $slot/files/*/${WORK} || :; done`) !==
    ''
  );
}

async function expectCleanUp(job: string, where: string, damaged?: string) {
  const { exit, notes } = await json('discard', job, ...(damaged ? ['--force'] : []));
  expect([exit, (await json('gc')).exit], where).toEqual([0, 0]);
  // With its records unreadable, what a job has in the repository is left there, and the user is told.
  if (!damaged || notes.length === 0) expect(tracesOf(world), where).toEqual([]);
}
