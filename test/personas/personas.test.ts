import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sha256 } from '../../base/files.ts';
import { readPersona } from '../../src/personas/read.ts';
import { findPersona, listPersonas } from '../../src/personas/registry.ts';
import { codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { tempDir, writeFiles } from '../support/repo.ts';
import { report } from '../support/review.ts';
import { SANDBOX } from '../support/sandbox.ts';

const persona = (fields = '') => `---\ndescription: Mine\n${fields}---\nSpeak plainly.\n---\nAnd briefly.\n`;
const read = (text: string) => {
  const folder = tempDir();
  writeFiles(folder, { 'mine.md': text });
  return readPersona(join(folder, 'mine.md'));
};

test('ships seven personas, all offline-only, of which two may edit', async () => {
  const { personas, problems } = await listPersonas();
  expect([personas.length, problems]).toEqual([7, []]);
  expect(personas.filter(({ read_only }) => !read_only).map(({ name }) => name)).toEqual([
    'bulk-test-writer',
    'implementer',
  ]);
  for (const each of personas) {
    expect(each).toMatchObject({ evidence: 'offline-only', sha256: sha256(readFileSync(each.file)) });
  }
});

test('reads a file as Windows saves it', async () => {
  const { file: _, ...clean } = await read(persona());
  expect(clean).toMatchObject({ name: 'mine', read_only: true, instructions: 'Speak plainly.\n---\nAnd briefly.' });
  expect(await read(`\ufeff${persona().replaceAll('\n', '\r\n')}`)).toMatchObject(clean);
});

test.each([
  ['No front matter', /must start with front matter/],
  [persona('model: big\n'), /line 3: "model" is not a key/],
  [persona('modes: [write]\n'), /line 3: modes.0/],
  ['---\ndescription: Empty\n---\n', /1 to 16000 bytes/],
  [persona() + 'x'.repeat(16_000), /1 to 16000 bytes/],
  [persona('evidence: accepted-real-candidate\n'), /needs `receipt:`/],
])('refuses a faulty file (%#)', async (text, message) => {
  await expect(read(text)).rejects.toMatchObject({
    reasons: expect.arrayContaining([{ code: 'bad_persona', message: expect.stringMatching(message) }]),
  });
});

test('a read-only persona cannot be widened, by a flag or by a file of the same name', async () => {
  const { run, json, agy } = project([]);
  const mine = { 'mine.md': persona(), 'oracle.md': persona('modes: [edit]\n') };
  writeFiles(join(agy.env.HOME, '.config/agy-gate/personas'), mine);
  expect(codes(await run('--persona', 'diff-reviewer'))).toEqual(['persona_mode']);
  expect(codes(await run('--persona', 'mine'))).toEqual(['persona_mode']);
  expect(codes(await run('--persona', 'oracle'))).toEqual(['bad_persona']);
  expect(await json('personas', 'validate')).toMatchObject({ exit: 64, personas: { length: 8 } });
  expect(agy.calls()).toEqual([]);
});

test("a persona heads the prompt, and its job's receipt earns the matching level only", async () => {
  const { run, agy } = project([writes({ 'a.txt': 'new' })], { 'mine.md': persona('modes: [edit]\n') });
  const { receipt } = await run('--persona', 'mine.md');
  expect(agy.calls()[0]?.prompt).toMatch(/^Speak plainly/);
  const claiming = (level: string) => read(persona(`evidence: ${level}\nreceipt: ${receipt}\n`));
  expect((await claiming('accepted-real-candidate')).evidence).toBe('accepted-real-candidate');
  await expect(claiming('real-escalation-observed')).rejects.toThrow(/is not one/);
});

test("a profile's persona reaches a review", async () => {
  const { json, agy, repo } = project([{ structured: report([], { files_reviewed: ['a.txt'] }) }]);
  repo.write({ 'a.txt': 'new\n' });
  await json('review', '--profile', 'diff-review', '--sandbox', SANDBOX);
  expect(agy.calls()[0]?.prompt).toContain((await findPersona('diff-reviewer')).instructions);
});
