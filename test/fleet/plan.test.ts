import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Failure, outcomeOf } from '../../base/outcome.ts';
import { type Fleet, planFleet } from '../../src/fleet/index.ts';
import { describeLanes } from '../../src/fleet/render.ts';
import { simulate } from '../support/agy.ts';
import { createRepo } from '../support/repo.ts';
import { fleetFile, lane } from './support.ts';

const FILES = { 'src/a.ts': '', 'src/[id] b.ts': '', 'docs/x.md': '' };

function planner() {
  simulate({ turns: [] }).use();
  const repo = createRepo(FILES);
  const plan = (source: string | Fleet, options = {}) => planFleet(source, { repo: repo.root, ...options });
  const complaints = async (text: string) => {
    const { exit, reasons } = await plan(fleetFile(text)).then(
      () => expect.unreachable(),
      (error: Failure) => outcomeOf(error),
    );
    expect(exit).toBe(64);
    return reasons.slice(1).map(({ message }) => message);
  };
  return { repo, plan, complaints };
}

test('every fault in the shape of a file is reported with its line', async () => {
  const { complaints } = planner();
  expect(
    await complaints('verify: "true"\njobs:\n  - id: a\n    task: x\n    repairs: many\n  - id: b\n    verfy: x\n'),
  ).toEqual([expect.stringMatching(/^line 5: jobs.0.repairs/), expect.stringMatching(/^line 7: "verfy" is not a key/)]);
  expect(
    await complaints('sandbox: off\njobs:\n  - {id: a, task: x}\n  - id: a\n    task: y\n    network: true\n'),
  ).toEqual([
    expect.stringMatching(/^line 1: .*may not loosen/),
    expect.stringMatching(/^line 6: .*may not loosen/),
    expect.stringMatching(/^line 4: .*Another lane is called "a"/),
  ]);
});

test.each(['{file}', '{dir}/x', '[test/{name}]'])(
  'a placeholder that YAML misreads, as in %s, gets a hint',
  async (only) => {
    const said = await planner().complaints(`each: src/*\ntask: x\nonly: ${only}\n`);
    expect([said[0], said.at(-1)]).toEqual([expect.stringMatching(/^line 3/), expect.stringMatching(/quote a value/)]);
  },
);

test('faults that only planning finds have their lines too', async () => {
  const lanes = [
    '{task: x, each: "lib/*"}',
    '{id: b}',
    '{task: x, only: ../up}',
    '{task: x, verify: []}',
    '{mode: review, only: src}',
    '{task: x, base: main}',
  ];
  expect(await planner().complaints(`verify: "true"\njobs:\n${lanes.map((text) => `  - ${text}\n`).join('')}`)).toEqual(
    [
      expect.stringMatching(/^line 3: .*matches no file/),
      expect.stringMatching(/^line 4: .*needs a `task`/),
      expect.stringMatching(/^line 5: .*Cannot use the pattern/),
      expect.stringMatching(/^line 6: .*needs `verify`/),
      expect.stringMatching(/^line 7: .*"only" means nothing to a lane in review mode/),
      expect.stringMatching(/^line 8: .*share the top-level `base`/),
    ],
  );
});

test('each repeats a lane for the files that the user sees, from a file as Windows saves it', async () => {
  const { plan, repo } = planner();
  repo.write({ 'src/new.ts': '', 'src/a.ts': null });
  const text =
    '\uFEFFverify: check {file}\r\njobs:\r\n  - id: t\r\n    each: src/*.ts\r\n    task: Test {file}\r\n    only: test/{stem}.test.ts\r\n';
  const planned = await plan(fleetFile(text));
  expect(describeLanes(planned)).toEqual([
    {
      id: 't:src/[id] b.ts',
      mode: 'edit',
      title: 'Test "src/[id] b.ts"',
      only: ['test/\\[id\\] b.test.ts'],
      verify: ["check 'src/[id] b.ts'"],
    },
    {
      id: 't:src/new.ts',
      mode: 'edit',
      title: 'Test src/new.ts',
      only: ['test/new.test.ts'],
      verify: ['check src/new.ts'],
    },
  ]);
  expect(planned.lanes.map((each) => 'base' in each.plan && each.plan.base)).toEqual([planned.base, planned.base]);
  expect(planned.notes).toEqual([]);
});

test('a lane outranks the defaults, and a flag outranks both', async () => {
  const { plan } = planner();
  const fleet = {
    verify: 'true',
    repairs: 1,
    timeout: '1m',
    jobs: [lane('a'), lane('b', { repairs: 5, timeout: '2m', sandbox: 'on' })],
  };
  const { lanes } = await plan(fleet, { timeout: '3m', sandbox: 'off', network: true });
  expect(lanes.map((each) => each.plan)).toMatchObject(
    [1, 5].map((repairs) => ({ repairs, network: true, worker: { timeout_ms: 180_000, sandbox: undefined } })),
  );
});

test('only the caller can raise the limit on agy runs', async () => {
  const { plan } = planner();
  const fleet = { verify: 'true', concurrency: 8, jobs: [lane('a')] };
  expect(await plan(fleet)).toMatchObject({ concurrency: 3, notes: [expect.stringContaining('--concurrency 8')] });
  expect(await plan(fleet, { concurrency: 8 })).toMatchObject({
    concurrency: 8,
    lanes: [{ plan: { worker: { concurrency: 8 } } }],
  });
});

test('overlaps are found through files, through folders that do not exist yet, and where there is no scope', async () => {
  const scopes = { a: 'src/*.ts', b: '**/a.*', c: 'new/', d: 'new/deep/', e: 'docs/', f: [] };
  const { notes } = await planner().plan({
    verify: 'true',
    jobs: Object.entries(scopes).map(([id, only]) => lane(id, { only })),
  });
  expect(notes).toEqual([
    'Without `only`, f may overlap with any other lane.',
    'Scopes overlap: a and b may each change src/a.ts.',
    'Scopes overlap: c and d may each change new/deep/.',
  ]);
});

test.each(['0/2', '3/2', '1', 'a/b'])('--shard %s is refused', async (shard) => {
  await expect(planner().plan({ jobs: [lane('a')] }, { shard })).rejects.toThrow(/is not I\/N/);
});

test('any file gives lanes with ids of their own, or a usage error', async () => {
  const { plan } = planner();
  const lines = [
    '  - id: a',
    '  - id: b',
    '  - each: src/*',
    '    task: Do {file}',
    '    task: Do',
    '    mode: review',
  ];
  const rest = fc.array(fc.constantFrom(...lines, '    only: [', '    repairs: -1', 'sandbox: off', ''), {
    maxLength: 4,
  });
  const property = fc.asyncProperty(rest, async (more) => {
    const text = ['verify: "true"', 'jobs:', '  - id: a', '    task: First', ...more].join('\n');
    const ids = await plan(fleetFile(text)).then(
      ({ lanes }) => lanes.map(({ id }) => id),
      (error) => void expect(outcomeOf(error).exit).toBe(64),
    );
    if (ids) expect([...new Set(['a', ...ids])]).toEqual(ids);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
