import { describe, expect, test } from 'vitest';
import { loneAddress, requirePublicAddresses } from '../../src/tasks/web/address.ts';
import { codes } from '../support/cli.ts';
import { desk, TOKEN } from './support.ts';

// These are judged as text. Nothing is looked up or contacted.
const fetches = (Url: string) => ({ tool: 'read_url_content', parameters: { Url } });

describe('addresses', () => {
  const refused = {
    url_scheme: [
      'file:///etc/hosts',
      'file:/etc/hosts',
      'ftp://example.com',
      'data:text/plain,a',
      'Read gopher://example.com.',
    ],
    url_credentials: [
      'https://a:b@example.com',
      'https://example.com\\@example.org',
      `https://example.com/?t=${TOKEN}`,
    ],
    url_private: [
      ...[
        '127.0.0.1',
        '0x7f.1',
        '2130706433',
        '0',
        '10.1.2.3',
        '172.16.0.1',
        '192.168.1.1',
        '169.254.1.1',
        '100.64.0.1',
      ],
      ...['[::1]', '[::ffff:10.0.0.1]', '[::10.0.0.1]', '[fd00::1]', '[fe80::1]', '[64:ff9b::a00:1]'],
      ...['LOCALHOST.', 'app.localhost', 'wiki', 'printer.local', 'db.internal'],
    ].flatMap((host) => [`http://${host}/`, `What is at (http://${host})?`]),
    bad_url: ['https://'],
  };
  test.each(Object.entries(refused))('%s', async (code, queries) => {
    for (const query of queries) {
      await expect(requirePublicAddresses(query), query).rejects.toMatchObject({ exit: 64, reasons: [{ code }] });
    }
  });

  test('public pages and ordinary questions pass', async () => {
    const pages = [
      'https://example.com/@me?a=1',
      'http://8.8.8.8',
      'https://[2606:4700::1]/',
      'https://local.example.com',
    ];
    const questions = [
      'site:example.com',
      'std::vector',
      'Why is localhost:3000 refused?',
      'See [it](https://example.com), then',
    ];
    for (const query of [...pages, ...questions]) await requirePublicAddresses(query);
    expect([...pages, ...questions].filter(loneAddress)).toEqual(pages);
  });
});

describe('search', () => {
  test('gives the sources of an answer, and checks follow-ups too', async () => {
    const { task, json, text, agy } = desk([
      { text: 'April. `https://code.example.com`\n\nSources:\n- [Plan](https://example.com/plan)' },
    ]);
    const result = await task(['search', 'When?']);
    expect(result).toMatchObject({ exit: 0, sources: [{ title: 'Plan', url: 'https://example.com/plan' }] });
    expect(await json('continue', result.job, 'Now http://10.0.0.1/')).toMatchObject({ exit: 64 });
    expect(agy.calls()).toHaveLength(1);
    expect((await text('logs', result.job)).stdout).toContain('April.');
  });

  test('an answer without a public source is inconclusive', async () => {
    const result = await desk([{ text: 'April, see http://10.0.0.1/' }]).task(['search', 'When?']);
    expect([result.exit, codes(result)]).toEqual([4, ['no_sources']]);
  });

  test('saves a page, but not an apology', async () => {
    const { task, repo } = desk([
      { steps: [fetches('https://example.com/guide')], text: '# Guide' },
      { when: '/gone', text: 'UNAVAILABLE: 404' },
    ]);
    await task(['search', 'https://example.com/guide', '--output', 'guide.md']);
    const gone = await task(['search', 'https://example.com/gone', '--output', 'gone.md']);
    expect([repo.read('guide.md'), gone.exit, repo.has('gone.md')]).toEqual(['# Guide\n', 4, false]);
  });

  test.each([
    ['no fetch', []],
    ['a search', [{ tool: 'search_web', parameters: { Query: 'https://example.com/guide' } }]],
    ['a fetch of another page', [fetches('https://example.com/')]],
    ['a fetch that failed', [{ ...fetches('https://example.com/guide'), output: 'Error: 404' }]],
  ])('a page given after %s is not a pass', async (_, steps) => {
    const { task, repo } = desk([{ steps, text: '# Invented' }]);
    const result = await task(['search', 'https://example.com/guide', '--output', 'guide.md']);
    expect([result.exit, codes(result), repo.has('guide.md')]).toEqual([4, ['page_not_fetched'], false]);
  });

  test('a page that starts and ends with code keeps its fences', async () => {
    const page = '```\na\n```\n\nThen:\n\n```\nb\n```';
    expect((await desk([{ text: page }]).task(['search', 'https://example.com'])).response).toBe(page);
  });

  test('refuses before agy starts', async () => {
    const { task, agy } = desk([]);
    expect(codes(await task(['search', '192.168.0.1/admin']))).toEqual(['url_private']);
    expect(codes(await task(['research', 'Read file:///etc/hosts']))).toEqual(['url_scheme']);
    expect(agy.calls()).toEqual([]);
  });
});

describe('research', () => {
  const guess = { claim: 'A guess', sources: ['my memory'] };
  const report = { summary: 'Either <b>works</b>', disagreements: ['On speed'], caveats: [], sources: [] };

  test('sets unsourced claims apart, and is inconclusive with nothing else', async () => {
    const { task, json } = desk([
      { structured: { ...report, findings: [{ claim: 'It locks', sources: ['https://example.com'] }, guess] } },
      { structured: { ...report, findings: [guess] } },
    ]);
    const result = await task(['research', 'Queues']);
    expect(result).toMatchObject({ exit: 0, unsourced: ['A guess'], sources: [{ url: 'https://example.com/' }] });
    expect(result.response).toMatch(/Either \\<b.*- It locks \[1\].*On speed.*1\. <https:\/\/example.com\/>$/s);
    expect(await json('continue', result.job, 'More')).toMatchObject({ exit: 4 });
  });

  test('prose in place of a report is 12', async () => {
    expect(await desk([{ text: 'Both are fine.' }]).task(['research', 'Queues'])).toMatchObject({ exit: 12 });
  });
});
