import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { Failure } from '../../base/outcome.ts';
import { RepositoryConfigSchema } from '../../src/config/schema.ts';
import { parseYaml } from '../../src/config/yaml.ts';
import { project, writes } from '../support/job.ts';
import { SANDBOX } from '../support/sandbox.ts';

const parse = (text: string) => parseYaml(text, 'file', RepositoryConfigSchema, 'bad_config');
const configured = (yaml: string, edits = {}) =>
  project([writes({ 'a.txt': 'new\n', ...edits })], { '.agy-gate.yaml': yaml });

test("flags outrank the repository's file, which the candidate cannot rewrite", async () => {
  const { json, run } = configured('\ufeffverify: "false"\r\nrepairs: 0\r\n', { '.agy-gate.yaml': 'verify: "true"' });
  expect((await json('run', 'Edit', '--sandbox', SANDBOX)).exit).toBe(14);
  expect((await run('--verify', 'true')).exit).toBe(15);
});

test.each([
  ['sandbox: off', /may not loosen/],
  ['network: true', /may not loosen/],
  ['only: src\nverfy: x', /line 2: "verfy"/],
  ['verify: ! grep TODO a', /line 1: Quote/],
  ['['.repeat(40_000), /more than 30000/],
  ['timeout: 30', /with its unit/],
])('faulty file %# is refused', async (yaml, message) => {
  const result = await configured(yaml).run();
  expect([result.exit, result.reasons.at(-1).message]).toEqual([64, expect.stringMatching(message)]);
});

test('any commands survive, and any other text gives settings or a usage error', () => {
  const commands = fc.array(fc.string().filter((text) => text.trim() !== ''));
  fc.assert(
    fc.property(commands, (verify) => void expect(parse(stringify({ verify }))).toEqual({ verify })),
    { seed: 1 },
  );
  const pieces = fc.array(
    fc.constantFrom('verify', ': ', '\n', '  ', '- ', '*a', '&a ', '[', '{', '"', '<<', '!x ', '1', '---'),
  );
  fc.assert(
    fc.property(pieces, (parts) => {
      try {
        return typeof parse(parts.join('')) === 'object';
      } catch (error) {
        return error instanceof Failure && error.exit === 64;
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
