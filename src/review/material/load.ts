import type { Git } from '../../../base/git/git.ts';
import { findSecrets, redactSecrets } from '../../../base/secrets/index.ts';
import { grammarOf } from '../../../base/syntax.ts';
import type { LineRange } from '../../../gate/grounding/index.ts';
import type { Unreviewed } from '../result.ts';
import { gitOf, type Subject, type TargetFile } from '../target/subject.ts';
import { missingObject, readBlobs, type Unreadable } from './blobs.ts';
import { type Document, type Hunk, linesOf, withInvisiblesShown } from './document.ts';
import { holdsCredentials, isLockFile, isOtherSource } from './file-kinds.ts';
import { hunksOf } from './hunks.ts';

export interface Material {
  /** For the reviewer. */
  documents: Document[];
  /** Scanned for secrets, but shown to no model. */
  withheld: Document[];
  skipped: Unreviewed[];
  uncovered: Unreviewed[];
}

type Contents = Map<string | undefined, Buffer | Unreadable>;

const TOTAL_LIMIT_BYTES = 128 * 2 ** 20;

/** Reads the files of a subject, and sorts out those that cannot or need not be reviewed. */
export async function loadMaterial(subject: Subject): Promise<Material> {
  const git = gitOf(subject);
  const material: Material = {
    documents: [],
    withheld: [],
    skipped: [...subject.skipped],
    uncovered: [...subject.uncovered],
  };
  const contents = await readContents(git, subject.files);
  const readable = subject.files.flatMap((file) => asReadable(file, contents, material) ?? []);
  const hunks = await hunksOf(git, readable);
  for (const [at, file] of readable.entries()) {
    const document = await documentOf(file, contents, hunks[at] ?? []);
    const reason = whyWithheld(file);
    (reason ? material.withheld : material.documents).push(document);
    // Neither code nor a file that was asked for by name may be passed over quietly.
    const isOwed = file.named || (file.after && grammarOf(file.path));
    if (reason) material[isOwed ? 'uncovered' : 'skipped'].push({ path: file.path, reason });
  }
  return material;
}

/** A file's text as a model may see it. */
export async function textForModel(path: string, raw: string): Promise<string> {
  return withInvisiblesShown(await redactSecrets(raw, path));
}

async function readContents(git: Git, files: TargetFile[]): Promise<Contents> {
  const oids = [...new Set(files.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()))];
  const contents: Contents = new Map();
  let total = 0;
  for await (const [index, content] of readBlobs(git, oids)) {
    total += typeof content === 'string' ? 0 : content.length;
    contents.set(oids[index], total > TOTAL_LIMIT_BYTES && content !== 'binary' ? 'too_large' : content);
  }
  return contents;
}

/** The file with the sides that are text, or nothing once `material` says why not. */
function asReadable(file: TargetFile, contents: Contents, material: Material): TargetFile | undefined {
  const { path, before, after, named } = file;
  if ([before, after].some((oid) => contents.get(oid) === 'missing')) throw missingObject(path);
  const content = named?.text.includes('\0') ? 'binary' : contents.get(after ?? before);
  if (typeof content !== 'string') {
    const hidesOldSide = typeof contents.get(before) === 'string' || holdsCredentials(file.renamedFrom ?? '');
    return hidesOldSide ? { ...file, kind: 'created', before: undefined } : file;
  }
  // One NUL byte in a comment must not be a way to keep code out of a review.
  const isCode = named || (after && (content === 'has_nul' || grammarOf(path) || isOtherSource(path)));
  if (content === 'too_large') material[after ? 'uncovered' : 'skipped'].push({ path, reason: 'too large to read' });
  else if (isCode) material.uncovered.push({ path, reason: 'not UTF-8 text: it holds NUL bytes' });
  else material.skipped.push({ path, reason: 'a binary file' });
  return undefined;
}

function whyWithheld({ path, named }: TargetFile): string | undefined {
  if (holdsCredentials(path)) return 'may hold credentials, so no model sees it';
  return isLockFile(path) && !named ? 'a lock file' : undefined;
}

async function documentOf(file: TargetFile, contents: Contents, hunks: Hunk[]): Promise<Document> {
  const { path, kind, renamedFrom, named } = file;
  if (named) return { path, kind, hunks: [], ...named, now: withInvisiblesShown(named.text) };
  const [before, now] = [file.before, file.after].map((oid) => {
    const content = contents.get(oid);
    return Buffer.isBuffer(content) ? new TextDecoder().decode(content) : undefined;
  });
  const written = hunks.flatMap(({ newStart, newCount }): LineRange[] =>
    newCount > 0 ? [[newStart, newStart + newCount - 1]] : [],
  );
  return {
    path,
    kind,
    renamedFrom,
    hunks,
    ranges: kind === 'whole' ? [[1, linesOf(now ?? '').length]] : written,
    now: now && (await textForModel(path, now)),
    before: before && (await textForModel(renamedFrom ?? path, before)),
    secrets: await findSecrets(now ?? '', path),
  };
}
