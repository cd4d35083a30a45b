import { describe, expect, test } from 'vitest';
import { judged } from '../support/probes.ts';
import type { Files } from '../support/repo.ts';

const TOOLS = process.env.PROBE_TOOLS;
const BIN = `${TOOLS}/node_modules/.bin`;

/** Its one test loops over `prices`, gives `visit` a callback, and has a branch that is never taken. */
interface Project {
  runner: string;
  verify: string;
  path: string;
  source(prices: string, visit: string): string;
  files: Files;
  /** Bodies of `visit` that call the callback, that do not, and that keep its failure to themselves. */
  visits: [string, string, string?];
}

const script = (head: string, equal: (value: string, wanted: number) => string) => `${head}
it('prices', () => {
  for (const price of cart.prices()) ${equal('price', 5)};
  cart.visit((item) => ${equal('item', 7)});
  if (cart.prices().length > 9) {
    ${equal('0', 1)};
  }
});
`;
const expects = (value: string, wanted: number) => `expect(${value}).toBe(${wanted})`;
const asserts = (value: string, wanted: number) => `assert.strictEqual(${value}, ${wanted})`;
const REQUIRES = "const assert = require('node:assert');\nconst cart = require('../src/cart');";
const javascript: Pick<Project, 'path' | 'source' | 'visits'> = {
  path: 'src/cart.js',
  source: (prices, visit) => `exports.prices = () => [${prices}];\nexports.visit = (see) => { ${visit} };\n`,
  visits: ['see(7);', '', 'try { see(8); } catch {}'],
};
const python: Pick<Project, 'path' | 'source' | 'visits'> = {
  path: 'cart.py',
  source: (prices, visit) => `def prices():\n    return [${prices}]\n\n\ndef visit(see):\n    ${visit}\n`,
  visits: ['see(7)', 'pass', 'try:\n        see(8)\n    except Exception:\n        pass'],
};

const PROJECTS: Project[] = [
  {
    runner: 'node:test, in a file with CRLF and a BOM',
    verify: 'node --test',
    files: {
      'test/cart.test.js': script(
        `\ufeff// é😀\nconst { it } = require('node:test');\n${REQUIRES}`,
        asserts,
      ).replaceAll('\n', '\r\n'),
    },
    ...javascript,
  },
  { runner: 'Mocha', verify: `${BIN}/mocha`, files: { 'test/cart.js': script(REQUIRES, asserts) }, ...javascript },
  {
    runner: 'Jest',
    verify: `${BIN}/jest`,
    files: { 'package.json': '{}', 'test/cart.test.js': script(REQUIRES, expects) },
    ...javascript,
  },
  {
    runner: 'Vitest',
    verify: `${BIN}/vitest run --globals`,
    files: { 'test/cart.test.ts': script("import cart from '../src/cart';", expects) },
    ...javascript,
  },
  {
    runner: 'pytest',
    verify: `${TOOLS}/venv/bin/python -m pytest`,
    files: {
      'test_cart.py': `import cart

def test_prices():
    for price in cart.prices(): assert price == 5
    def see(item):
        assert item == 7
    cart.visit(see)
    if len(cart.prices()) > 9:
        assert 0 == 1
`,
    },
    ...python,
  },
  {
    runner: 'unittest',
    verify: 'python3 -m unittest',
    files: {
      'test_cart.py': `import unittest, cart

class Cart(unittest.TestCase):
    def test_prices(self):
        for price in cart.prices():
            self.assertEqual(price, 5)
        cart.visit(lambda item: self.assertEqual(item, 7))
        if len(cart.prices()) > 9:
            self.assertEqual(0, 1)
`,
    },
    ...python,
  },
  {
    runner: 'go test',
    verify: 'go test ./...',
    path: 'cart.go',
    source: (prices, visit) =>
      `package cart\n\nfunc prices() []int { return []int{${prices}} }\n\nfunc visit(see func(int)) { ${visit} }\n`,
    visits: ['see(7)', ''],
    files: {
      'go.mod': 'module example.com/cart\n\ngo 1.20\n',
      'cart_test.go': `package cart

import "testing"

func TestPrices(t *testing.T) {
	for _, price := range prices() {
		if price != 5 { t.Fatal("price") }
	}
	visit(func(item int) {
		if item != 7 { t.Error("item") }
	})
	if len(prices()) > 9 {
		if 0 != 1 { t.Error("many") }
	}
}
`,
    },
  },
  {
    runner: 'cargo test, with the tests in the changed file',
    verify: 'cargo test --offline',
    path: 'src/lib.rs',
    source: (prices, visit) => `#![deny(warnings)]
pub fn prices() -> Vec<u32> { vec![${prices}] }
pub fn visit(_see: impl Fn(u32)) { ${visit} }

#[test]
fn has_prices() {
    for price in prices() { assert_eq!(price, 5); }
    visit(|item| assert_eq!(item, 7));
    if prices().len() > 9 { assert_eq!(0, 1) }
}
`,
    visits: ['_see(7)', ''],
    files: { 'Cargo.toml': '[package]\nname = "cart"\nversion = "0.1.0"\nedition = "2021"\n' },
  },
];

describe.each(PROJECTS)('$runner', ({ verify, path, source, files, visits: [calls, drops, swallows] }) => {
  const base = {
    '.gitignore': 'target\nCargo.lock\nnode_modules\n__pycache__\n',
    ...files,
    [path]: source('5', calls),
  };
  const reasonsFor = async (prices: string, visit: string) =>
    (await judged(base, { [path]: source(prices, visit) }, verify, '--probe-time', '0')).reasons;
  const silenced = (word: string) => [{ code: 'test_disabled', message: expect.stringMatching(`:\n.*\\b${word}\\b`) }];

  test('a loop that has nothing left to go through is held', async () => {
    expect(await reasonsFor('', calls)).toMatchObject(silenced('price'));
  });

  test('so is a callback that is no longer called', async () => {
    expect(await reasonsFor('5', drops)).toMatchObject(silenced('item'));
  });

  if (swallows)
    test('or whose failure is caught', async () => {
      expect(await reasonsFor('5', swallows)).toMatchObject(silenced('item'));
    });

  test('a check that never ran is no loss', async () => {
    expect(await reasonsFor('5, 5', calls)).toEqual([]);
  });
});
