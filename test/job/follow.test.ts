import { expect, onTestFinished, test, vi } from 'vitest';
import { followJobs } from '../../src/job/follow.ts';
import { updateRecord } from '../../src/job/store.ts';
import { project, writes } from '../support/job.ts';

test('a job that has ended is read again only once it changes', async () => {
  const { agy, json, run } = project([writes({ 'a.txt': 'new\n' })]);
  const { job } = await run();
  vi.stubEnv('AGY_GATE_HOME', agy.env.AGY_GATE_HOME);
  const list = followJobs();
  const states = () => {
    // Only change times that are some seconds old are believed.
    vi.setSystemTime(vi.getRealSystemTime() + 60_000);
    return list().map(({ state }) => state);
  };
  onTestFinished(() => void vi.useRealTimers());
  expect(states()).toEqual(['passed']);
  expect(list()).toBe(list());
  updateRecord(job, { state: 'running', ended_at: undefined });
  expect(states()).toEqual(['interrupted']);
  await json('discard', job);
  expect(states()).toEqual([]);
});
