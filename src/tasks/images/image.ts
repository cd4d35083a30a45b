import { extname } from 'node:path';
import * as z from 'zod';
import { Exit, PASSED } from '../../../base/outcome.ts';
import { geminiFolderIn } from '../../agy/index.ts';
import { parseRequest } from '../../config/load.ts';
import { Planner } from '../planner.ts';
import { textRequest, words } from '../request.ts';
import { checkerOf, converseStructured } from '../structured.ts';
import type { TextOutcome, TextTask } from '../task.ts';
import { deliver } from '../turns.ts';
import { readArtifact } from './artifact.ts';
import { type ImagesPlan, imageList, imagePaths, planImages, stageImages } from './staging.ts';

const ImageRequestSchema = z.strictObject({
  description: words.describe('What the image should show.'),
  reference: imagePaths.optional().describe('Local images to start from or to match.'),
  ...textRequest,
});

export type ImageRequest = z.infer<typeof ImageRequestSchema>;

export interface ImageOutcome extends TextOutcome {
  /** The file in agy's artifact folder. */
  image?: string;
  format?: string;
}

const AnswerSchema = z.object({
  file: z.string().describe('The path at which the image tool saved the image. Empty if it made none.'),
  problem: z.string().optional().describe('Why it made none.'),
});

export const imageTask: TextTask<ImageRequest, ImagesPlan, ImageOutcome> = {
  name: 'image',
  description: "Generate an image. Without `output` it stays in the job's folder, and its path is returned.",
  schema: ImageRequestSchema,

  async plan(given) {
    const request = parseRequest(ImageRequestSchema, given);
    const planner = new Planner(request);
    const description = await planner.redact(request.description);
    const images = await planImages(planner, request.reference ?? []);
    const plan = await planner.planPrompt('image', description, [
      'Make one image with your image generation tool. Leave it where the tool saves it, and report that path.',
      ...(images.length > 0 ? [`Give the tool these references, from your workspace:\n${imageList(images)}`] : []),
      `The image: ${description}`,
    ]);
    return { ...plan, images };
  },

  async perform(job) {
    await stageImages(job);
    const answer = await converseStructured(job, { access: 'image', schema: AnswerSchema }, checkerOf(AnswerSchema));
    if ('refusal' in answer) return answer.refusal;
    const { file, problem = '' } = answer.value;
    if (file.trim() === '' || !job.conversation) {
      return {
        exit: Exit.workerFailed,
        reasons: [{ code: 'image_missing', message: 'agy made no image.' }],
        response: problem,
      };
    }
    const { path, format, bytes } = await readArtifact(geminiFolderIn(job.folder), job.conversation, file);
    const outcome = deliver<ImageOutcome>(job, { ...PASSED, response: path, image: path, format }, bytes);
    if (outcome.output && extname(outcome.output).toLowerCase().replace('jpeg', 'jpg') !== `.${format}`) {
      job.note(`agy made a ${format} image, which was saved as ${outcome.output} without converting it.`);
    }
    return outcome;
  },
};
