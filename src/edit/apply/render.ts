import { changeLines } from '../../render/judgement.ts';
import { capped, oneLine } from '../../render/text.ts';
import type { Applied } from './apply.ts';

export function renderApplied({ job, repo, changes, rechecked, notes }: Applied): string {
  if (changes.length + notes.length === 0) return `${oneLine(repo)} already holds all of ${job}.`;
  const gated = rechecked ? ' Your files had moved on, so the merge was gated first.' : '';
  const summary =
    changes.length > 0
      ? `Applied ${job} to ${oneLine(repo)}.${gated} Nothing is staged or committed.`
      : `${job} has nothing more for ${oneLine(repo)}.`;
  return [summary, ...changeLines(changes), ...capped(notes.map(oneLine))].join('\n  ');
}
