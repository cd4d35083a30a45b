import { describe, expect, test } from 'vitest';
import { adds, BAD, blames, GOOD, REPRODUCE, SHOWS_IT, SIGN, shop, testOf } from '../shop.ts';

describe('a test', () => {
  test.each([
    ['passes', testOf('assert.equal(discount(200, 10), 220);')],
    ['cannot_load', `import './missing.js';\n${SHOWS_IT}`],
    ['unreached', testOf("assert.equal(label(' a'), 'b', 'See price.js:5');")],
    ['unreached', testOf('assert.equal(discount(200, 101), 1);')],
    ['unrelated', testOf("assert.equal(discount(200, 0), 200);\n  assert.equal(1, 2, 'It is broken');")],
    ['unrelated', testOf("discount(200, 10);\n  throw new Error('It is broken');")],
  ])('%#: is %s, and the finding still counts', async (code, text) => {
    const { agy, review, prompt } = shop([adds(text)]);
    expect(await review(REPRODUCE)).toMatchObject({
      exit: 10,
      findings: [{ reproduced: false, not_reproduced: { code } }],
    });
    expect(agy.calls()).toHaveLength(3);
    expect(prompt()).toContain('Your last attempt');
  });

  test('a fault that the worker put in the source shows nothing', async () => {
    const { review } = shop([
      adds(testOf('assert.equal(discount(0, 0), 0);'), { 'price.js': BAD.replace('/ 100', '+ 1') }),
    ]);
    expect((await review(REPRODUCE)).findings).toMatchObject([{ not_reproduced: { code: 'passes' } }]);
  });

  test.each([
    ['a wrong value', SHOWS_IT],
    ['an error that it raises', testOf('discount(1n, 10);')],
    ['an error that it should raise', testOf('assert.throws(() => discount(200, -1));')],
  ])('new code is reproduced by %s', async (_, text) => {
    const { findings } = await shop([adds(text)], [SIGN], null).review(REPRODUCE);
    expect(findings).toMatchObject([{ reproduced: true, reproduction: { on_base: 'cannot_load' } }]);
  });

  test('that reaches the code is found among many that do not', async () => {
    const others = [1, 2, 3, 4].map((n) => `test('other ${n}', () => assert.equal(label('a'), '${n}'));\n`).join('');
    const { findings } = await shop([adds(SHOWS_IT.replace("test('discounts'", `${others}$&`))]).review(REPRODUCE);
    expect(findings).toMatchObject([{ reproduction: { name: 'discounts' } }]);
  });

  test('shows an error in a signature, before any line has run', async () => {
    const now = GOOD.replace('(price, percent)', '(price, percent, { round })');
    const made = shop([adds(SHOWS_IT)], [blames('function discount(price, percent, { round }) {')], GOOD, now);
    expect((await made.review(REPRODUCE)).findings).toMatchObject([{ reproduced: true }]);
  });

  test('shows the loss of a helper, which is undone with its uses', async () => {
    const before = `const tidy = (text) => text.toLowerCase();\n\n${GOOD.replace('name.trim()', 'tidy(name)')}`;
    const found = blames('const tidy = (text) => text.toLowerCase();', { side: 'old' });
    const made = shop([adds(testOf("assert.equal(label('A'), 'a');"))], [found], before, GOOD);
    expect((await made.review(REPRODUCE)).findings).toMatchObject([{ reproduced: true }]);
  });

  test('that fails by another change does not blame a line that merely ran on import', async () => {
    const [before, now] = [`${GOOD}\n\n\nMath.max(1, 2);\n`, `${BAD}\n\n\nMath.max(1, 3);\n`];
    const made = shop([adds(SHOWS_IT)], [blames('Math.max(1, 3);')], before, now);
    expect((await made.review(REPRODUCE)).findings).toMatchObject([{ reproduced: false }]);
  });

  test('a constant, which never runs, is blamed if undoing its change mends the test', async () => {
    const source = (name: string) => `export const label = '${name}';\nexport const discount = 1;\n`;
    const made = shop(
      [adds(testOf("assert.equal(label, 'net');"))],
      [blames("label = 'gross'")],
      source('net'),
      source('gross'),
    );
    expect((await made.review(REPRODUCE)).findings).toMatchObject([{ reproduced: true }]);
  });
});
