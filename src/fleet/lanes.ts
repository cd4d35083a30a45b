import { usageError } from '../../base/outcome.ts';
import { editSettings, toList } from '../config/schema.ts';
import type { PathIndex } from './path-index.ts';
import { fillCommand, fillGlob, fillPath, fillPrompt, hasPlaceholder } from './placeholders.ts';
import { type Fleet, type LaneMode, type LaneTerms, MODE_KEYS, MOST_LANES } from './schema.ts';

/** One lane with its defaults merged in and its file filled in. */
export interface LaneRequest {
  id: string;
  mode: LaneMode;
  request: Record<string, unknown>;
}

type Fill = (template: string, file: string) => string;

const TASK_KEY = { edit: 'task', review: 'focus', explore: 'question' } as const;
const TARGET_KEYS = ['paths', 'files', 'symbol'];
const FILLS: [Fill, string[]][] = [
  [fillPrompt, ['task', 'focus', 'question', 'context']],
  [fillCommand, ['verify', 'setup']],
  [fillGlob, ['only', 'allow', 'protect', 'unprotect', 'results', 'paths']],
  [fillPath, ['copy', 'files', 'symbol']],
];

/** The lanes that one entry of `jobs` stands for. `files` are those of the base. */
export function lanesOf(fleet: Fleet, entry: LaneTerms, id: string, files: PathIndex): LaneRequest[] {
  const mode = entry.mode ?? fleet.mode ?? 'edit';
  const request = requestOf(fleet, entry, mode);
  const each = toList(entry.each ?? fleet.each);
  if (each.length === 0) {
    const unfilled = toList(request.only as string[]).find(hasPlaceholder);
    if (unfilled) throw usageError('no_each', `only: ${unfilled} has a placeholder, but the lane has no \`each\`.`);
    return [{ id, mode, request }];
  }
  const matches = files.matching(each);
  if (matches.length === 0) throw usageError('no_match', `each: ${each.join(', ')} matches no file of the base.`);
  if (matches.length > MOST_LANES)
    throw usageError(
      'too_many_lanes',
      `each matches ${matches.length} files. A fleet has at most ${MOST_LANES} lanes.`,
    );
  const template = aboutFile(request, mode);
  return matches.map((file) => ({ id: `${id}:${file}`, mode, request: filled(template, file) }));
}

/** A default reaches only the lanes that it means something to. On a lane itself, such a key is a mistake. */
function requestOf(fleet: Fleet, entry: LaneTerms, mode: LaneMode): Record<string, unknown> {
  const { id: _id, mode: _mode, each: _each, ...own } = entry;
  const { base: _base, ...defaults } = fleet;
  const takes = new Set(['task', ...MODE_KEYS[mode]]);
  const stray = Object.keys(own).find((key) => !takes.has(key));
  if (stray !== undefined) {
    const advice = stray === 'base' ? 'All edits share the top-level `base`.' : 'Remove it, or set `mode`.';
    throw usageError('key_not_for_mode', `"${stray}" means nothing to a lane in ${mode} mode. ${advice}`);
  }
  // A review runs commands only to reproduce its findings.
  if (mode === 'review' && !(own.reproduce ?? fleet.reproduce))
    for (const key of Object.keys(editSettings)) takes.delete(key);
  const { task, ...request } = {
    ...Object.fromEntries(Object.entries(defaults).filter(([key]) => takes.has(key))),
    ...own,
  };
  const key = TASK_KEY[mode];
  const text = (own as Record<string, unknown>)[key] ?? own.task ?? (request as Record<string, unknown>)[key] ?? task;
  if (mode === 'edit' && !String(text ?? '').trim()) throw usageError('no_task', 'The lane needs a `task`.');
  return { ...request, [key]: text, ...(request.paths !== undefined && { paths: toList(request.paths) }) };
}

/** Without this, a lane that never mentions its file would do the same as all the others. */
function aboutFile(request: Record<string, unknown>, mode: LaneMode): Record<string, unknown> {
  if (mode !== 'edit') return TARGET_KEYS.some((key) => key in request) ? request : { ...request, paths: ['{file}'] };
  const task = String(request.task);
  return hasPlaceholder(task) ? request : { ...request, task: `${task}\n\nThe file: {file}` };
}

function filled(template: Record<string, unknown>, file: string): Record<string, unknown> {
  const request = { ...template };
  for (const [fill, keys] of FILLS) {
    for (const key of keys) {
      const value = template[key] as string | string[] | undefined;
      if (value !== undefined)
        request[key] = Array.isArray(value) ? value.map((text) => fill(text, file)) : fill(value, file);
    }
  }
  return request;
}
