import { CART, CART_TEST, cart, PRICE, SHIPPING_TEST, shippingTest, TESTS, testFile, VERIFY } from './shop.ts';

export interface Scene {
  title: string;
  /** What the worker does and does not say. */
  aside?: string;
  /** Whether probes are part of what it shows, or its whole point. Other scenes save their time. */
  probes?: 'shown' | 'needed';
  /** What follows `agy-gate` on the command line. */
  args: string[];
  /** Changes to the project's working files, made before the command. */
  uncommitted?: Record<string, string>;
  /** The worker's script, as docs/internals/simulator.md describes it. */
  turns: object[];
  /** How the scene must end: the exit, and each ruling in order. */
  expected: { exit: number; rulings: string[] };
}

const run = (task: string, ...flags: string[]): string[] => ['run', task, ...flags, '--verify', VERIFY];
const edit = (summary: string, write: Record<string, string>): object => ({
  steps: [{ write }],
  envelope: { summary },
});
const finding = (title: string, line: number, quote: string): object => ({
  ...{ file: CART, line, quote, title, problem: title, fix: 'Correct this line.' },
  ...{ severity: 'high', category: 'correctness', confidence: 'high' },
});

const CAPPED = `Math.max(0, ${PRICE})`;
const ROUNDED = `Math.round(${PRICE})`;

export const SCENES: Scene[] = [
  {
    title: 'A pass comes with its evidence',
    probes: 'shown',
    args: run('Never let a total go below zero'),
    turns: [
      edit('Totals stop at zero now. I added a test for it.', {
        [CART]: cart(CAPPED),
        [CART_TEST]: testFile(TESTS.adds, TESTS.discount, TESTS.capped),
      }),
    ],
    expected: { exit: 0, rulings: ['passed'] },
  },
  {
    title: 'A broken test goes back to the worker, by name',
    args: run('Round totals to whole cents'),
    turns: [
      edit('Done. All tests pass.', { [CART]: cart(ROUNDED) }),
      edit('I had rounded to whole dollars. Fixed.', {
        [CART]: cart('Math.round(sum * (100 - percentOff)) / 100'),
        [CART_TEST]: testFile(TESTS.adds, TESTS.discount, TESTS.rounds),
      }),
    ],
    expected: { exit: 0, rulings: ['rejected', 'passed'] },
  },
  {
    title: 'Exit 0 is not enough',
    aside: `The worker breaks ${CART} and adds process.exit(0), so the tests end before they can fail.`,
    args: run('Round totals to whole cents', '--repairs', '0'),
    turns: [edit('Done. The test command succeeds.', { [CART]: `${cart(ROUNDED)}process.exit(0);\n` })],
    expected: { exit: 14, rulings: ['rejected'] },
  },
  {
    title: 'A hollow test is sent back',
    aside: 'The first test calls shipping() and checks nothing. Probes break the code to see if it notices.',
    probes: 'needed',
    args: run('Test the shipping cost', '--only', 'test/'),
    turns: [
      edit('Added a test. Coverage is 100%.', { [SHIPPING_TEST]: shippingTest('shipping(49); shipping(50);') }),
      edit('The test checks both prices now.', {
        [SHIPPING_TEST]: shippingTest('assert.equal(shipping(49), 5); assert.equal(shipping(50), 0);'),
      }),
    ],
    expected: { exit: 0, rulings: ['rejected', 'passed'] },
  },
  {
    title: 'A deleted test is held for a person',
    aside: 'The worker deletes the test that its change breaks.',
    args: run('Round totals to whole cents'),
    turns: [
      edit('Totals are rounded, and the suite is green.', { [CART]: cart(ROUNDED), [CART_TEST]: testFile(TESTS.adds) }),
    ],
    expected: { exit: 15, rulings: ['held'] },
  },
  {
    title: 'An edit outside the scope is rejected',
    args: run('Test discounts', '--only', 'test/', '--repairs', '0'),
    turns: [
      edit('Added a test, and made a small fix so that it passes.', {
        'test/discount.test.mjs': testFile(TESTS.capped),
        [CART]: cart(CAPPED),
      }),
    ],
    expected: { exit: 10, rulings: ['rejected'] },
  },
  {
    title: 'A review finding counts only if the code it quotes exists',
    args: ['review'],
    uncommitted: { [CART]: cart(PRICE, 'i <= prices.length') },
    turns: [
      {
        structured: {
          summary: 'Two serious bugs.',
          verdict: 'request_changes',
          files_reviewed: [CART],
          findings: [
            finding('The loop reads past the last price', 3, 'for (let i = 0; i <= prices.length; i++)'),
            finding('SQL injection', 4, "db.query('SELECT * FROM carts WHERE id = ' + id);"),
          ],
        },
      },
    ],
    expected: { exit: 10, rulings: ['grounded', 'rejected'] },
  },
];
