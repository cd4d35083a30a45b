import type { Git } from '../../../base/git/git.ts';
import { holdsCredentials } from '../../../base/secrets/files.ts';
import { findSecrets, redactSecrets } from '../../../base/secrets/index.ts';
import { grammarOf } from '../../../base/syntax.ts';
import { isAnyLockFile } from '../../../gate/dependencies/files.ts';
import type { LineRange } from '../../../gate/grounding/index.ts';
import { PROMPT_LIMIT_BYTES } from '../../agy/index.ts';
import type { Unreviewed } from '../result.ts';
import { gitOf, type Subject, type TargetFile } from '../target/subject.ts';
import { LARGE_BYTES, missingObject, readBlobs, startOfBlob, type Unreadable, whyUnread } from './blobs.ts';
import { type Document, type Hunk, linesOf, withInvisiblesShown } from './document.ts';
import { isOtherSource } from './file-kinds.ts';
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

const TOO_LARGE = 'too large for this review; leave it out with --paths or, up to 16 MiB, raise --max-parts';
const TOTAL_LIMIT_BYTES = 128 * 2 ** 20;
/** Both sides of the largest file that is read at all. */
const LARGE_ROOM_BYTES = 32 * 2 ** 20;
/** Up to this size in all, new files that cannot be sent whole are still scanned for secrets, and a start is sent. */
const PARTLY_SENT_BYTES = 8 * 2 ** 20;

/** Reads the files of a subject, and sorts out those that cannot or need not be reviewed. */
export async function loadMaterial(subject: Subject, maxParts: number): Promise<Material> {
  const git = gitOf(subject);
  const material: Material = {
    documents: [],
    withheld: [],
    skipped: [...subject.skipped],
    uncovered: [...subject.uncovered],
  };
  const contents = await readContents(git, subject.files, maxParts);
  const readable = subject.files.flatMap((file) => asReadable(file, contents, material) ?? []);
  const hunks = await hunksOf(git, readable);
  for (const [at, file] of readable.entries()) {
    const document = await documentOf(file, contents, hunks[at] ?? []);
    const reason = whyWithheld(file);
    (reason ? material.withheld : material.documents).push(document);
    if (reason) material[isOwed(file) ? 'uncovered' : 'skipped'].push({ path: file.path, reason });
  }
  // What is large comes last, so that it cannot use up the prompts that the code needs.
  const isLarge = ({ now = '' }: Document): number => Number(now.length > LARGE_BYTES);
  material.documents.sort((a, b) => isLarge(a) - isLarge(b));
  return material;
}

/** A file's text as a model may see it. */
export async function textForModel(path: string, raw: string): Promise<string> {
  return withInvisiblesShown(await redactSecrets(raw, path));
}

/** A large file is read only if the review has room for it, so that memory stays bounded. */
async function readContents(git: Git, files: TargetFile[], maxParts: number): Promise<Contents> {
  const oids = [...new Set(files.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()))];
  const compared = new Set(files.flatMap(({ before, after }) => (before && after ? [before, after] : [])));
  const sendable = maxParts * PROMPT_LIMIT_BYTES;
  let roomForLarge = LARGE_ROOM_BYTES + sendable;
  let roomForUnsent = PARTLY_SENT_BYTES;
  const admits = (size: number, index: number): boolean => {
    if (size <= LARGE_BYTES) return true;
    const unsent = size > sendable && !compared.has(oids[index] ?? '') ? size : 0;
    if (unsent > roomForUnsent || size > roomForLarge) return false;
    roomForUnsent -= unsent;
    roomForLarge -= size;
    return true;
  };
  const contents: Contents = new Map();
  let total = 0;
  for await (const [index, read] of readBlobs(git, oids, admits)) {
    const content = read === 'too_large' ? whyUnread(await startOfBlob(git, oids[index] ?? '')) : read;
    total += typeof content === 'string' ? 0 : content.length;
    contents.set(oids[index], total > TOTAL_LIMIT_BYTES && typeof content !== 'string' ? 'too_large' : content);
  }
  return contents;
}

/** The file with the sides that are text, or nothing once `material` says why not. */
function asReadable(file: TargetFile, contents: Contents, material: Material): TargetFile | undefined {
  const { path, before, after, named, unread } = file;
  const exists = after !== undefined || unread !== undefined;
  if ([before, after].some((oid) => contents.get(oid) === 'missing')) throw missingObject(path);
  const content = named?.text.includes('\0') ? 'binary' : (unread ?? contents.get(after ?? before));
  if (typeof content !== 'string') {
    const hidesOldSide = typeof contents.get(before) === 'string' || holdsCredentials(file.renamedFrom ?? '');
    return hidesOldSide ? { ...file, kind: 'created', before: undefined } : file;
  }
  // One NUL byte in a comment must not be a way to keep code out of a review.
  const isCode = named || (exists && (content === 'has_nul' || grammarOf(path) || isOtherSource(path)));
  const withheld =
    content === 'encrypted' ? 'encrypted, so no model sees it' : content === 'too_large' && whyWithheld(file);
  if (withheld) material[isOwed(file) ? 'uncovered' : 'skipped'].push({ path, reason: withheld });
  else if (content === 'too_large') material[exists ? 'uncovered' : 'skipped'].push({ path, reason: TOO_LARGE });
  else if (isCode) material.uncovered.push({ path, reason: 'not UTF-8 text: it holds NUL bytes' });
  else material.skipped.push({ path, reason: 'a binary file' });
  return undefined;
}

/** Neither code nor a file that was asked for by name may be passed over quietly. */
function isOwed({ path, after, unread, named, isPrivate }: TargetFile): boolean {
  return Boolean((named && !isPrivate) || ((after ?? unread) && grammarOf(path)));
}

function whyWithheld({ path, named, isPrivate }: TargetFile): string | undefined {
  if (isPrivate || holdsCredentials(path)) return 'may hold credentials, so no model sees it';
  return isAnyLockFile(path) && !named ? 'a lock file' : undefined;
}

async function documentOf(file: TargetFile, contents: Contents, hunks: Hunk[]): Promise<Document> {
  const { path, kind, renamedFrom, named } = file;
  if (named) return { path, kind, hunks: [], ...named, now: withInvisiblesShown(named.text) };
  const [before, now] = [file.before, file.after].map((oid) => {
    const content = contents.get(oid);
    return Buffer.isBuffer(content) ? new TextDecoder().decode(content) : undefined;
  });
  const secrets = await findSecrets(now ?? '', path);
  const written = hunks.flatMap(({ newStart, newCount }): LineRange[] =>
    newCount > 0 ? [[newStart, newStart + newCount - 1]] : [],
  );
  return {
    path,
    kind,
    renamedFrom,
    hunks,
    ranges: kind === 'whole' ? [[1, linesOf(now ?? '').length]] : written,
    now: now && (secrets.length > 0 ? await textForModel(path, now) : withInvisiblesShown(now)),
    before: before && (await textForModel(renamedFrom ?? path, before)),
    secrets,
  };
}
