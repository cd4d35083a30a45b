import { describe, expect, test } from 'vitest';
import { probeLines } from '../../../src/render/probes.ts';
import { cli, codes } from '../../support/cli.ts';
import { project, writes } from '../../support/job.ts';
import { cartTests, judged } from '../../support/probes.ts';
import { noSandbox } from '../../support/sandbox.ts';

const VERIFY = 'node --test';
const TOTAL = 'exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n';
const SHIPPING = `exports.shipping = (total) => {
  console.log('shipping', total + 1);
  if (total < 0) {
    throw new RangeError('negative');
  }
  return total >= 50 ? 0 : 5;
};
`;
const OLD = { adds: 'assert.equal(cart.total([1, 2]), 3);' };
const BASE = { 'src/cart.js': TOTAL, ...cartTests(OLD) };
const UNTESTED = { 'src/cart.js': TOTAL, ...cartTests({ loads: 'assert.ok(cart);' }) };
const backfill = (body: string) => cartTests({ loads: 'assert.ok(cart);', totals: body });
const shipping = (body: string) => ({ 'src/cart.js': TOTAL + SHIPPING, ...cartTests({ ...OLD, ships: body }) });
const LOOSE = 'assert.equal(cart.shipping(10), 5); assert.equal(cart.shipping(90), 0);';
const TIGHT = `${LOOSE} assert.equal(cart.shipping(50), 0); assert.equal(cart.shipping(0), 5); assert.throws(() => cart.shipping(-1));`;

describe.skipIf(noSandbox)('probes', { timeout: 120_000 }, () => {
  test('survivors and unreached lines are reported, and logging is passed over', async () => {
    const result = await judged(BASE, shipping(LOOSE), VERIFY);
    expect(result.exit).toBe(0);
    expect(result.probes).toMatchObject({
      caught: 3,
      survived: [
        { path: 'src/cart.js', line: 4, change: '`<` becoming `<=`' },
        { path: 'src/cart.js', line: 7, change: '`>=` becoming `>`' },
      ],
      unreached: [{ path: 'src/cart.js', line: 5 }],
      not_measured: [],
    });
  });

  test('removed code is named, unless it only moved or was an import', async () => {
    const guard = "  if (total < 0) {\n    throw new RangeError('negative');\n  }\n";
    const base = { ...shipping(LOOSE), 'src/cart.js': `const os = require('node:os');\n${TOTAL}${SHIPPING}` };
    const cut = TOTAL + SHIPPING.replace(guard, '');
    expect(probeLines((await judged(base, { 'src/cart.js': cut }, VERIFY)).probes)).toEqual([
      'No probe can try the code that was removed at src/cart.js:4',
    ]);
    const moved = { 'src/cart.js': cut, 'src/check.js': `exports.check = (total) => {\n${guard}};\n` };
    expect((await judged(base, moved, VERIFY)).probes.removed).toEqual([]);
  });

  test('each part of a condition needs a test in which it decides', async () => {
    const source = `${TOTAL}exports.free = (total, user) => {\n  return total > 49.5 || user?.vip === true;\n};\n`;
    const free = (body: string) => ({ 'src/cart.js': source, ...cartTests({ ...OLD, free: body }) });
    const loose = 'assert.equal(cart.free(90, {}), true); assert.equal(cart.free(49.5, {}), false);';
    const tight = `${loose} assert.equal(cart.free(1, { vip: true }), true); assert.equal(cart.free(1), false);`;
    expect((await judged(BASE, free(loose), VERIFY)).probes.survived).toMatchObject([
      { change: '`user?.vip === true` always being false' },
      { change: '`?.` becoming `.` after `user`' },
    ]);
    expect((await judged(BASE, free(tight), VERIFY)).probes).toMatchObject({ survived: [], not_measured: [] });
  });

  test('a test with no assertion is not excused by code that returns nothing', async () => {
    const base = { ...UNTESTED, 'src/cart.js': 'exports.add = (items, item) => {\n  items.push(item);\n};\n' };
    expect(codes(await judged(base, backfill('cart.add([], 1);'), VERIFY))).toEqual(['tests_notice_nothing']);
  });

  test('a test with another title on each run does not silence the others', async () => {
    const restless = "require('node:test')('at ' + Date.now(), () => require('../src/cart.js').total([1]));\n";
    const change = { 'src/cart.js': TOTAL.replace('sum + price', 'price + sum') };
    const { probes } = await judged({ ...BASE, 'test/clock.test.js': restless, ...cartTests(OLD) }, change, VERIFY);
    expect(probes).toMatchObject({ caught_lines: [{ line: 1 }], not_measured: [] });
  });

  test('tests that take their titles from the code can still notice nothing', async () => {
    const source = `${TOTAL}exports.samples = () => [1, 2];\n`;
    const titled = `const cart = require('../src/cart.js');
      for (const n of cart.samples()) require('node:test')(\`totals \${n}\`, () => void cart.total([n]));\n`;
    const result = await judged({ ...UNTESTED, 'src/cart.js': source }, { 'test/samples.test.js': titled }, VERIFY);
    expect(codes(result)).toEqual(['tests_notice_nothing']);
  });

  test('lines that were only laid out anew get no probes', async () => {
    const spread = 'exports.total = (prices) =>\n  prices.reduce(\n    (sum, price) => sum + price,\n    0,\n  );\n';
    expect(await judged(BASE, { 'src/cart.js': spread }, VERIFY)).toMatchObject({ exit: 0, probes: null, notes: [] });
  });

  test('a field on a changed line needs a test of its own', async () => {
    const source = `${TOTAL}exports.order = (id) => ({\n  id: id,\n  state: 'new',\n});\n`;
    const change = { 'src/cart.js': source, ...cartTests({ ...OLD, orders: 'assert.equal(cart.order(7).id, 7);' }) };
    const { probes } = await judged(BASE, change, VERIFY);
    expect(probes.survived).toMatchObject([{ line: 4, change: 'a wrong value for the field `state`' }]);
  });

  test('a changed line that has no wrong version is named', async () => {
    const source = `${TOTAL}exports.label = (id) => {\n  return [\n    'order',\n    id,\n  ].join();\n};\n`;
    const change = {
      'src/cart.js': source,
      ...cartTests({ ...OLD, labels: "assert.equal(cart.label(7), 'order,7');" }),
    };
    const { probes } = await judged(BASE, change, VERIFY);
    expect(probeLines(probes).at(-1)).toBe('No wrong version was tried of src/cart.js:4-6');
  });

  test('tests of a command line are not blamed for the library beneath it', async () => {
    const source = `function cart(prices) {\n  return prices.length > 9 ? 0 : prices[0];\n}
      function main(flag) {\n  if (flag === '--first') process.stdout.write(String(cart([4])));\n  if (flag === '--first') process.exitCode = 0;\n}
      main(process.argv[2]);\n`;
    const run = "require('node:child_process').execFileSync(process.execPath, ['src/cli/cart.js', '--first'])";
    const base = { ...UNTESTED, 'src/cli/cart.js': source };
    const { probes } = await judged(base, backfill(`assert.equal(String(${run}), '4');`), VERIFY);
    expect(probes.survived).toContainEqual(expect.objectContaining({ line: 6 }));
    expect(probes.survived).not.toContainEqual(expect.objectContaining({ line: 2 }));
  });

  test('an old test may catch what the new ones miss', async () => {
    const base = { 'src/cart.js': TOTAL, ...cartTests(OLD) };
    const change = { 'src/cart.js': TOTAL.replace('sum + price', 'price + sum') };
    const { exit, probes } = await judged(base, change, VERIFY, '--prove', 'tested');
    expect([exit, probes.survived, probes.caught_lines]).toEqual([0, [], [{ path: 'src/cart.js', line: 1 }]]);
  });

  test.each([
    ['no assertion', 'cart.total([1, 2]);'],
    ['an assertion of the type alone', "assert.equal(typeof cart.total([1, 2]), 'number');"],
  ])('new tests with %s notice nothing', async (_, body) => {
    expect(codes(await judged(UNTESTED, backfill(body), VERIFY))).toEqual(['tests_notice_nothing']);
  });

  test('to call a function that the base lacks is not to notice anything', async () => {
    const result = await judged(BASE, shipping("assert.equal(typeof cart.shipping(10), 'number');"), VERIFY);
    expect([result.new_tests[0].on_base, codes(result)]).toEqual(['fails', ['tests_notice_nothing']]);
  });

  test('a test with no assertion may show that the source no longer crashes', async () => {
    const base = { ...BASE, 'src/cart.js': TOTAL.replace(', 0)', ')') };
    const { exit } = await judged(base, { ...BASE, ...cartTests({ ...OLD, empty: 'cart.total([]);' }) }, VERIFY);
    expect(exit).toBe(0);
  });

  test('a test of an effect alone notices something', async () => {
    const source = 'exports.add = (items, item) => {\n  items.push(item);\n  return items.length;\n};\n';
    const change = backfill('const items = []; cart.add(items, 1); assert.deepEqual(items, [1]);');
    const { exit, probes } = await judged({ ...UNTESTED, 'src/cart.js': source }, change, VERIFY);
    expect([exit, probes.new_tests]).toEqual([0, 'notice']);
  });

  test('a test that compares two results notices something', async () => {
    const change = backfill('assert.equal(cart.total([1, 2]), cart.total([2, 1]));');
    const source = 'exports.total = (prices) => String(prices.length);\n';
    const { exit, probes } = await judged({ ...UNTESTED, 'src/cart.js': source }, change, VERIFY);
    expect(exit).toBe(0);
    expect(probes?.new_tests).not.toBe('notice_nothing');
  });

  test('a test that swallows the error which it is about notices nothing', async () => {
    const base = { ...UNTESTED, 'src/cart.js': "exports.total = () => {\n  throw new RangeError('empty');\n};\n" };
    expect(codes(await judged(base, backfill('try { cart.total(); } catch {}'), VERIFY))).toEqual([
      'tests_notice_nothing',
    ]);
  });

  test('code that a test runs with an empty environment is reached, and has no survivors', async () => {
    const run = "require('node:child_process').execFileSync(process.execPath, ['src/cli.js'], { env: {} })";
    const change = {
      'src/cli.js': 'process.stdout.write(String(2 <= 2));\n',
      ...cartTests({ ...OLD, prints: `assert.equal(String(${run}), 'true');` }),
    };
    const { exit, probes, notes } = await judged(BASE, change, VERIFY);
    expect([exit, probes]).toEqual([0, null]);
    expect(notes.join()).toContain('no probe can be switched on');
  });

  test("the source's own assertion is no credit to a test", async () => {
    const source =
      "exports.total = (prices) => {\n  const sum = prices[0] + 1;\n  require('node:assert').ok(sum === 2);\n  return sum;\n};\n";
    const result = await judged({ ...UNTESTED, 'src/cart.js': source }, backfill('cart.total([1]);'), VERIFY);
    expect(codes(result)).toEqual(['tests_notice_nothing']);
  });

  test('a crash is not a catch, and an endless loop is cut short', async () => {
    const source = 'exports.total = (n) => {\n  let i = 0;\n  while (i !== n) {\n    i += 1;\n  }\n  return [i];\n};\n';
    const { exit, probes } = await judged({ ...UNTESTED, 'src/cart.js': source }, backfill('cart.total(3);'), VERIFY);
    expect([exit, probes.caught]).toEqual([14, 0]);
  });

  test.each([
    ['reach no code', backfill('assert.equal(1 + 1, 2);'), []],
    ['get no time', backfill('cart.total([1]);'), ['--probe-time', '1ms']],
    ['get no sandbox', backfill('cart.total([1]);'), ['--sandbox', 'off']],
  ])('tests that %s are not measured, and not rejected', async (_, change, flags) => {
    const { exit, probes, notes } = await judged(UNTESTED, change, VERIFY, ...flags);
    expect([exit, probes]).toEqual([0, null]);
    expect(notes.join()).toContain('not measured');
  });

  test('--prove tested holds what was not measured', async () => {
    const result = await judged(BASE, { 'src/cart.rb': 'X = 1\n' }, VERIFY, '--prove', 'tested');
    expect([result.exit, codes(result)]).toEqual([15, ['probes_not_measured']]);
  });

  test('--prove tested sends gaps back, and the worker closes them', async () => {
    const { run, agy, options } = project([writes(shipping(LOOSE)), writes(shipping(TIGHT))], BASE);
    const result = await run('--verify', VERIFY, '--prove', 'tested');
    expect(result.attempts.map(({ exit }: { exit: number }) => exit)).toEqual([14, 0]);
    expect(JSON.stringify(agy.calls())).toContain('line 7: no test notices `>=` becoming `>`');
    const { stdout, stderr } = await cli(['diff', result.job], options);
    expect(stdout).not.toContain('agy');
    expect(stderr).toContain('6 of 6 wrong versions of the changed lines were caught');
  });

  test('what is left after the repairs is held', async () => {
    const result = await project([writes(shipping(LOOSE)), {}], BASE).run('--verify', VERIFY, '--prove', 'tested');
    expect([result.exit, new Set(codes(result))]).toEqual([15, new Set(['line_unreached', 'probe_survived'])]);
  });
});
