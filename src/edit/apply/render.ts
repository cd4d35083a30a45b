import { changeLines } from '../../render/judgement.ts';
import { capped, oneLine } from '../../render/text.ts';
import type { Applied } from './apply.ts';

export function renderApplied({ job, repo, changes, notes }: Applied): string {
  if (changes.length + notes.length === 0) return `${oneLine(repo)} already holds all of ${job}.`;
  const summary = `Applied ${job} to ${oneLine(repo)}. Nothing is staged or committed.`;
  return [summary, ...changeLines(changes), ...capped(notes.map(oneLine))].join('\n  ');
}
