import fs, { cpSync, readFileSync, rmSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outcomeOf } from '../../base/outcome.ts';
import { applyJob } from '../../src/edit/apply/apply.ts';
import { project, writes } from '../support/job.ts';
import { tempDir } from '../support/repo.ts';

// SEQUENCES=2000 runs that many, and SEED picks others.
const [SEQUENCES, SEED] = [Number(process.env.SEQUENCES ?? 12), Number(process.env.SEED ?? 1)];

// Files are lists of look-alike blocks, as test files are, which is what misleads a merge.
type Blocks = Record<string, string[]>;
const PATHS = ['one.txt', 'two.txt'];
const textOf = (names: string[]) => names.map((name) => `it('${name}', {\n  check('${name}');\n});\n\n`).join('');
const filesOf = (blocks: Blocks) => Object.fromEntries(PATHS.map((path) => [path, textOf(blocks[path])]));
const blocks = (one: string, two: string): Blocks => ({ 'one.txt': one.split(' '), 'two.txt': two.split(' ') });

const BASE = blocks('b1 b2 b3 b4', 'b5 b6 b7 b8');
/** Each job's attempts. */
const JOBS = [
  [
    blocks('b1 b2 b3 b4 j1', 'b5 b6 b7 b8 j2'),
    blocks('b1 b2 b3 b4 j1 j3', 'b5 b6 b7 b8 j2'),
    blocks('b1 b2 b3 b4 j3', 'j4 b5 b6 b7 b8 j2'),
  ],
  [
    blocks('j1 b1 b2 b3 b4', 'b5 b6 j2 b7 b8'),
    blocks('j1 b1 b2 b3 b4 j3', 'b5 b6 b7 b8'),
    blocks('j4 b1 b2 b3 b4 j3', 'b5 b6 j2 b7 b8'),
  ],
];
/** Neither the job's j2 nor the user's clash fails without the other. */
const CHECK = '! grep -q j2 two.txt || ! grep -q clash one.txt\n';
const passes = (held: Blocks) => !(held['two.txt'].includes('j2') && held['one.txt'].includes('clash'));

const chance = fc.noBias(fc.nat(999));
const kinds = [
  'add',
  'add',
  'delete',
  'delete',
  'clash',
  'commit',
  'undo',
  'continue',
  'continue',
  'kill',
  'kill',
  'apply',
  'apply',
];
const step = fc.record({ kind: fc.noBias(fc.constantFrom(...kinds)), path: fc.constantFrom(...PATHS), at: chance });
const sequence = fc.record({ job: fc.nat(JOBS.length - 1), steps: fc.array(step, { minLength: 4, maxLength: 8 }) });

/** A worker never sees the user's later edits, so each `continue` is run once, and its records are played back. */
async function createWorld() {
  const { agy, json, repo, run } = project([], { ...filesOf(BASE), 'check.sh': CHECK });
  const folderOf = (job: string) => join(agy.env.AGY_GATE_HOME, 'jobs', job);
  const jobs = [];
  for (const attempts of JOBS) {
    agy.script({ turns: attempts.map((attempt) => writes(filesOf(attempt))) });
    const { job } = await run('--verify', 'sh check.sh', '--sandbox', 'off');
    const records: string[] = [];
    for (const [number] of attempts.entries()) {
      expect((await (number === 0 ? json('result', job) : json('continue', job, `More ${number}`))).exit).toBe(0);
      records.push(tempDir());
      cpSync(folderOf(job), records[number], { recursive: true, filter: (path) => !/owner|gemini/.test(path) });
    }
    jobs.push({ job, attempts, records, folder: folderOf(job) });
  }
  agy.use();
  return { repo, jobs, home: agy.env.AGY_GATE_HOME };
}

/** From the given write to the user's files or the journal onwards, nothing more is written, as after SIGKILL. */
async function dying<T>(root: string, writesLeft: number, work: () => Promise<T>): Promise<T | undefined> {
  const names = ['renameSync', 'linkSync', 'rmSync', 'writeFileSync', 'mkdirSync', 'symlinkSync', 'chmodSync'] as const;
  const originals = Object.fromEntries(names.map((name) => [name, fs[name]]));
  let left = writesLeft;
  for (const name of names) {
    fs[name] = ((...args: unknown[]) => {
      const counts =
        name === 'renameSync' && args.some((path) => `${path}`.startsWith(root) || /appl\w+\.json$/.test(`${path}`));
      if (left < 0 || (counts && --left < 0)) throw new Error('killed');
      return (originals[name] as (...args: unknown[]) => unknown)(...args);
    }) as never;
  }
  syncBuiltinESMExports();
  const result = await work();
  Object.assign(fs, originals);
  syncBuiltinESMExports();
  return left < 0 ? undefined : result;
}

test('edits, commits, follow-ups, applies and kills lose nothing and double nothing', {
  timeout: 120_000 + SEQUENCES * 20_000,
}, async () => {
  const { repo, jobs, home } = await createWorld();
  const tally: Record<string, number> = {};
  const read = (): Blocks => {
    const texts = PATHS.map((path) => readFileSync(join(repo.root, path), 'utf8'));
    const held = texts.map((text) => [...text.matchAll(/^it\('(\w+)'/gm)].map(([, name]) => name));
    expect(texts).toEqual(held.map(textOf));
    return Object.fromEntries(PATHS.map((path, at) => [path, held[at]]));
  };

  async function apply(job: string, wanted: Blocks, killAt = Infinity) {
    const before = read();
    const result = await dying(repo.root, killAt, () => applyJob(job).catch(outcomeOf));
    const after = read();
    const outcome = result
      ? `exit ${result.exit}${'rechecked' in result && result.rechecked ? ', gated' : ''}`
      : 'killed';
    tally[outcome] = (tally[outcome] ?? 0) + 1;
    for (const path of PATHS) {
      const [users, usersBefore] = [after, before].map((held) => held[path].filter((name) => !name.startsWith('j')));
      expect(users).toEqual(usersBefore);
      expect(after[path]).toEqual([...new Set(after[path])]);
    }
    // The dead process's claims bear our own id.
    if (!result) for (const folder of [`jobs/${job}/owner`, 'locks']) rmSync(join(home, folder), { recursive: true });
    else if (result.exit !== 0)
      expect([['apply_refused', 'merge_fails'].includes(result.reasons[0].code) || result.reasons, after]).toEqual([
        true,
        before,
      ]);
    else {
      expect(passes(after) || !passes(before)).toBe(true);
      const own = (held: Blocks) => PATHS.map((path) => held[path].filter((name) => name.startsWith('j')).sort());
      if ('notes' in result && !result.notes.some((note) => note.includes('keeps your version')))
        expect(own(after)).toEqual(own(wanted));
    }
  }

  for (const [number, { job: choice, steps }] of fc.sample(sequence, { seed: SEED, numRuns: SEQUENCES }).entries()) {
    const { job, attempts, records, folder } = jobs[choice];
    repo.sh(`git reset -q --hard ${repo.base}; rm -rf .agy-gate-apply ${folder}/appl*.json`);
    let attempt = 0;
    cpSync(records[attempt], folder, { recursive: true });
    try {
      for (const [turn, { kind, path, at }] of [...steps, { kind: 'apply', path: '', at: 0 }].entries()) {
        const held = read();
        if (kind === 'add') held[path].splice(at % (held[path].length + 1), 0, `u${turn}`);
        if (kind === 'delete') held[path].splice(at % held[path].length, held[path].length > 1 ? 1 : 0);
        if (kind === 'clash' && !held['one.txt'].includes('clash')) held['one.txt'].splice(2, 0, 'clash');
        repo.write(filesOf(held));
        if (kind === 'commit') repo.git('commit', '-qam', 'Mine', '--allow-empty');
        if (kind === 'undo') repo.git('checkout', '-q', path);
        if (kind === 'continue' && attempt < records.length - 1)
          cpSync(records[++attempt], folder, { recursive: true });
        if (kind === 'apply' || kind === 'kill')
          await apply(job, attempts[attempt], kind === 'kill' ? at % 5 : undefined);
      }
    } catch (cause) {
      throw new Error(`Sequence ${number} of job ${choice}: ${JSON.stringify(steps)} left ${JSON.stringify(read())}`, {
        cause,
      });
    }
    if (process.env.SEQUENCES && number % 50 === 49) process.stderr.write(`${number + 1}: ${JSON.stringify(tally)}\n`);
  }
  expect(Object.keys(tally)).toEqual(expect.arrayContaining(['exit 0, gated', 'killed']));
});
