import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { belongsToTests } from '../integrity/roles.ts';
import type { Trial } from '../trial.ts';
import { declarationsIn } from './declarations.ts';

/**
 * Rust keeps tests in the file that they test, so such a holdout file would undo the change. Gives, for each, the
 * candidate's source with the withheld tests in place of its own.
 */
export async function withheldInline(trial: Trial, folder: string, paths: string[]): Promise<Map<string, string>> {
  const sources = paths.filter((path) => path.endsWith('.rs') && !belongsToTests(path));
  const texts = await trial.texts(sources.map((path) => `${trial.tree}:${path}`));
  const grafted = new Map<string, string>();
  for (const [at, path] of sources.entries()) {
    const [own, withheld] = [texts[at], readFileSync(join(folder, path), 'utf8')];
    if (own === undefined || !(await declarationsIn(path, own)) || !(await declarationsIn(path, withheld))?.length)
      continue;
    const { withInlineTests } = await import('../integrity/declared.ts');
    grafted.set(path, (await withInlineTests(path, own, withheld)) ?? own);
  }
  return grafted;
}
