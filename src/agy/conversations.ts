import { cpSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf } from '../../base/folders.ts';
import { STATE } from './folders.ts';

/** Copies what agy keeps under a conversation's id from one Gemini folder to another. */
export function copyConversation(id: string, from: string, to: string): void {
  for (const folder of entriesOf(join(from, STATE)).filter((entry) => entry.isDirectory())) {
    const inside = join(STATE, folder.name);
    for (const { name } of entriesOf(join(from, inside))) {
      if (name !== id && !name.startsWith(`${id}.`)) continue;
      const filter = (path: string): boolean => !lstatSync(path).isSymbolicLink();
      cpSync(join(from, inside, name), join(to, inside, name), { recursive: true, filter });
    }
  }
}
