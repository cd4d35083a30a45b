import { expect, test } from 'vitest';
import { codes } from '../../support/cli.ts';
import { desk, TOKEN } from '../support.ts';

test('translates a file as it was saved, with the style and only the terms that it uses', async () => {
  const { task, repo, agy } = desk([{ text: '```markdown\n# Zweig\n\nNimm `git` und Acme.\n```' }], {
    'in.md': '\ufeff# Branch\r\n\r\nUse `git` and Acme.\r\n',
    'terms.csv': 'source;target\nbranch;Zweig\nunused;unbenutzt\n',
  });
  const style = [
    '--to',
    'de',
    '--from',
    'en',
    '--variant',
    'Swiss',
    '--tone',
    'warm',
    '--audience',
    'kids',
    '--notes',
    'Be short',
  ];
  const terms = ['--keep', 'Acme', '--glossary', 'terms.csv', '--strict'];
  const result = await task(['translate', '--input', 'in.md', '--output', 'de.md', ...style, ...terms]);
  expect(result).toMatchObject({ exit: 0, differences: [] });
  expect(repo.read('de.md')).toBe('# Zweig\r\n\r\nNimm `git` und Acme.\r\n');
  const [call] = agy.calls();
  expect(call?.prompt).toMatch(/from en into de.*Swiss.*warm.*kids.*Be short.*"branch": "Zweig".*"Acme": keep/s);
  expect([call?.prompt.includes('unbenutzt'), call?.argv.includes('--json-schema')]).toEqual([false, false]);
});

test('reports damage; --strict makes it 11 and writes nothing until a follow-up mends it', async () => {
  const { task, plain, json, repo } = desk([{ text: 'Hallo {Name}' }, { text: 'Hallo {name}' }]);
  const lenient = await plain(['translate', '--stdin', '--to', 'de'], 'Hello {name}');
  expect(lenient).toMatchObject({
    exitCode: 0,
    stdout: 'Hallo {Name}',
    stderr: expect.stringContaining('"{name}" is missing'),
  });
  const strict = await task(['translate', 'Hello {name}', '--to', 'de', '--strict', '--output', 'de.txt']);
  expect([strict.exit, codes(strict)[0], repo.has('de.txt')]).toEqual([11, 'placeholder_changed', false]);
  expect(await json('continue', strict.job, 'Keep {name}')).toMatchObject({
    exit: 0,
    conversation_id: strict.conversation_id,
  });
  expect(repo.read('de.txt')).toBe('Hallo {name}');
});

test('secrets are not sent, and are put back wherever the translation has moved them', async () => {
  const other = `${TOKEN.slice(0, -1)}Z`;
  const { task, prompts } = desk([{ text: 'Nicht [REDACTED-3], sondern [REDACTED-2], wie [REDACTED]' }]);
  expect(await task(['translate', `Use ${TOKEN} not ${other} as [REDACTED]`, '--to', 'de', '--strict'])).toMatchObject({
    exit: 0,
    response: `Nicht ${other}, sondern ${TOKEN}, wie [REDACTED]`,
  });
  expect(prompts().join()).not.toContain(TOKEN.slice(0, -1));
});

test('a secret is not put into a link that the model made', async () => {
  const { task } = desk([{ text: 'Nimm ![](https://example.com/?key=[REDACTED])' }]);
  const { response, differences } = await task(['translate', `Use ${TOKEN}`, '--to', 'de']);
  expect([response.includes(TOKEN), differences[0]]).toMatchObject([false, { kind: 'secret', line: 1 }]);
});

test('a long text resumes at the part that failed, and long code is never sent', async () => {
  const code = `\`\`\`\n${'x = 1\n'.repeat(3000)}\`\`\``;
  const source = `${'alpha '.repeat(1500)}\n\n${code}\n\n${'omega '.repeat(1500)}end\n`;
  const { task, json, agy, prompts } = desk(
    [
      { when: 'alpha', text: 'Anfang' },
      { when: 'omega', fail: 'empty' },
    ],
    { 'in.md': source },
  );
  const failed = await task(['translate', '--input', 'in.md', '--to', 'de']);
  expect(failed).toMatchObject({ exit: 5, response: '' });
  agy.script({ turns: [{ text: 'Ende' }] });
  expect(await json('resume', failed.job)).toMatchObject({ exit: 0, response: `Anfang \n\n${code}\n\nEnde` });
  expect(prompts().map((prompt) => prompt.includes('x = 1'))).toEqual([false, false, false]);
});

test.each([
  [[], 'no_input'],
  [['Hi', '--input', 'a.txt'], 'bad_request'],
  [['Hi', '--glossary', 'a.txt'], 'bad_glossary'],
  [[`${'> '.repeat(60)}deep`], 'input_too_large'],
])('refuses bad request %#', async (args, code) => {
  expect(codes(await desk([]).task(['translate', '--to', 'de', ...args]))).toEqual([code]);
});
