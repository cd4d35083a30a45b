import type { Git } from '../../base/git/git.ts';
import { readObjects } from '../../base/git/objects.ts';
import type { Revision } from './findings.ts';
import { locate, quotesBothSides } from './locate.ts';
import { citationSchema } from './report.ts';
import { SourceText } from './source-text.ts';
import { SOURCE_LIMIT_BYTES } from './working-files.ts';

const MOST_VERSIONS = 30;
const PRESENT_BLOBS = [
  '--objects',
  '--no-object-names',
  '--filter=object:type=blob',
  '--filter-provided-objects',
  '--missing=allow-any',
];

/**
 * A quoted hunk has removed lines, which are in no working file. A report does not say which change it is about,
 * so the index and the file's latest commits may all vouch for them.
 */
export async function addEarlierTexts(findings: unknown[], revision: Revision, git: Git): Promise<void> {
  for (const finding of findings) {
    const { data } = citationSchema.safeParse(finding);
    if (!data || !quotesBothSides(data.quote)) continue;
    const file = revision(data.file);
    if ('reason' in file || file.before || !('reason' in locate(data, file))) continue;
    const fitting = Math.ceil(SOURCE_LIMIT_BYTES / (1 + (file.now?.text.length ?? 0)));
    const versions = await versionsOf(git, file.path, Math.min(fitting, MOST_VERSIONS));
    file.before = new SourceText(versions.map((bytes) => new TextDecoder().decode(bytes)).join('\n\0\n'));
  }
}

/** None in a folder that is no repository, or has no commit. Those that a partial clone lacks are left out. */
async function versionsOf(git: Git, path: string, count: number): Promise<(Buffer | undefined)[]> {
  const args = ['--literal-pathspecs', 'rev-list', ...PRESENT_BLOBS, `--max-count=${count}`, 'HEAD', '--', path];
  const blobs = (await git.text(args, { answers: [128] })).split('\n').filter(Boolean);
  return blobs.length > 0 ? readObjects(git, [`:./${path}`, ...blobs]) : [];
}
