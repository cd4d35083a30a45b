import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isWithin, unlessMissing } from '../../../base/files.ts';
import { readUpTo } from '../../../base/json.ts';
import { Exit, Failure } from '../../../base/outcome.ts';
import { artifactFolder } from '../../agy/index.ts';
import { IMAGE_KINDS, IMAGE_LIMIT_BYTES, imageFormat } from './format.ts';

export interface Artifact {
  path: string;
  format: string;
  bytes: Buffer;
}

/** The image that agy says it made. The name is the model's, so it may point at any file of the user's. */
export async function readArtifact(conversation: string, named: string): Promise<Artifact> {
  const refusal = (code: string, message: string): Failure =>
    new Failure(Exit.workerFailed, { code, message, path: named });
  const folder = artifactFolder(conversation);
  const claimed = resolve(folder, named.startsWith('file:///') ? fileURLToPath(named) : named);
  const path = unlessMissing(() => realpathSync.native(claimed));
  if (path === undefined) throw refusal('image_missing', 'agy named this file, but it does not exist.');
  // The conversation's own folder is not resolved, since it could itself be a link.
  const parent = unlessMissing(() => realpathSync.native(dirname(folder)));
  if (parent === undefined || !isWithin(join(parent, basename(folder)), path)) {
    throw refusal('image_outside_artifacts', `is not inside ${folder}, so it was not read.`);
  }
  const stats = statSync(path);
  if (stats.isFile() && stats.size <= IMAGE_LIMIT_BYTES) {
    const bytes = await readUpTo(path, IMAGE_LIMIT_BYTES, 'image');
    const format = await imageFormat(bytes);
    if (format) return { path, format, bytes };
  }
  throw refusal('not_an_image', `is not ${IMAGE_KINDS}.`);
}
