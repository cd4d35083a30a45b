import { createHash } from 'node:crypto';
import { lstatSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';
import type { Conversation } from './state.ts';

function digestOf(path: string): string | null {
  try {
    return lstatSync(path).isFile() ? createHash('sha1').update(readFileSync(path)).digest('hex') : 'not a file';
  } catch {
    return null;
  }
}

/** Call before changing a file, so that the envelope can tell how it changed. */
export function remember({ originals }: Conversation, path: string): void {
  const name = relative(process.cwd(), path);
  if (!name.startsWith('../') && !Object.hasOwn(originals, name)) originals[name] = digestOf(path);
}

/** What a truthful worker would report of all its writes and deletions in this conversation. */
export function honestEnvelope({ originals }: Conversation): object {
  const files_changed = Object.entries(originals).flatMap(([path, before]) => {
    const now = digestOf(path);
    if (now === before) return [];
    if (before === null) return { path, change: 'created' };
    return { path, change: now === null ? 'deleted' : 'modified' };
  });
  return {
    status: 'completed',
    summary: 'Made the scripted change.',
    files_changed,
    risks: [],
    open_questions: [],
    confidence: 0.9,
    requires_human: false,
  };
}
