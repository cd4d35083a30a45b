import type { TextTask } from '../task.ts';
import type { TranslatePlan } from './plan.ts';
import { type TranslateRequest, TranslateRequestSchema } from './request.ts';
import type { TranslateOutcome } from './run.ts';

export const translateTask: TextTask<TranslateRequest, TranslatePlan, TranslateOutcome> = {
  name: 'translate',
  description:
    'Translate text or Markdown. Code, URLs, placeholders, tags, headings and glossary terms are compared with the ' +
    'source, and every difference is reported.',
  schema: TranslateRequestSchema,
  plan: async (request) => (await import('./plan.ts')).planTranslation(request),
  perform: async (job) => (await import('./run.ts')).runTranslation(job),
};
