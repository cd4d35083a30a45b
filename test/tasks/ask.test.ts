import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ask, transfer } from '../../src/tasks/index.ts';
import { codes } from '../support/cli.ts';
import { noSandbox, SANDBOX } from '../support/sandbox.ts';
import { desk, TOKEN } from './support.ts';

describe('ask', () => {
  test('sends redacted material from an empty folder, and continues in the same conversation', async () => {
    const { task, json, agy } = desk([{ text: 'First.' }, { text: 'Second.' }], { 'ci.log': `\ufeffkey ${TOKEN}\r\n` });
    const first = await task(['ask', `Why ${TOKEN}?`, '--input', 'ci.log', '--stdin'], 'piped');
    expect(first).toMatchObject({ exit: 0, task: 'ask', response: 'First.' });
    expect(first.notes).toContain('Secrets in ci.log were sent as [REDACTED].');
    const second = await json('continue', first.job, `And ${TOKEN}?`);
    expect(second).toMatchObject({ exit: 0, response: 'Second.', conversation_id: first.conversation_id });
    const [opening, followUp] = agy.calls();
    expect(opening?.prompt).toMatch(/```\npiped\n```.*```\nkey \[REDACTED\]\n```/s);
    expect(`${opening?.prompt}${followUp?.prompt}${first.job}`).not.toMatch(/wWPw5k4/i);
    expect(opening?.argv).not.toContain('--dangerously-skip-permissions');
    expect(readdirSync(opening?.cwd ?? '')).toEqual([]);
  });

  test('takes the question from stdin, and prints only the answer, made harmless', async () => {
    const { plain, prompts } = desk([{ text: 'red\x1b[31m' }]);
    expect((await plain(['ask', '--stdin'], 'Which colour?')).stdout).toBe('red\\x1b[31m');
    expect(prompts()[0]).toMatch(/^Which colour\?/);
  });

  test.skipIf(noSandbox)('hides the checkout', async () => {
    const { task, agy, repo } = desk([]);
    agy.script({ turns: [{ steps: [{ read: `${repo.root}/a.txt`, force: true }], text: 'No.' }] });
    await task(['ask', 'Look']);
    expect(agy.calls()[0]?.saw).toMatchObject([{ ok: false }]);
  });

  test('an empty answer is 5, and can be resumed', async () => {
    const { task, json, agy } = desk([{ text: ' \n' }]);
    const failed = await task(['ask', 'Hello', '--output', 'out.md']);
    expect(failed).toMatchObject({ exit: 5, response: '' });
    agy.script({ turns: [{ text: 'Hi.' }] });
    expect(await json('resume', failed.job)).toMatchObject({ exit: 0, response: 'Hi.' });
  });

  test('validates against the whole schema, allowing one correction', async () => {
    const schema = { type: 'object', required: ['ids'], properties: { ids: { type: 'array', uniqueItems: true } } };
    const { agy, repo } = desk([{ structured: { ids: [1, 1] } }, { text: '```json\n{"ids":[1]}\n```' }]);
    agy.use();
    const request = { question: 'Ids?', schema, repo: repo.root, sandbox: SANDBOX } as const;
    expect(await ask(request)).toMatchObject({ exit: 0, structured: { ids: [1] } });
    agy.script({ turns: [{ structured: { ids: [1, 1] } }] });
    const refused = await ask({ ...request, output: 'ids.json' });
    expect([refused.exit, codes(refused), repo.has('ids.json')]).toEqual([12, ['schema_mismatch'], false]);
  });

  test.each([
    [{ input: 'missing.txt' }, 'unreadable_file'],
    [{ input: 'wide.txt' }, 'not_text'],
    [{ text: 'a '.repeat(70_000) }, 'input_too_large'],
    [{ schema: '{"type": "objekt"}' }, 'bad_schema'],
    [{ schema: 'a.txt' }, 'bad_schema'],
    [{ question: ' ' }, 'bad_request'],
    [{ output: 'a.txt' }, 'output_exists'],
    [{ output: '.', force: true }, 'bad_output'],
    [{ output: 'a.txt/b' }, 'bad_output'],
  ])('refuses bad request %# before agy starts', async (fields, code) => {
    const { agy, repo } = desk([], { 'a.txt': 'old\n', 'wide.txt': Buffer.from('\ufeffhi', 'utf16le') });
    agy.use();
    await expect(ask({ question: 'Hi', repo: repo.root, ...fields })).rejects.toMatchObject({
      exit: 64,
      reasons: [{ code }],
    });
    expect(agy.calls()).toEqual([]);
  });

  test('--force replaces a file once; a follow-up goes beside it', async () => {
    const { task, json, repo } = desk([{ text: 'one' }, { text: 'two' }]);
    const { job } = await task(['ask', 'Count', '--output', 'a.txt', '--force']);
    expect((await json('continue', job, 'More')).output).toBe(`${repo.root}/a-2.txt`);
    expect([repo.read('a.txt'), repo.read('a-2.txt')]).toEqual(['one\n', 'two\n']);
    expect(readdirSync(repo.root).sort()).toEqual(['.git', 'a-2.txt', 'a.txt']);
  });

  test('keeps a file that appears while a background job runs', async () => {
    const { task, json, repo } = desk([{ steps: [{ sleep: 400 }], text: 'late' }]);
    const { job } = await task(['ask', 'Slowly', '--output', 'new/out.md', '--background']);
    repo.write({ 'new/out.md': 'mine' });
    expect(await json('wait', job)).toMatchObject({ exit: 0, output: `${repo.root}/new/out-2.md` });
    expect(repo.read('new/out.md')).toBe('mine');
  });
});

describe('transfer', () => {
  test('prints how to resume the conversation', async () => {
    const { plain, agy } = desk([{ text: 'Understood.' }], { 'brief.md': 'Finish the parser.' });
    const { stdout } = await plain(['transfer', '--input', 'brief.md']);
    const [call] = agy.calls();
    expect(call?.prompt).toContain('Finish the parser.');
    expect(stdout).toContain(`agy --conversation ${call?.conversation}`);
  });

  test('offers nothing to resume without a brief or an answer', async () => {
    await expect(transfer({})).rejects.toMatchObject({ reasons: [{ code: 'no_input' }] });
    const result = await desk([{ fail: 'signed_out' }]).task(['transfer', 'Go on']);
    expect([result.exit, result.resume_command]).toEqual([18, undefined]);
  });
});
