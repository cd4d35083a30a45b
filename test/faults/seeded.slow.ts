import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { removeTree } from '../../base/files.ts';
import { codes } from '../support/cli.ts';
import { tempDir } from '../support/repo.ts';
import { jobFile, survivors } from '../support/supervisor.ts';
import { damageRecord, draw, FAULTS, type Fault, pick, runWithFault, USER_LOCKS } from './faults.ts';
import { attempt, createWorld, filesOf, gitStateOf, lines, SETUP, tracesOf, VERIFY, WORK } from './world.ts';

// FAULT_RUNS=500 runs seeds 0 to 499. To repeat some, add -t 'seed (17|230):'.
const RUNS = Number(process.env.FAULT_RUNS ?? 10);
const KINDS = Object.keys(FAULTS) as Fault[];
const TARGETS = { 'a job': breakJob, apply: breakApply, recheck: breakRecheck, approve: breakApprove, land: breakLand };
// Five targets and six faults, so every 30 seeds give each pair once.
const caseOf = (seed: number) => {
  const [fault, target] = [pick(KINDS, seed), pick(Object.keys(TARGETS) as (keyof typeof TARGETS)[], seed)];
  return { fault, target: fault === 'a flood' ? ('a job' as const) : target };
};
const PROTECT = ['--protect', 'b.txt'];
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
    agy.forgetCalls();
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
  const applied = filesOf(world);
  beforeApply();
  const landing = await runWithFault(world, ['land', job]);
  beforeApply();
  const rechecking = await runWithFault(world, ['recheck', job, ...PROTECT]);
  const beforeApprove = checkpoint();
  const approving = await runWithFault(world, ['approve', job]);
  expect([landing, rechecking, approving].map(({ exitCode }) => exitCode)).toEqual([0, 15, 0]);
  const runs = { job: running, apply: applying, land: landing, recheck: rechecking, approve: approving };
  const steps = Object.fromEntries(Object.entries(runs).map(([name, run]) => [name, run.steps.length]));
  return {
    beforeJob,
    beforeApply,
    beforeApprove,
    gitState,
    job,
    tree,
    steps,
    applied,
    landed: JSON.parse(landing.stdout).tree,
  };
}

let clean: Awaited<ReturnType<typeof rehearse>>;
beforeAll(async () => {
  clean = await rehearse();
}, 300_000);

for (let seed = 0; seed < RUNS; seed++) {
  const { fault, target } = caseOf(seed);
  test(`seed ${seed}: ${fault} during ${target}`, async () => {
    await TARGETS[target](fault, draw(seed));
    expect(gitStateOf(world)).toEqual(clean.gitState);
    expect(survivors(agy)).toEqual([]);
  });
}

type Chance = ReturnType<typeof draw>;

/** Gives what the command reported, where the fault struck, and the record that was damaged, if any. */
async function strike(args: string[], fault: Fault, step: number, how: number, usualExit = 0) {
  const { exitCode, stdout, steps } = await runWithFault(world, args, { step, ...FAULTS[fault](how) });
  const where = `step ${step} (${steps[step]}) gave ${stdout.slice(0, 400)}`;
  if (exitCode !== undefined) expect(JSON.parse(stdout).exit, where).toBe(exitCode);
  if (fault === 'a held lock' || fault === 'a flood') expect(exitCode, where).toBe(usualExit);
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
  expectPrivateBranch();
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
  expectPrivateBranch();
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
  const isHalf = [before, clean.applied].every((whole) =>
    ['a.txt', 'b.txt', WORK].some((path) => after[path] !== whole[path]),
  );
  if (isHalf && !damaged) expect((await json('status', clean.job)).partly_applied, where).toBe(true);
  // Nothing can stop SIGKILL from coming between two files, but each is whole.
  for (const path of Object.keys({ ...before, ...clean.applied }))
    expect([before[path], clean.applied[path]], `${path} ${where}`).toContain(after[path]);

  const again = await json('apply', clean.job);
  if (damaged !== undefined && codes(again).includes('damaged_record')) {
    expect(damaged).toMatch(/^(job|plan|state|applied|applying)\.json$/);
    expect(filesOf(world)).toEqual(after);
  } else {
    expect([again.reasons, filesOf(world)], where).toEqual([[], clean.applied]);
  }
  expectPrivateBranch();
  await expectCleanUp(clean.job, where, damaged);
}

/** Resumes a job that a fault has left without a verdict, and gives its result. */
async function settled() {
  const { state } = await json('status', clean.job);
  return json(['passed', 'held'].includes(state) ? 'result' : 'resume', clean.job);
}

/** A damaged record may stop a command, if that says so and the work is still in git. */
function isStoppedBy(damaged: string | undefined, result: { reasons: { code: string }[] }): boolean {
  const isStopped =
    damaged !== undefined && codes(result).some((code) => /^(damaged_record|malformed_receipt)$/.test(code));
  if (isStopped) expect(holdsWork()).toBe(true);
  return isStopped;
}

async function breakRecheck(fault: Fault, { stepOf, how }: Chance) {
  clean.beforeApply();
  const [files, calls, args] = [filesOf(world), agy.calls().length, ['recheck', clean.job, ...PROTECT]];
  const { exitCode, where, damaged } = await strike(args, fault, stepOf(clean.steps.recheck), how, 15);
  expect(exitCode, where).not.toBe(0);
  let result = await settled();
  // A pass is right only if the new terms were never stored.
  if (result.exit === 0) {
    if (!damaged) expect(readFileSync(jobFile(agy, clean.job, 'plan.json'), 'utf8'), where).toContain('"protect":[]');
    result = await json(...args);
  }
  if (!isStoppedBy(damaged, result))
    expect(result, `${damaged} ${where}`).toMatchObject({ exit: 15, tree: clean.tree });
  expect([filesOf(world), agy.calls().length]).toEqual([files, calls]);
  expectPrivateBranch();
  await expectCleanUp(clean.job, where, damaged);
}

async function breakApprove(fault: Fault, { stepOf, how }: Chance) {
  clean.beforeApprove();
  const { exitCode, where, damaged } = await strike(['approve', clean.job], fault, stepOf(clean.steps.approve), how);
  let result = await settled();
  if (exitCode === 0 && !damaged) expect(result.exit, where).toBe(0);
  if (result.exit === 15) result = await json('approve', clean.job);
  if (!isStoppedBy(damaged, result)) {
    expect(result, `${damaged} ${where}`).toMatchObject({
      exit: 0,
      tree: clean.tree,
      approval: { holds: [{ path: 'b.txt' }] },
    });
    if (!damaged) expect(JSON.parse(readFileSync(result.receipt, 'utf8')).approval.holds).toHaveLength(1);
  }
  expectPrivateBranch();
  await expectCleanUp(clean.job, where, damaged);
}

async function breakLand(fault: Fault, { stepOf, how }: Chance) {
  clean.beforeApply();
  const files = filesOf(world);
  const { exitCode, where, damaged } = await strike(['land', clean.job], fault, stepOf(clean.steps.land), how);
  const trees = () => repo.git('for-each-ref', '--format=%(tree)', `refs/heads/${clean.job}*`);
  expect(exitCode === 0 ? [clean.landed] : ['', clean.landed], where).toContain(trees());
  const again = await json('land', clean.job);
  if (!isStoppedBy(damaged, again)) {
    expect([again.reasons, trees()], `${damaged} ${where}`).toEqual([[], clean.landed]);
    expect(readFileSync(again.body, 'utf8')).toContain(clean.landed);
  }
  expect(filesOf(world)).toEqual(files);
  expectPrivateBranch();
  await expectCleanUp(clean.job, where, damaged);
}

/** The job began from uncommitted work, so at no moment may its branch leave HEAD. */
function expectPrivateBranch() {
  expect(['', repo.git('rev-parse', 'HEAD')]).toContain(
    repo.git('for-each-ref', '--format=%(objectname)', 'refs/heads/agy'),
  );
}

/** Whether a ref or a leased workspace has the worker's file. An idle one may be reset at any time. */
function holdsWork(): boolean {
  return (
    repo.sh(`for ref in $(git for-each-ref --format='%(refname)' refs/agy-gate 'refs/agy-gate.*'); do git ls-tree $ref ${WORK}; done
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
