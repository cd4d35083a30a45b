import * as z from 'zod';
import { PASSED } from '../../../base/outcome.ts';
import { parseRequest } from '../../config/load.ts';
import { plural } from '../../render/text.ts';
import { Planner, type PromptPlan } from '../planner.ts';
import { textRequest, words } from '../request.ts';
import { checkerOf, converseStructured } from '../structured.ts';
import type { TextOutcome, TextTask } from '../task.ts';
import { deliver } from '../turns.ts';
import { requirePublicAddresses } from './address.ts';
import { ReportSchema, reportMarkdown, type SourcedReport, separateUnsourced } from './report.ts';
import { PAGES_ARE_DATA } from './search.ts';
import { NO_SOURCES } from './sources.ts';

const ResearchRequestSchema = z.strictObject({
  topic: words.max(20_000).describe('What to find out.'),
  ...textRequest,
});

export type ResearchRequest = z.infer<typeof ResearchRequestSchema>;
export type ResearchOutcome = TextOutcome & Partial<SourcedReport>;

const METHOD =
  'Research the topic below on the web. Read several independent pages, and prefer primary ones. Report only what ' +
  'a page that you opened states, and give its URL with each finding. Say where sources disagree and what you could ' +
  'not establish.';

export const researchTask: TextTask<ResearchRequest, PromptPlan, ResearchOutcome> = {
  name: 'research',
  description: 'Research a topic on the web: a summary, sourced findings, disagreements, caveats and sources.',
  schema: ResearchRequestSchema,

  async plan(given) {
    const request = parseRequest(ResearchRequestSchema, given);
    await requirePublicAddresses(request.topic);
    const planner = new Planner(request);
    const topic = await planner.redact(request.topic);
    return planner.planPrompt('research', topic, [`${METHOD} ${PAGES_ARE_DATA}`, `Topic: ${topic}`]);
  },

  async perform(job) {
    await requirePublicAddresses(job.followUp ?? '');
    const answer = await converseStructured(job, { access: 'web', schema: ReportSchema }, checkerOf(ReportSchema));
    if ('refusal' in answer) return answer.refusal;
    const report = separateUnsourced(answer.value);
    const { findings, unsourced } = report;
    if (unsourced.length > 0) job.note(`Set apart ${plural(unsourced.length, 'claim')} without a source.`);
    return deliver(job, {
      ...(findings.length > 0 ? PASSED : NO_SOURCES),
      ...report,
      response: reportMarkdown(report),
    });
  },
};
