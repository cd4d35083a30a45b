import { grammarOf } from '../../base/syntax.ts';
import { loadMaterial } from './material/load.ts';
import type { ReviewResult } from './result.ts';
import type { Worker } from './reviewer.ts';
import { type Review, runReview } from './run.ts';
import { dropObjects } from './target/objects.ts';

const unneeded = (): never => {
  throw new Error('A review with nothing to read asked for a model.');
};

/** The result of a review that has nothing for a model to read, and so needs no job, agy or sandbox. */
export async function reviewWithoutModel(review: Review): Promise<ReviewResult | undefined> {
  const { subject } = review;
  if (subject.files.some(({ path }) => grammarOf(path))) return undefined;
  const material = await loadMaterial(subject, review.maxParts);
  const worker: Worker = { folder: subject.root, hasChosenModel: false, ask: unneeded, models: unneeded };
  if (material.documents.length > 0) return undefined;
  return runReview(review, material, worker).finally(() => dropObjects(subject));
}
