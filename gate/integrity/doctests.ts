import type { Reason } from '../../base/outcome.ts';
import type { Edit } from './contents.ts';
import { listed } from './messages.ts';

const RUNS = /^(?:rust|should_panic|edition\d+|[, ])*$/;

/** Holds the loss of a check from an example in documentation. It may move to another file. */
export function doctestHolds(edits: Edit[], runsPython: boolean): Reason[] {
  const checksOf = (path: string, text = ''): string[] =>
    path.endsWith('.rs') ? rustChecks(text) : runsPython ? pythonChecks(text) : [];
  const plain = (check: string): string => check.replace(/\s+/g, '').replace(/,\)/g, ')');
  const kept = new Set(edits.flatMap(({ path, after }) => checksOf(path, after).map(plain)));
  return edits.flatMap(({ path, before }) => {
    const lost = checksOf(path, before).filter((check) => !kept.has(plain(check)));
    const message = `A doctest was removed, rewritten or switched off:\n${listed(
      lost.map((check) => check.replace(/\s+/g, ' ')),
      '- ',
    )}`;
    return lost.length > 0 ? [{ code: 'assertion_changed', path, message }] : [];
  });
}

/** The assertions in the code blocks that rustdoc runs. */
function rustChecks(text: string): string[] {
  if (!text.includes('```')) return [];
  const docs = text.match(/(?<=^[ \t]{0,99}\/\/[/!]).*/gm)?.join('\n') ?? '';
  const blocks = docs
    .split(/^ {0,9}```/m)
    .filter((block, index) => index % 2 === 1 && RUNS.test(block.split('\n', 1)[0] ?? ''));
  return blocks.flatMap((block) => block.match(/(?<=^[ #]{0,99})assert\w*![^;]{0,2000}/gm) ?? []);
}

/** Each prompt that expects output, with that output. */
function pythonChecks(text: string): string[] {
  return text.match(/>>> .*(?:\n[ \t]*\.\.\. .*){0,99}(?:\n[ \t]*(?!>>>|\.\.\. |"""|'''|```)\S.*){1,99}/g) ?? [];
}
