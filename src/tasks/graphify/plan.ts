import * as z from 'zod';
import { requireRoot } from '../../../base/git/repository.ts';
import { loadConfig, parseRequest } from '../../config/load.ts';
import { workerRequest } from '../../job/worker-plan.ts';
import { Planner } from '../planner.ts';
import type { TextPlan } from '../task.ts';
import { findGraphify } from './program.ts';

export const GraphRequestSchema = z.strictObject({
  repo: z.string().optional().describe('A folder in the repository. Default: the current one.'),
  ...workerRequest,
});

export type GraphRequest = z.infer<typeof GraphRequestSchema>;

export interface GraphPlan extends TextPlan {
  root: string;
  graphify: string;
}

export async function planGraphUpdate(given: GraphRequest = {}): Promise<GraphPlan> {
  const request = parseRequest(GraphRequestSchema, given);
  const root = requireRoot(request.repo);
  const graphify = findGraphify();
  // A model's slug may carry an effort, and agy refuses a second one.
  const model = request.model ?? (await loadConfig(root)).model;
  const planner = new Planner({ ...(model === undefined && { effort: 'low' }), ...request });
  return { ...(await planner.plan('graphify', 'update')), root, graphify };
}
