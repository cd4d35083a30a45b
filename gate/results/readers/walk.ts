import { readdirSync } from 'node:fs';
import { join } from 'node:path';

/** The files below `root`, from there, in the folders that `enters` lets in. Links are not followed. */
export function filesBelow(root: string, enters: (folder: string) => boolean, folder = ''): string[] {
  try {
    return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return entry.name !== '.git' && enters(path) ? filesBelow(root, enters, path) : [];
      return entry.isFile() ? [path] : [];
    });
  } catch {
    return []; // It is missing, or a test made it unreadable.
  }
}
