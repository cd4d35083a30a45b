import { cliJson } from './cli.ts';
import { createRepo, type Files } from './repo.ts';

/** Judges `change` on top of `base`, with time enough for every probe on a busy machine. */
export function judged(base: Files, change: Files, verify: string, ...flags: string[]) {
  const repo = createRepo(base);
  repo.commit(change);
  const time = flags.includes('--probe-time') ? [] : ['--probe-time', '5m'];
  return cliJson(['judge', 'HEAD', '--verify', verify, ...time, ...flags], { cwd: repo.root });
}

/** A file of node:test tests, by title, of what `src/cart.js` exports. */
export function cartTests(tests: Record<string, string>): Files {
  const head = "const { test } = require('node:test');\nconst assert = require('node:assert/strict');\n";
  const bodies = Object.entries(tests).map(([title, body]) => `test('${title}', () => {\n  ${body}\n});\n`);
  return { 'test/cart.test.js': `${head}const cart = require('../src/cart.js');\n${bodies.join('')}` };
}
