import { realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isWithin, realPath, unlessMissing } from '../../../base/files.ts';
import { entriesOf } from '../../../base/folders.ts';
import { readUpTo } from '../../../base/json.ts';
import { Exit, Failure } from '../../../base/outcome.ts';
import { ARTIFACTS } from '../../agy/index.ts';
import { IMAGE_KINDS, IMAGE_LIMIT_BYTES, imageFormat } from './format.ts';

export interface Artifact {
  path: string;
  format: string;
  bytes: Buffer;
}

/** The image that agy says it made. The name is the model's, so it may point at any file of the user's. */
export async function readArtifact(geminiFolder: string, conversation: string, named: string): Promise<Artifact> {
  const refusal = (code: string, message: string): Failure =>
    new Failure(Exit.workerFailed, { code, message, path: named });
  // It is not resolved, since it could itself be a link.
  const artifacts = join(realPath(geminiFolder), ARTIFACTS);
  const given = named.startsWith('file:///') ? fileURLToPath(named) : named;
  // agy saw the folder in a home that is gone by now. A subagent's image is in the subagent's own folder.
  const [, within] = given.split(`/.gemini/${ARTIFACTS}/`);
  const conversations = [conversation, ...entriesOf(artifacts).map(({ name }) => name)];
  const places = within ? [join(artifacts, within)] : conversations.map((id) => resolve(artifacts, id, given));
  const path = [...places, resolve(artifacts, given)]
    .map((place) => unlessMissing(() => realpathSync.native(place)))
    .find(Boolean);
  if (path === undefined) throw refusal('image_missing', 'agy named this file, but it does not exist.');
  if (!isWithin(artifacts, path))
    throw refusal('image_outside_artifacts', `is not inside ${artifacts}, so it was not read.`);
  const stats = statSync(path);
  if (stats.isFile() && stats.size <= IMAGE_LIMIT_BYTES) {
    const bytes = await readUpTo(path, IMAGE_LIMIT_BYTES, 'image');
    const format = await imageFormat(bytes);
    if (format) return { path, format, bytes };
  }
  throw refusal('not_an_image', `is not ${IMAGE_KINDS}.`);
}
