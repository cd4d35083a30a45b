import { expect, test } from 'vitest';
import { codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { CART, finding, report } from '../support/review.ts';

const MENDED = CART.replace('<=', '<');
const reviews = (when: string, findings: unknown[]) => ({ when, structured: report(findings) });
const works = (content: string) => ({ when: '# Task', ...writes({ 'cart.js': content }) });
const FILES = { 'cart.js': 'export function total() {}\n' };

test("a review's finding goes back as a repair, and the mended work passes", async () => {
  const turns = [works(CART), works(MENDED), reviews('i <= items', [finding()]), reviews('i < items', [])];
  const { agy, run } = project(turns, FILES);
  const { exit, attempts } = await run('--review');
  expect([exit, attempts.map(codes)]).toEqual([0, [['review_finding'], []]]);
  expect(agy.calls()[2]).toMatchObject({
    prompt: expect.stringContaining('The loop runs once too often'),
    conversation: agy.calls()[0].conversation,
  });
});

test('what remains is held, and neither the same tree again nor a recheck gets a second opinion', async () => {
  const { agy, json, run } = project([works(CART), works(CART), reviews('i <= items', [finding()])], FILES);
  const held = await run('--review');
  expect([held.exit, held.attempts.length, codes(await json('recheck', held.job))]).toEqual([
    15,
    2,
    ['review_finding'],
  ]);
  expect([(await json('approve', held.job)).exit, agy.calls().length]).toEqual([0, 3]);
});

test('work that was never reviewed does not pass by a recheck', async () => {
  const { json, run } = project([works(CART)], FILES);
  const { job } = await run('--review', '--only', 'src/', '--repairs', '0');
  expect(codes(await json('recheck', job, '--only', 'cart.js'))).toEqual(['not_reviewed']);
});
