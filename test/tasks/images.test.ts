import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ARTIFACTS } from '../../src/agy/index.ts';
import { readArtifact } from '../../src/tasks/images/artifact.ts';
import { codes } from '../support/cli.ts';
import { tempDir, writeFiles } from '../support/repo.ts';
import { desk } from './support.ts';

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);
const draws = (name: string, bytes: Buffer) => ({
  steps: [{ artifact: { [name]: bytes.toString('base64') }, base64: true }],
  structured: { file: name },
});

describe('vision', () => {
  test('stages copies, which outlive the originals', async () => {
    const { task, json, agy, repo } = desk([{ text: 'A dot.' }, { text: 'UNAVAILABLE: too small' }], {
      'AGENTS.md': PNG,
    });
    const result = await task(['vision', 'What is it?', 'AGENTS.md']);
    expect(result).toMatchObject({ exit: 0, response: 'A dot.' });
    const folder = agy.calls()[0]?.cwd ?? '';
    repo.write({ 'AGENTS.md': null });
    expect([readdirSync(folder), readFileSync(join(folder, 'image-1.png'))]).toEqual([['image-1.png'], PNG]);
    expect(codes(await json('continue', result.job, 'Its colour?'))).toEqual(['image_unseen']);
  });

  test('refuses a file that is only named like an image', async () => {
    const { task, agy } = desk([], { 'key.png': 'text' });
    expect([codes(await task(['vision', 'What?', 'key.png'])), agy.calls()]).toEqual([['not_an_image'], []]);
  });
});

describe('image', () => {
  test('saves what agy drew, and a follow-up beside it', async () => {
    const { task, json, repo } = desk([draws('a.png', PNG), draws('b.png', PNG)]);
    const result = await task(['image', 'A dot', '--output', 'dot.jpg']);
    expect(result).toMatchObject({ exit: 0, format: 'png', notes: [expect.stringContaining('without converting')] });
    expect(readFileSync(result.output)).toEqual(PNG);
    expect((await json('continue', result.job, 'Bluer')).output).toBe(`${repo.root}/dot-2.jpg`);
  });

  test.each([
    [draws('a.png', Buffer.from('<svg/>')), 'not_an_image'],
    [{ structured: { file: '', problem: 'No tool' } }, 'image_missing'],
  ])('writes nothing without an image %#', async (turn, code) => {
    const { task, repo } = desk([turn]);
    const result = await task(['image', 'A dot', '--output', 'dot.png']);
    expect([result.exit, codes(result), repo.has('dot.png')]).toEqual([5, [code], false]);
  });

  test("reads only whole images among the job's artifacts, a subagent's too", async () => {
    const [elsewhere, gemini] = [tempDir(), tempDir()];
    const folder = join(gemini, ARTIFACTS, 'one');
    writeFiles(elsewhere, { 'photo.png': PNG });
    writeFiles(dirname(folder), { 'one/ok.png': PNG, 'one/cut.png': PNG.subarray(0, 50), 'two/other.png': PNG });
    mkdirSync(join(folder, 'folder.png'));
    symlinkSync(join(elsewhere, 'photo.png'), join(folder, 'link.png'));
    symlinkSync(elsewhere, join(gemini, ARTIFACTS, 'linked'));
    const verdict = (name: string, conversation = 'one') =>
      readArtifact(gemini, conversation, name).then(
        ({ format }) => format,
        (error) => codes(error)[0],
      );
    expect(await verdict(`file://${folder}/ok.png`)).toBe('png');
    for (const name of ['other.png', `/gone/home/.gemini/${ARTIFACTS}/two/other.png`])
      expect(await verdict(name)).toBe('png');
    expect(await verdict('gone.png')).toBe('image_missing');
    for (const name of ['cut.png', 'folder.png']) expect(await verdict(name)).toBe('not_an_image');
    for (const name of ['link.png', join(elsewhere, 'photo.png')]) {
      expect(await verdict(name)).toBe('image_outside_artifacts');
    }
    expect(await verdict('photo.png', 'linked')).toBe('image_outside_artifacts');
  });
});
