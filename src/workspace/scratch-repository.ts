import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { initWithCommit } from './porcelain.ts';

/** A throwaway repository with one commit of `files`. */
export async function createScratchRepository(root: string, files: Record<string, string>): Promise<void> {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  await initWithCommit(root);
}
