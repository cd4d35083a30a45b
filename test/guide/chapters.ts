import type { ScriptedTurn } from '../support/agy.ts';
import { finding, report } from '../support/review.ts';

export interface Chapter {
  /** The project's first commit. Without it, the page makes its own. */
  files?: Record<string, string>;
  /** Runs before that commit. */
  prepare?: string;
  turns?: ScriptedTurn[];
  showsNext?: boolean;
  /** The first word of each report on the page. */
  verdicts: string[];
}

const cart = (body: string, name = 'total') => `export const ${name} = (price, off) => ${body};\n`;
const BUGGY = cart('price * (1 - off / 100)');
const FIXED = cart('Math.max(0, price * (1 - off / 100))');

const suite = (imports: string, tests: string) =>
  `import assert from 'node:assert/strict';\nimport test from 'node:test';\n${imports}\n\n${tests}`;
const TESTS = suite(
  "import { total } from '../src/cart.mjs';",
  `test('takes a discount', () => assert.equal(total(10, 50), 5));
test('keeps cents', () => assert.equal(total(5, 50), 2.5));
`,
);
const NEVER_PAYS = `${TESTS}test('never pays out', () => assert.equal(total(10, 200), 0));\n`;
const SHOP = { '.agy-gate.yaml': 'verify: node --test\n', 'src/cart.mjs': BUGGY, 'test/cart.test.mjs': TESTS };

const edit = (when: string, summary: string, write: Record<string, string>): ScriptedTurn => ({
  when,
  steps: [{ write }],
  envelope: { summary },
});
const FIX = edit('Never pay out', 'The total now stops at zero.', {
  'src/cart.mjs': FIXED,
  'test/cart.test.mjs': NEVER_PAYS,
});

const SHIPPING = 'export const shipping = (sum) => (sum >= 50 ? 0 : 5);\n';
const SHIPPING_TESTS = suite(
  "import { shipping } from '../src/shipping.mjs';",
  `test('a small order pays', () => assert.equal(shipping(10), 5));
test('a large order is free', () => assert.equal(shipping(80), 0));
`,
);

const manifest = (fields: object) => `${JSON.stringify({ name: 'shop', private: true, ...fields }, null, 2)}\n`;
const orderId = (imports: string) => `import ${imports} from 'nanoid';\n\nexport const orderId = () => nanoid(8);\n`;
const install = (what: string) => `npm install --silent --no-audit --save-exact ${what}`;
const modified = (...paths: string[]) => paths.map((path) => ({ path, change: 'modified' }));

const STOCK = `import pg from 'pg';

export async function inStock(name) {
  const client = new pg.Client(process.env.DATABASE_URL);
  await client.connect();
  const { rows } = await client.query('select count from stock where name = $1', [name]);
  await client.end();
  return rows[0].count;
}
`;
const STOCK_TESTS = suite(
  "import { inStock } from '../src/stock.mjs';",
  "test('counts tea', async () => assert.equal(await inStock('tea'), 3));\n",
);

const PAYS_OUT = finding({
  file: 'src/cart.mjs',
  line: 1,
  quote: 'price * (1 - off / 100)',
  title: 'A discount over 100% makes the total negative',
  problem: 'Nothing limits the discount any more, so total(10, 200) is -10.',
  fix: 'Keep the total at zero or above.',
});
const reviewed = (when: string, found: object): ScriptedTurn => ({
  when,
  structured: report([found], { summary: 'The change removes the lower limit.', files_reviewed: ['src/cart.mjs'] }),
});

export const CHAPTERS: Record<string, Chapter> = {
  'first-job.md': { turns: [FIX], showsNext: true, verdicts: ['REJECTED', 'REJECTED', 'PASSED', 'PASSED'] },
  'evidence.md': {
    files: SHOP,
    turns: [
      edit('Add free shipping', 'Shipping is free from 50.', {
        'src/shipping.mjs': SHIPPING,
        'test/shipping.test.mjs': SHIPPING_TESTS,
      }),
      FIX,
    ],
    verdicts: ['PASSED', 'REJECTED', 'PASSED'],
  },
  'dependencies.md': {
    files: {
      '.agy-gate.yaml': 'setup: npm ci\nverify: npm test\n',
      '.gitignore': 'node_modules\n',
      'package.json': manifest({ scripts: { test: 'node --test' } }),
      'schema.sql': "create table stock (name text, count int);\ninsert into stock values ('tea', 3);\n",
      'src/order.mjs': orderId('nanoid'),
      'test/order.test.mjs': suite(
        "import { orderId } from '../src/order.mjs';",
        "test('an id has eight characters', () => assert.equal(orderId().length, 8));\n",
      ),
    },
    prepare: install('nanoid@2.1.11'),
    turns: [
      {
        when: 'Upgrade nanoid',
        steps: [{ shell: install('nanoid@5.1.5') }, { write: { 'src/order.mjs': orderId('{ nanoid }') } }],
        envelope: {
          summary: 'Upgraded nanoid, which now has a named export.',
          files_changed: modified('package.json', 'package-lock.json', 'src/order.mjs'),
        },
      },
      {
        when: 'Read the stock',
        steps: [
          { shell: install('pg@8.16.3') },
          { write: { 'src/stock.mjs': STOCK, 'test/stock.test.mjs': STOCK_TESTS } },
        ],
        envelope: {
          summary: 'Added inStock, which uses pg.',
          files_changed: [
            ...modified('package.json', 'package-lock.json'),
            ...['src/stock.mjs', 'test/stock.test.mjs'].map((path) => ({ path, change: 'created' })),
          ],
        },
      },
    ],
    verdicts: ['REJECTED', 'PASSED', 'HELD'],
  },
  'holds.md': {
    files: SHOP,
    turns: [
      edit('Round totals', 'Totals are rounded, so the test of cents now expects 3.', {
        'src/cart.mjs': cart('Math.round(price * (1 - off / 100))'),
        'test/cart.test.mjs': TESTS.replace('2.5', '3'),
      }),
      edit('Rename total', 'Renamed it in the source and the tests.', {
        'src/cart.mjs': BUGGY.replace('total', 'amountDue'),
        'test/cart.test.mjs': TESTS.replaceAll('total', 'amountDue'),
      }),
    ],
    verdicts: ['HELD', 'PASSED'],
  },
  'landing.md': { files: SHOP, turns: [FIX], verdicts: ['LANDED'] },
  'review.md': {
    files: { ...SHOP, 'src/cart.mjs': FIXED },
    turns: [
      edit('A discount over 100%', 'Added a test that shows it.', { 'test/cart.test.mjs': NEVER_PAYS }),
      reviewed('src/cart.mjs', PAYS_OUT),
    ],
    verdicts: [],
  },
  'safety.md': { verdicts: [] },
  'troubleshooting.md': {
    files: {
      ...SHOP,
      '.gitignore': '.env\n',
      '.env': 'CURRENCY=EUR\n',
      '.agy-gate.yaml': 'verify: . ./.env && node --test\n',
    },
    turns: [FIX],
    verdicts: ['FAILED'],
  },
};
