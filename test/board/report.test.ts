import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { select } from '../../src/board/selection.ts';
import { View } from '../../src/board/view.ts';
import { fleetProject } from '../fleet/support.ts';
import { codes } from '../support/cli.ts';
import { tempDir } from '../support/repo.ts';

const MARKUP = '<img src=x onerror="alert(1)">\x1b[2J';

test('the report and the detail view show diff, checks and findings, with all text staying text', async () => {
  const quote = 'document.write("<script>" + input);';
  const finding = {
    file: 'page.js',
    line: 1,
    quote,
    title: `Title ${MARKUP}`,
    problem: MARKUP,
    fix: MARKUP,
    severity: 'high',
    category: 'security',
    confidence: 'high',
  };
  const { fleet, json, agy, repo } = fleetProject(
    [
      { when: 'Edit', steps: [{ write: { '<b>.txt': `${MARKUP}\n` } }], envelope: { summary: MARKUP } },
      {
        when: 'Look',
        structured: { summary: MARKUP, verdict: 'request_changes', files_reviewed: ['page.js'], findings: [finding] },
      },
    ],
    { 'page.js': `${quote}\n` },
  );
  const jobs = [
    { id: '<i>', task: `Edit ${MARKUP}`, verify: 'cat ./*.txt; false', repairs: 0 },
    { mode: 'review', paths: 'page.js', task: 'Look' },
  ];
  const { fleet: id } = await fleet({ name: '</title><script>', jobs });
  const { path } = await json('report', id, '--html', join(tempDir(), 'report.html'));
  const page = readFileSync(path, 'utf8');
  expect(page).not.toMatch(/<(img|script|i>)|[^\P{Cc}\n\t]/u);
  const escaped = '&#60;img src=x onerror=&#34;alert(1)&#34;&#62;\\x1b[2J';
  for (const part of [`<span class="added">+${escaped}`, `<b>Title ${escaped}`, 'cat ./*.txt; false'])
    expect(page).toContain(part);

  expect((await json('report', '--html', path)).jobs).toBe(2);
  expect(codes(await json('report', '--html', 'page.js'))).toEqual(['file_exists']);
  expect(repo.read('page.js')).toBe(`${quote}\n`);

  agy.use();
  const detail = await new View({ detail: true }).frame(select([id]), 40, 100);
  expect(detail.filter((line) => line.length > 40 || /\p{Cc}/u.test(line))).toEqual([]);
  expect(detail.join('\n')).toContain('✗ cat ./*.txt; false');
});
