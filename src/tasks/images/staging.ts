import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import prettyBytes from 'pretty-bytes';
import * as z from 'zod';
import { replaceFile, sha256 } from '../../../base/files.ts';
import { readUpTo } from '../../../base/json.ts';
import { usageError } from '../../../base/outcome.ts';
import type { Job } from '../../job/job.ts';
import type { Planner, PromptPlan } from '../planner.ts';
import { words } from '../request.ts';
import { workFolder } from '../turns.ts';
import { IMAGE_KINDS, IMAGE_LIMIT_BYTES, imageFormat } from './format.ts';

export const imagePaths = z.array(words).max(16);

interface StagedImage {
  path: string;
  /** Ours, so that no copy can pass for one of agy's instruction files. */
  name: string;
  sha256: string;
}

export interface ImagesPlan extends PromptPlan {
  images: StagedImage[];
}

export async function planImages(planner: Planner, names: string[]): Promise<StagedImage[]> {
  const images: StagedImage[] = [];
  for (const path of names.map((name) => planner.path(name))) {
    const bytes = await readUpTo(path, IMAGE_LIMIT_BYTES, 'image');
    if (bytes.length > IMAGE_LIMIT_BYTES) {
      throw usageError('input_too_large', `${path} is over ${prettyBytes(IMAGE_LIMIT_BYTES)}. Scale it down.`);
    }
    const format = await imageFormat(bytes);
    if (!format) throw usageError('not_an_image', `${path} is not ${IMAGE_KINDS}. Convert it to one.`);
    images.push({ path, name: `image-${images.length + 1}.${format}`, sha256: sha256(bytes) });
  }
  return images;
}

export function imageList(images: StagedImage[]): string {
  return images.map(({ name, path }) => `- ${name}, a copy of ${JSON.stringify(basename(path))}`).join('\n');
}

/** Copies the images to where agy runs. The copies stay for follow-ups. */
export async function stageImages(job: Job<ImagesPlan>): Promise<void> {
  for (const image of job.plan.images) {
    const copy = join(workFolder(job), image.name);
    if (existsSync(copy)) continue;
    const bytes = await readUpTo(image.path, IMAGE_LIMIT_BYTES, 'image');
    if (sha256(bytes) !== image.sha256) {
      throw usageError('input_changed', `${image.path} changed before it was copied. Run the command again.`);
    }
    replaceFile(copy, bytes);
  }
}
