import { runAs, type Watcher } from '../job/supervise.ts';
import { type AskOutcome, type AskRequest, askTask } from './ask.ts';
import { type ImageOutcome, type ImageRequest, imageTask } from './images/image.ts';
import { type VisionRequest, visionTask } from './images/vision.ts';
import { text } from './kind.ts';
import type { TextOutcome, TextPlan, TextResult, TextTask } from './task.ts';
import { type TransferOutcome, type TransferRequest, transferTask } from './transfer.ts';
import type { TranslateRequest } from './translate/request.ts';
import type { TranslateOutcome } from './translate/run.ts';
import { translateTask } from './translate/translate.ts';
import { type ResearchOutcome, type ResearchRequest, researchTask } from './web/research.ts';
import { type SearchOutcome, type SearchRequest, searchTask } from './web/search.ts';

export { installGraphHooks, uninstallGraphHooks } from './graphify/hooks.ts';
export { type GraphRequest, GraphRequestSchema, planGraphUpdate } from './graphify/plan.ts';
export { GRAPH_RULES } from './graphify/rules.ts';
export { diagnoseGraph, type GraphStatus, graphStatus } from './graphify/status.ts';
export { TEXT_TASKS } from './table.ts';
export type {
  AskRequest,
  ImageRequest,
  ResearchRequest,
  SearchRequest,
  TextPlan,
  TextResult,
  TextTask,
  TransferRequest,
  TranslateRequest,
  VisionRequest,
};

/** Throws a `Failure` only if the job cannot start; after that, see the result's `exit`. */
type Runner<Request, Ending extends TextOutcome> = (request: Request, watcher?: Watcher) => Promise<TextResult<Ending>>;

function runner<Request extends object, Plan extends TextPlan, Ending extends TextOutcome>(
  task: TextTask<Request, Plan, Ending>,
): Runner<Request, Ending> {
  return async (request, watcher) => (await runAs(text, await task.plan(request), watcher)) as TextResult<Ending>;
}

export const ask: Runner<AskRequest, AskOutcome> = runner(askTask);
export const translate: Runner<TranslateRequest, TranslateOutcome> = runner(translateTask);
export const search: Runner<SearchRequest, SearchOutcome> = runner(searchTask);
export const research: Runner<ResearchRequest, ResearchOutcome> = runner(researchTask);
export const vision: Runner<VisionRequest, TextOutcome> = runner(visionTask);
export const image: Runner<ImageRequest, ImageOutcome> = runner(imageTask);
export const transfer: Runner<TransferRequest, TransferOutcome> = runner(transferTask);
