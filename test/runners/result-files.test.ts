import { expect, test } from 'vitest';
import { completeness, count, messageOf, project, results } from './support.ts';

const XML = `\uFEFF<?xml version="1.0"?>\r
<testsuites><testsuite name="Cart" file="spec/cart.rb">
  <testcase classname="Cart" name="adds &amp; 007"><system-out>&lt;failure/&gt;</system-out></testcase>
  <testcase classname="Cart" name="rounds"><failure message="1 &lt; 2&#10;really"/></testcase>
  <testcase classname="Cart" name="crashes"><failure type="NoMethodError"><![CDATA[no <total>]]></failure></testcase>
  <testsuite name="later"><testcase name="one"><skipped/></testcase></testsuite>
</testsuite></testsuites>`;
const OPTIONS = { results: ['out/**/*.xml'] };

test('JUnit XML that the command writes is read', async () => {
  const run = await project({ 'made.xml': XML, 'out/x/keep': '' }).observe('cp -p made.xml out/x/a.xml', OPTIONS);
  expect(results(run)).toEqual([
    'spec/cart.rb: Cart > adds & 007: passed',
    'spec/cart.rb: Cart > rounds: assertion',
    'spec/cart.rb: Cart > crashes: error',
    'spec/cart.rb: Cart > later > one: skipped',
  ]);
  expect([messageOf(run, 'Cart > rounds'), messageOf(run, 'Cart > crashes')]).toEqual(['1 < 2\nreally', 'no <total>']);
  expect([run.resultFiles, completeness(run)]).toEqual([['out/x/a.xml'], [true]]);
});

test('a file from before is read only if it is written again', async () => {
  const { observe } = project({ 'made.xml': XML, 'out/a.xml': XML });
  expect((await observe('true', OPTIONS)).reports).toEqual([]);
  expect((await observe('sleep 0.02; cp made.xml out/a.xml', OPTIONS)).reports).toHaveLength(1);
});

test('a file that is cut short is no report, and spoils that of its neighbours', async () => {
  const { observe } = project({ 'made.xml': XML, 'out/keep': '' });
  expect((await observe('head -c 200 made.xml >out/a.xml', OPTIONS)).reports).toEqual([]);
  expect(completeness(await observe('head -c 200 made.xml >out/b.xml; cp made.xml out/c.xml', OPTIONS))).toEqual([
    false,
  ]);
});

test('the XML of a runner that we see ourselves is not counted twice', async () => {
  const { observe } = project({ 'a.test.cjs': `require('node:test')('one', () => {});`, 'out/keep': '' });
  const run = await observe('node --test --test-reporter=junit >out/a.xml', OPTIONS);
  expect([results(run), run.resultFiles]).toEqual([['a.test.cjs: one: passed'], ['out/a.xml']]);
});

test('failures explain the exit only of a command with one step', async () => {
  const { observe } = project({
    'made.xml': XML,
    'out/keep': '',
    'run.cjs': `require('fs').copyFileSync('made.xml', 'out/a.xml'); process.exit(1);`,
  });
  expect((await observe('node run.cjs', OPTIONS)).onlyTestsFailed).toBe(true);
  expect((await observe('node run.cjs && true', OPTIONS)).onlyTestsFailed).toBe(false);
});

test('50,000 tests are read, with bounded messages', async () => {
  const one = (n: number) =>
    `<testcase name="a &amp; ${n}">${n < 1000 ? `<failure>${'x'.repeat(5000)}</failure>` : ''}</testcase>`;
  const made = `<testsuite>${Array.from({ length: 50_000 }, (_, n) => one(n)).join('')}</testsuite>`;
  const run = await project({ 'made.xml': made, 'out/keep': '' }).observe('cp made.xml out/a.xml', OPTIONS);
  expect([count(run, 'passed'), count(run, 'failed')]).toEqual([49_000, 1000]);
  expect([messageOf(run, 'a & 0')?.length, messageOf(run, 'a & 999')?.length]).toEqual([4001, 201]);
});
