import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { onDisk } from '../../../base/git/path-bytes.ts';
import type { Repository } from '../../../base/git/repository.ts';
import { findSecrets, REDACTED } from '../../../base/secrets/index.ts';
import { workingFiles } from '../../../gate/grounding/index.ts';
import { captureWorkingTree, type WorkingTree } from '../../workspace/working-tree.ts';
import { FILE_LIMIT_BYTES, START_BYTES, whyUnread } from '../material/blobs.ts';
import { linesOf } from '../material/document.ts';
import type { TargetFile } from './subject.ts';

// Untracked files that are kept out of the frozen tree, and that a review still has to account for.

export function captureWork(repository: Repository): Promise<WorkingTree> {
  return captureWorkingTree(repository, { largest: FILE_LIMIT_BYTES });
}

export async function largeFile(root: string, path: string): Promise<TargetFile> {
  const start = await buffer(createReadStream(onDisk(root, path), { end: START_BYTES - 1 }));
  return { path, kind: 'created', unread: whyUnread(start) };
}

/** A credential file that is about to be committed is worth a finding. Nothing of it is kept but where its secrets are. */
export async function privateFile(root: string, path: string): Promise<TargetFile> {
  const file = workingFiles(root)(path);
  const raw = 'reason' in file || file.path !== path ? '' : (file.now?.text ?? '');
  const secrets = await findSecrets(raw, path);
  const lines = linesOf(raw).map((_, at) => (secrets.some(({ line }) => line === at + 1) ? REDACTED : ''));
  return {
    path,
    kind: 'whole',
    isPrivate: true,
    named: { text: lines.join('\n'), secrets, ranges: [[1, lines.length]] },
  };
}
