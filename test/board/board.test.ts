import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { type BoardRow, renderBoard, renderCard } from '../../src/board/index.ts';
import { renderWithin } from '../../src/board/inline.ts';
import { MARKS } from '../../src/board/row.ts';
import { View } from '../../src/board/view.ts';

const job = (name: string, more: Partial<BoardRow> = {}): BoardRow => ({
  job: name,
  kind: 'edit',
  title: `Task ${name}`,
  state: 'passed',
  elapsed_ms: 65_000,
  ...more,
});

test('no line is too wide or holds a control character, whatever the text and the width', () => {
  const text = fc
    .array(fc.constantFrom('a', 'word ', '漢字', '👩‍👩‍👧', 'e\u0301', '\x1b[2J', '\n', '\t', '\u202e', '\x9b'), {
      maxLength: 20,
    })
    .map((parts) => parts.join(''));
  const state = fc.constantFrom(...(Object.keys(MARKS) as BoardRow['state'][]));
  const row = fc.record({
    id: text,
    title: text,
    step: text,
    phase: text,
    state,
    tokens: fc.nat(),
    elapsed_ms: fc.nat(),
  });
  const property = fc.property(fc.array(row, { maxLength: 3 }), fc.integer({ min: 1, max: 200 }), (parts, width) => {
    const rows = parts.map((part) => job('j', part));
    for (const line of [...renderBoard(rows, width), ...rows.flatMap((each) => renderCard(each, width))]) {
      expect(stringWidth(line)).toBeLessThanOrEqual(width);
      expect(line).not.toMatch(/[\p{Cc}\u202e]/u);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test('columns line up past wide characters, and a narrow board drops the task first', () => {
  const rows = [
    job('漢字-1', { state: 'running', phase: 'verifying', step: 'npm test', tokens: 12_345 }),
    job('b-2', { state: 'rejected', exit: 14 }),
  ];
  expect(renderBoard(rows, 60)).toEqual([
    '  JOB     STATE           TIME  TOKENS  STEP',
    '● 漢字-1  verifying       1:05   12.3k  npm test',
    '✗ b-2     rejected (14)   1:05',
    '1 running, 1 rejected, 12.3k tokens',
  ]);
  expect(renderBoard(rows, 160)[2]).toMatch(/Task b-2$/);
});

test('a short terminal keeps the rows that need attention', () => {
  const rows = [job('a'), job('b', { state: 'failed' }), job('c'), job('d', { state: 'running' })];
  expect(renderWithin(rows, 60, 4).map((line) => line.slice(0, 3))).toEqual(['  J', '✗ b', '● d', '1 r']);
});

test('the cursor stays in view, and on its job when another arrives', async () => {
  const rows = [...'abcdef'].map((name) => job(name));
  const view = new View();
  const chosen = async (shown: BoardRow[]) =>
    (await view.frame({ title: 't', rows: shown }, 60, 6)).find((line) => line.startsWith('›'))?.slice(4, 5);
  expect(await chosen(rows)).toBe('a');
  view.press('end');
  expect(await chosen(rows)).toBe('f');
  view.press('up');
  expect(await chosen([job('new'), ...rows])).toBe('e');
});
