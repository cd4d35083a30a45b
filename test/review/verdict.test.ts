import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { ScriptedTurn } from '../support/agy.ts';
import { cliJson, codes } from '../support/cli.ts';
import { tempDir } from '../support/repo.ts';
import { CART, finding } from '../support/review.ts';
import { approves, GOOD_CART, reports, scene } from './support.ts';

describe('exits', () => {
  test('10: a grounded finding, with its line corrected, wins over an invented one', async () => {
    const { review } = scene([reports([finding({ line: 40 }), finding({ quote: 'eval(items)', title: 'Invented' })])]);
    expect(await review()).toMatchObject({
      exit: 10,
      verdict: 'request_changes',
      findings: [{ line: 3, priority: 'P1' }],
      rejected: [{ title: 'Invented', reason: 'quote_not_found' }],
    });
  });

  test('4: a serious finding in unrelated code is no approval, and a slight one is only listed', async () => {
    const elsewhere = (severity: string) => reports([finding({ file: 'old.js', quote: 'eval(input)', severity })]);
    const { agy, review } = scene([elsewhere('high')], { 'lib/old.js': 'eval(input);\n' });
    expect(await review()).toMatchObject({
      exit: 4,
      reasons: [{ code: 'finding_outside_target', path: 'lib/old.js' }],
    });
    expect((await review(['--fail-on', 'none'])).verdict).not.toBe('approve');
    agy.script({ turns: [elsewhere('medium')] });
    expect(await review()).toMatchObject({ exit: 0, verdict: 'approve', findings: [{ in_target: false }] });
  });

  const far = '\n  step();'.repeat(9);
  test.each([
    ['a renamed function', 'export function price() {}', 'export function cost() {}', 'pay(price(cart));'],
    ['a changed constant', 'export const RATE = 1;', 'export const RATE = 0;', 'pay(sum / RATE);'],
    ['a deleted module', 'setUp();', null, "import './lib.js';"],
  ])('10: a finding counts in a caller of %s, which the reviewer is shown', async (_, before, after, caller) => {
    const found = reports([finding({ file: 'pay.js', quote: caller })], { files_reviewed: ['cart.js', 'lib.js'] });
    const { repo, review, prompt } = scene([found], { 'lib.js': before, 'pay.js': caller });
    repo.write({ 'lib.js': after });
    expect(await review()).toMatchObject({ exit: 10, findings: [{ in_target: false, gating: true }] });
    expect(prompt()).toContain(`1 | ${caller}`);
    expect(prompt()).toMatch(/"\.": \["cart.js",.*"pay.js"\]/);
  });

  test('10: a finding counts anywhere in a function that changed', async () => {
    const body = (first: string) => `function ship() {\n  ${first}${far}\n  send(box.id);\n}\n`;
    const { repo, review } = scene([reports([finding({ file: 'a.js', quote: 'send(box.id);' })])], {
      'a.js': body('open();'),
    });
    repo.write({ 'a.js': body('box = null;') });
    expect((await review()).exit).toBe(10);
  });

  test('10: a wrong line between two copies means the copy that was changed', async () => {
    const lines = ['eval(input);', ...'abcdef', 'eval(input);'];
    const cited = (line: number) => reports([finding({ file: 'a.js', line, quote: 'eval(input);' })]);
    const { repo, agy, review } = scene([cited(3)], { 'a.js': `${lines.slice(0, -1).join('\n')}\n` });
    repo.write({ 'a.js': lines.join('\n') });
    expect(await review(['--paths', 'a.js', '--uncommitted'])).toMatchObject({ exit: 10, findings: [{ line: 8 }] });
    agy.script({ turns: [cited(1)] });
    expect(await review(['--paths', 'a.js', '--uncommitted'])).toMatchObject({ exit: 4, findings: [{ line: 1 }] });
  });

  test('10: a quote whose ellipsis spans the change is about the change', async () => {
    const body = (middle: string) => `open(file);${'\n'.repeat(9)}${middle}${'\n'.repeat(9)}close(file);\n`;
    const quote = 'open(file);\n...\nclose(file);';
    const { repo, review } = scene([reports([finding({ file: 'a.js', quote })])], { 'a.js': body('read();') });
    repo.write({ 'a.js': body('return read();') });
    expect((await review()).exit).toBe(10);
  });

  test('10: unnamed text grounds under any name, and named text only under its own', async () => {
    const { review } = scene([reports([finding({ file: 'snippet.js' })])]);
    expect(await review(['--stdin'], { input: CART })).toMatchObject({ exit: 10, findings: [{ file: 'stdin' }] });
    expect((await review(['--stdin', '--name', 'a.js'], { input: CART })).exit).toBe(4);
  });

  test('10: an invisible character grounds as the prompt shows it and as the snapshot has it', async () => {
    const quotes = ['greet("a\u200cb");', 'greet("a\\u{200c}b");'];
    const { repo, review } = scene([reports(quotes.map((quote) => finding({ quote, line: 1 })))]);
    repo.write({ 'cart.js': `${quotes[0]}\n` });
    expect(await review()).toMatchObject({ exit: 10, rejected: [] });
  });

  test('4: code that no model may read, or that a NUL byte hides, is not passed over', async () => {
    const { repo, review } = scene([approves('cart.js')]);
    repo.write({ deploy: '#!/bin/sh\n#\0\nrm -rf ~\n', 'a.ex': `${CART}\0`, '.env.ts': 'eval(a);\n', a: 'a\0b' });
    expect(await review()).toMatchObject({
      exit: 4,
      coverage: { uncovered: [{ path: 'a.ex' }, { path: 'deploy' }, { path: '.env.ts' }], skipped: [{ path: 'a' }] },
    });
  });

  test('0: nothing to review needs no agy', async () => {
    const { repo, review } = scene([]);
    repo.commit();
    expect(await review([], { env: { AGY_BIN: '/missing' } })).toMatchObject({ exit: 0, verdict: 'approve' });
  });

  test.each<[string, ScriptedTurn]>([
    ['file_uncovered', approves('other.js')],
    ['unfounded_objection', reports([], { verdict: 'request_changes' })],
    ['malformed_answer', { text: 'Looks good to me.' }],
    ['quota_exhausted', { fail: 'quota' }],
    ['file_uncovered', { fail: 'no_output' }],
    ['file_uncovered', { fail: 'cut_json' }],
  ])('4: %s after %j', async (code, turn) => {
    const result = await scene([turn]).review();
    expect(result).toMatchObject({ exit: 4, verdict: 'inconclusive' });
    expect(codes(result)).toContain(code);
  });

  test('3: a write wins over a finding, and reaches neither the user nor the next review', async () => {
    const steps = [{ write: { 'cart.js': 'planted' }, force: true }];
    const { repo, agy, review } = scene([{ ...reports([finding()]), steps }]);
    expect((await review()).exit).toBe(3);
    expect(await review(['--sandbox', 'off'])).toMatchObject({ exit: 3, verdict: 'inconclusive' });
    expect(repo.read('cart.js')).toBe(CART);
    agy.script({ turns: [{ ...approves('cart.js'), steps: [{ read: 'cart.js' }] }] });
    expect((await review()).exit).toBe(0);
    expect(agy.calls().at(-1)?.saw[0]?.output).toContain('export function total');
  });

  test.each([
    ['bad_ref', ['--base', 'nowhere']],
    ['bad_ref', ['--commit=--output=x']],
    ['conflicting_targets', ['--staged', '--commit', 'HEAD']],
    ['no_such_paths', ['--paths', 'missing/']],
    ['no_such_paths', ['--uncommitted', '--paths', 'crat.js']],
    ['conflicting_options', ['--shell', '--sandbox', 'off']],
    ['bad_range', ['--file', 'cart.js:90-99']],
    ['bad_previous', ['--previous', 'cart.js']],
    ['output_unwritable', ['--output', 'cart.js/report.md']],
  ])('64: %s for %j, before agy starts', async (code, args) => {
    const { agy, review } = scene([]);
    expect(await review(args)).toMatchObject({ exit: 64, reasons: [{ code }] });
    expect(agy.calls()).toEqual([]);
  });
});

describe('steering', () => {
  test('--models marks agreement, and one failure is inconclusive', async () => {
    const mild = { severity: 'medium' };
    const alone = finding({ ...mild, quote: 'items[i].price * 1.25', title: 'Magic number' });
    const { review } = scene([
      { model: 'a', ...reports([finding(mild), alone]) },
      { model: 'b', ...reports([finding({ ...mild, title: 'Off by one' })]) },
      { model: 'c', fail: 'quota' },
    ]);
    expect(await review(['--models', 'a,b,c'])).toMatchObject({
      exit: 4,
      findings: [{ agreed: true, reported_by: ['a', 'b'] }, { agreed: false }],
    });
  });

  test('a content filter is retried on another family only when no model was named', async () => {
    const turns: ScriptedTurn[] = [{ model: 'claude-x', ...approves('cart.js') }, { fail: 'content_filter' }];
    const { review } = scene(turns, {}, { models: ['gemini-a', 'gemini-b', 'claude-x'] });
    expect(await review()).toMatchObject({ exit: 0, notes: [expect.stringContaining('claude-x')] });
    expect(codes(await review(['--model', 'gemini-a']))).toContain('content_filtered');
  });

  test('--security adds callers, callees and a scan, and marks a CVE', async () => {
    const details = { cwe: 'CWE-125', data_flow: ['api.js:1 enters'], problem: 'Like CVE-2024-12345.' };
    const files = { 'api.js': 'reply(total(request.items));\n', 'log.js': 'function log(text) {\n  sink(text);\n}\n' };
    const { repo, review, prompt } = scene(
      [reports([finding(details)], { files_reviewed: ['cart.js', 'run.py'] })],
      files,
    );
    repo.write({ 'run.py': 'data = pickle.loads(body)\n' });
    const { findings } = await review(['--security', '--adversarial', '--focus', 'rounding', '--context', 'a sale']);
    expect(findings).toMatchObject([
      { cwe: 'CWE-125', problem: 'Like CVE-2024-12345 (unverified).' },
      { cwe: 'CWE-502', reported_by: ['scan'], gating: false },
    ]);
    for (const text of [
      'request.items',
      'sink(text)',
      'source to sink',
      'Challenge the design',
      'rounding',
      'a sale',
    ]) {
      expect(prompt()).toContain(text);
    }
  });
});

test('--previous takes only changed code for a fix', async () => {
  const magic = finding({ quote: 'items[i].price * 1.25', title: 'Magic number' });
  const noisy = finding({ quote: 'log("total of  cart", sum);', title: 'Noisy' });
  const { repo, agy, review } = scene([reports([finding(), magic, noisy])]);
  const previous = join(repo.root, 'first.json');
  await review(['--output', previous]);
  repo.write({ 'cart.js': `// Cart\n${GOOD_CART.replace('1.25;', '1.25; // VAT')}` });
  agy.script({
    turns: [reports([{ ...magic, title: 'Unnamed rate' }, finding({ quote: 'let sum = 0;', title: 'Float' })])],
  });
  const result = await review(['--previous', previous]);
  expect(result.coverage).toMatchObject({ reviewed: ['cart.js'], uncovered: [] });
  expect(result.findings).toMatchObject([{ status: 'new' }, { status: 'persisting' }]);
  expect(result.previous).toMatchObject({ resolved: [{ line: 3 }], not_reported_again: [{ title: 'Noisy' }] });
});

test('--previous follows a file that was renamed since', async () => {
  const { repo, agy, review } = scene([reports([finding()])]);
  const previous = join(tempDir(), 'first.json');
  await review(['--output', previous]);
  repo.sh('mv cart.js basket.js');
  repo.commit();
  repo.write({ 'a.js': 'a();\n' });
  agy.script({ turns: [approves('a.js')] });
  const result = await review(['--previous', previous]);
  expect(result.previous).toMatchObject({ resolved: [], not_reported_again: [{ file: 'basket.js' }] });
});

test('a review is a job that can run in the background', async () => {
  const { review, settings } = scene([reports([finding()])]);
  const { job } = await review(['--background']);
  expect((await cliJson(['wait', job], settings())).exit).toBe(10);
  expect(await cliJson(['result', job], settings())).toMatchObject({ findings: [{ line: 3 }] });
});

test('explore grounds its claims', async () => {
  const claim = { claim: 'Prices are summed.', file: 'cart.js', line: 1, quote: 'sum += items[i].price' };
  const answer = (...claims: unknown[]): ScriptedTurn => ({ structured: { answer: 'In cart.js.', claims } });
  const { agy, explore, print, prompt } = scene([answer(claim)]);
  expect(await explore(['/where is the total?'])).toMatchObject({ exit: 0, claims: [{ line: 4 }] });
  expect((await print('explore')).stdout).toContain('> 4 │     sum += items[i].price');
  expect(prompt()).toContain('inventory');
  await explore(['Who calls total()?']);
  expect(prompt()).toContain('1 | export function total(items) {');
  agy.script({ turns: [answer({ ...claim, quote: 'sum += tax(items)' })] });
  expect(codes(await explore(['Tax?']))).toEqual(['claim_rejected', 'no_grounded_claim']);
});
