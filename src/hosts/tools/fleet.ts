import * as z from 'zod';
import { PASSED, usageError } from '../../../base/outcome.ts';
import { renderBoard } from '../../board/index.ts';
import { parseRequest } from '../../config/load.ts';
import {
  type Fleet,
  FleetSchema,
  fleetResult,
  fleetStatus,
  planFleet,
  renderFleet,
  startFleet,
} from '../../fleet/index.ts';
import { isEdit } from '../../fleet/plan.ts';
import { readFleet } from '../../fleet/source.ts';
import { oneLine } from '../../render/text.ts';
import { brief, page, started } from './replies.ts';
import { defineTool, namedPersona, type Reply } from './tool.ts';

const BOARD_WIDTH = 120;

// The usual keys only, since a model reads the schema in every conversation. A file may hold any.
const TERMS = {
  task: true,
  mode: true,
  each: true,
  only: true,
  verify: true,
  setup: true,
  prove: true,
  known_failures: true,
  repairs: true,
  paths: true,
  profile: true,
  model: true,
  effort: true,
  timeout: true,
} as const;
const { shape } = FleetSchema;
const LaneSchema = shape.jobs
  .unwrap()
  .element.pick({ id: true, ...TERMS })
  .extend(namedPersona);

export const fleet = defineTool({
  name: 'fleet',
  description:
    "Runs many edits, reviews or explorations at once. Top-level terms are defaults for `jobs`. It passes only if every lane does, and calling it again skips those that passed. Sends the repository's content to Google.",
  effect: 'starts',
  schema: z
    .strictObject(shape)
    .pick({ ...TERMS, name: true, base: true, combine: true, concurrency: true })
    .extend({
      ...namedPersona,
      jobs: z.array(LaneSchema).optional().describe('The lanes.'),
      file: z.string().optional().describe('A fleet file in YAML, in place of the terms here.'),
      repo: z.string().optional().describe('A folder in the repository. Default: the current one.'),
    }),
  async call({ file, repo: given, combine, ...terms }, { boundary }) {
    if (file !== undefined && Object.keys(terms).length > 0)
      throw usageError('conflicting_options', `Give file, or ${Object.keys(terms).join(', ')}, but not both.`);
    const repo = await boundary.folder(given);
    const source = file === undefined ? terms : boundary.readable(file, repo);
    await requireNamedPersonas(source);
    const plan = await planFleet(source, { repo, combine, sandbox: 'on' });
    for (const lane of plan.lanes) if (isEdit(lane.plan)) boundary.requireCopiesWithin(lane.plan);
    const reply = started(await startFleet(plan));
    return { ...reply, fleet: reply.job, report: [reply.report, ...plan.notes.map(oneLine)].join('\n') };
  },
});

async function requireNamedPersonas(source: string | Fleet): Promise<void> {
  const { jobs = [], ...defaults } = await readFleet(source);
  for (const { persona } of [defaults, ...jobs]) parseRequest(z.object(namedPersona), { persona });
}

export function fleetProgress(id: string, offset?: number): Reply {
  const { state, jobs } = fleetStatus(id);
  const heading = state === 'running' ? `${id} is still running. This is not a pass: call wait.` : `${id} (${state})`;
  const text = [heading, ...renderBoard(jobs, BOARD_WIDTH)].join('\n');
  return { ...PASSED, job: id, fleet: id, state, ...page(text, 'result', offset) };
}

export function fleetReply(id: string, offset?: number): Reply {
  const result = fleetResult(id);
  const outcome = { exit: result.exit, reasons: brief(result.reasons), job: id, fleet: id };
  if (result.reasons[0]?.code === 'not_finished') return { ...fleetProgress(id, offset), ...outcome };
  const ending = { state: fleetStatus(id).state, verdict: result.verdict, combined: result.combined?.job };
  return { ...outcome, ...ending, ...page(renderFleet(result), 'result', offset) };
}
