import { expect, test } from 'vitest';
import { planWorker } from '../../src/job/worker-plan.ts';
import { findPersona, listProfiles } from '../../src/models/index.ts';
import { SHAPES } from '../../src/profiles/fit.ts';
import { ProfileSchema } from '../../src/profiles/schema.ts';
import { codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';

const EDIT = { mode: 'edit', subject: 'Work' } as const;

test('each profile names a persona that may do its mode, and can hold nothing that grants or runs', async () => {
  const profiles = await listProfiles();
  expect(profiles).toHaveLength(5);
  for (const { persona, mode } of profiles) expect((await findPersona(persona)).modes).toContain(mode);
  for (const key of ['verify', 'model', 'sandbox']) {
    expect(ProfileSchema.safeParse({ ...profiles[0], [key]: 'x' }).success).toBe(false);
  }
});

test('tells the shapes of paths apart', () => {
  const tests = [
    'test',
    './tests/**',
    'packages/*/test/',
    '**/*.test.ts',
    '**/*.{test,spec}.*',
    '**/*_test.go',
    '**/test_*.py',
    'src/test/java',
    'spec/',
    '**/__tests__/**',
  ];
  const sources = ['src', 'src/**/*.ts', '{src,test}/', 'latest/', 'src/contest.ts', '**/*.py', '*'];
  const everything = ['.', './', '**', '**/*', '**/*.*'];
  const all = [...tests, ...sources, ...everything];
  expect(all.filter(SHAPES.tests.fits)).toEqual(tests);
  expect(all.filter(SHAPES.bounded.fits)).toEqual([...tests, ...sources]);
});

test.each([
  [{ profile: 'bounded-test-backfill', verify: 'x' }, /needs --only GLOB\./],
  [{ profile: 'bug-fix', verify: 'x', prove: 'seen' }, /needs --prove fix/],
  [{ profile: 'diff-review' }, /is for `agy-gate review`/],
  [{ profile: '../package' }, /no profile/],
  [{ profile: 'mechanical-edit', only: 'src', verify: 'x', persona: 'verifier' }, /is read-only/],
] as const)('refuses %j', async (request, message) => {
  await expect(planWorker(request, {}, EDIT)).rejects.toThrow(message);
});

test('a job takes its inputs from flags or configuration, and is refused before agy starts', async () => {
  const { run, agy } = project([writes({ 'test/a.txt': 'x' })], { '.agy-gate.yaml': 'only: test/\n' });
  expect(codes(await run('--profile', 'bounded-test-backfill', '--only', 'src'))).toEqual(['profile_path_shape']);
  // The profile adds --prove tested, for which a verifier that runs no test is not enough.
  expect(codes(await run('--profile', 'bounded-test-backfill'))).toEqual(['probes_not_measured']);
  expect(agy.calls().map(({ prompt }) => prompt)).toEqual([expect.stringMatching(/^You write tests/)]);
});
