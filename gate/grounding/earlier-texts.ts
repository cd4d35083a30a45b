import type { Git } from '../git/git.ts';
import { readObjects } from '../git/objects.ts';
import type { Revision } from './findings.ts';
import { quotesBothSides } from './locate.ts';
import { citationSchema } from './report.ts';
import { SourceText } from './source-text.ts';
import { SOURCE_LIMIT_BYTES } from './working-files.ts';

const MOST_VERSIONS = 30;

/**
 * A quoted hunk has removed lines, which are in no working file. A report does not say which change it is about,
 * so the index and the file's latest commits may all vouch for them.
 */
export async function addEarlierTexts(findings: unknown[], revision: Revision, git: Git): Promise<void> {
  for (const finding of findings) {
    const { data } = citationSchema.safeParse(finding);
    const file = data && quotesBothSides(data.quote) ? revision(data.file) : undefined;
    if (!file || 'reason' in file || file.before) continue;
    const fitting = Math.ceil(SOURCE_LIMIT_BYTES / (1 + (file.now?.text.length ?? 0)));
    const versions = await versionsOf(git, file.path, Math.min(fitting, MOST_VERSIONS));
    file.before = new SourceText(versions.map((bytes) => new TextDecoder().decode(bytes)).join('\n\0\n'));
  }
}

/** None in a folder that is no repository, or has no commit. */
async function versionsOf(git: Git, path: string, count: number): Promise<(Buffer | undefined)[]> {
  const args = ['--literal-pathspecs', 'rev-list', `--max-count=${count}`, 'HEAD', '--', path];
  const commits = (await git.text(args, { answers: [128] })).split('\n').filter(Boolean);
  const names = commits.length > 0 ? ['', ...commits].map((commit) => `${commit}:./${path}`) : [];
  return readObjects(git, names);
}
