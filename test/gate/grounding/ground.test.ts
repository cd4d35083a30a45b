import { expect, test } from 'vitest';
import { groundingWorkload } from '../../../benchmark/grounding/workload.ts';
import { type FailOn, ground } from '../../../gate/grounding/index.ts';
import { createRepo, tempDir, writeFiles } from '../../support/repo.ts';
import { CART, finding, report } from '../../support/review.ts';

const repo = createRepo({ 'cart.js': CART });
const judge = (findings: unknown[], failOn?: FailOn) => ground({ report: report(findings), repo: repo.root, failOn });
const invented = finding({ quote: 'eval(items)', title: 'Invented' });

test.each<[string, unknown[], FailOn | undefined, number, string]>([
  ['no findings', [], undefined, 0, 'approve'],
  ['a high finding', [finding()], undefined, 10, 'request_changes'],
  ['a medium one', [finding({ severity: 'Medium' })], undefined, 0, 'approve'],
  ['a medium one that fails', [finding({ severity: 'medium' })], 'medium', 10, 'request_changes'],
  ['a high one that may not fail', [finding()], 'none', 0, 'request_changes'],
  ['low confidence', [finding({ confidence: 'low' })], undefined, 0, 'approve'],
  ['critical style', [finding({ severity: 'critical', category: 'Style' })], 'medium', 0, 'approve'],
  ['an invented one', [invented], undefined, 4, 'inconclusive'],
  ['a malformed one', [null, finding({ severity: 'huge' })], undefined, 4, 'inconclusive'],
  ['a real one beside an invented one', [invented, finding()], undefined, 10, 'request_changes'],
])('%s', async (_, findings, failOn, exit, verdict) => {
  expect(await judge(findings, failOn)).toMatchObject({ exit, verdict });
});

test("the reviewer's own verdict decides nothing", async () => {
  const ask = (findings: unknown[], verdict: string) =>
    ground({ report: report(findings, { verdict }), repo: repo.root });
  expect((await ask([], 'request_changes')).exit).toBe(4);
  expect((await ask([finding()], 'approve')).exit).toBe(10);
});

test('duplicates merge into the gravest, and two problems on one line stay two', async () => {
  const { findings } = await judge([
    finding({ severity: 'low' }),
    finding({ severity: 'critical', quote: 'i <= items.length', line: 9 }),
    finding({ title: 'Use for-of' }),
  ]);
  expect(findings).toMatchObject([{ priority: 'P0', line: 3, cited_line: 9 }, { title: 'Use for-of' }]);
  expect(findings[0]?.id).not.toBe(findings[1]?.id);
});

test('an id outlasts a line shift, a shorter quote and a new title', async () => {
  const shifted = tempDir();
  writeFiles(shifted, { 'cart.js': `// Cart\n\n${CART}` });
  const again = report([finding({ quote: 'i <= items.length', title: 'Off by one' })]);
  const [before] = (await judge([finding()])).findings;
  expect((await ground({ report: again, repo: shifted })).findings).toMatchObject([{ id: before?.id, line: 5 }]);
});

test('paths are untrusted', async () => {
  const outside = tempDir();
  writeFiles(outside, { 'cart.js': CART });
  repo.sh(`ln -s ${outside} away; ln -s loop loop; mkfifo pipe; cp cart.js .git/cart.js`);
  const fates = {
    [`${outside}/cart.js`]: 'outside_repository',
    '../nowhere.js': 'outside_repository',
    'away/cart.js': 'outside_repository',
    '.git/cart.js': 'outside_repository',
    pipe: 'not_a_file',
    '': 'not_a_file',
    loop: 'file_not_found',
    'a\0b': 'file_not_found',
  };
  const { rejected } = await judge(Object.keys(fates).map((file) => finding({ file })));
  expect(Object.fromEntries(rejected.map(({ file, reason }) => [file, reason]))).toEqual(fates);
  for (const file of ['./cart.js', 'b/cart.js', `${repo.root}/cart.js`]) {
    expect((await judge([finding({ file })])).findings).toMatchObject([{ file: 'cart.js' }]);
  }
});

test('HEAD vouches for the removed lines of a hunk, but stale code grounds nothing', async () => {
  const fixed = createRepo({ 'cart.js': CART });
  fixed.write({ 'cart.js': CART.replace('sum = 0', 'sum = 1') });
  const findings = [finding({ quote: '-  let sum = 0;\n+  let sum = 1;' }), finding({ quote: 'let sum = 0;' })];
  const result = await ground({ report: report(findings), repo: fixed.root });
  expect(result).toMatchObject({ findings: [{ line: 2 }], rejected: [{ quote: 'let sum = 0;' }] });
});

test('the benchmark workload is answered rightly', async () => {
  await expect(groundingWorkload(tempDir())()).resolves.toBeUndefined();
});

test('history vouches for a hunk of a branch that is committed', async () => {
  const branch = createRepo({ 'cart.js': CART });
  for (const cart of [
    CART.replace('sum = 0', 'sum = 1'),
    CART.replace('sum = 0', 'sum = 2').replace(/.*log.*\n/, ''),
  ]) {
    branch.write({ 'cart.js': cart });
    branch.commit();
  }
  const quotes = [
    '-  let sum = 0;\n+  let sum = 2;',
    '   }\n-  log("total of  cart", sum);\n   return sum;',
    '-  let sum = 3;\n+  let sum = 2;',
  ];
  const result = await ground({ report: report(quotes.map((quote) => finding({ quote }))), repo: branch.root });
  expect(result).toMatchObject({ findings: [{ line: 2 }, { line: 5 }], rejected: [{ quote: quotes[2] }] });
});

test('a partial clone vouches with the versions that it has', async () => {
  const origin = createRepo({ 'app/cart.js': CART });
  origin.write({ 'app/cart.js': CART.replace('sum = 0', 'sum = 1') });
  origin.commit();
  const clone = tempDir();
  origin.sh(`git config uploadpack.allowFilter true; git clone -q --filter=blob:none "file://$PWD" ${clone}`);
  writeFiles(clone, { 'app/cart.js': CART.replace('sum = 0', 'sum = 2') });
  const findings = [1, 0].map((was) => finding({ quote: `-  let sum = ${was};\n+  let sum = 2;` }));
  expect(await ground({ report: report(findings), repo: `${clone}/app` })).toMatchObject({
    findings: [{ line: 2 }],
    rejected: [{ reason: 'removed_lines_not_found' }],
  });
});

test('a path may come as a link or with its lines', async () => {
  const { root } = createRepo({ 'my cart.js': CART });
  for (const file of ['my cart.js:3', 'my cart.js#L3-L4', `file://${root}/my%20cart.js#L3`]) {
    const { findings } = await ground({ report: report([finding({ file })]), repo: root });
    expect(findings).toMatchObject([{ file: 'my cart.js' }]);
  }
});
