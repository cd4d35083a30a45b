import { usageError } from '../../../base/outcome.ts';
import { parseRequest } from '../../config/load.ts';
import { toList } from '../../config/schema.ts';
import { excessOf } from '../markdown.ts';
import { Planner } from '../planner.ts';
import type { TextPlan } from '../task.ts';
import { GLOSSARY_LIMIT_BYTES, parseGlossary } from './glossary.ts';
import { type Part, splitIntoParts } from './parts.ts';
import {
  SOURCE_LIMIT_BYTES,
  type Style,
  StyleSchema,
  type TranslateRequest,
  TranslateRequestSchema,
} from './request.ts';
import { marker, type Secrets } from './secrets.ts';
import { type Term, termsNear } from './terms.ts';

export interface TranslatePlan extends TextPlan {
  style: Style;
  parts: Part[];
  terms: Term[];
  strict: boolean;
  /** The source's own, for the output. Parts have `\n`. */
  newline: string;
  /** What `parts` lack, to be put back in the translation. */
  secrets?: Secrets;
}

export async function planTranslation(given: TranslateRequest): Promise<TranslatePlan> {
  const request = parseRequest(TranslateRequestSchema, given);
  const planner = new Planner(request);
  const original = await readSource(planner, request);
  const name = request.input ?? 'the text';
  const text = original.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const secrets: Secrets = {};
  const source = await planner.redact(text, name, SOURCE_LIMIT_BYTES, marker(text, secrets));
  const excess = excessOf(source);
  if (excess) throw usageError('input_too_large', `The source ${excess}. Simplify it.`);
  const style = StyleSchema.parse(request);
  for (const key of StyleSchema.keyof().options) if (style[key]) style[key] = await planner.redact(style[key]);
  const terms = await readTerms(planner, request);
  const plan = await planner.plan('translate', `to ${style.to} ${request.input ?? source}`);
  if (request.glossary && termsNear(source, terms).length === 0) {
    plan.worker.notes.push(`No term of ${request.glossary} is in the text. Its first term is "${terms[0]?.source}".`);
  }
  return {
    ...plan,
    style,
    parts: splitIntoParts(source),
    terms,
    strict: request.strict ?? false,
    newline: /\r?\n/.exec(original)?.[0] ?? '\n',
    secrets,
  };
}

async function readSource(planner: Planner, { text, input }: TranslateRequest): Promise<string> {
  if (text !== undefined && input !== undefined) throw usageError('bad_request', 'Give text or --input, not both.');
  const source = input === undefined ? text : await planner.read(input, 'input', SOURCE_LIMIT_BYTES);
  if (source?.trim()) return source;
  throw usageError('no_input', 'There is nothing to translate. Give text, --input FILE or --stdin.');
}

/** `keep` overrides the glossary. */
async function readTerms(planner: Planner, request: TranslateRequest): Promise<Term[]> {
  const { glossary } = request;
  const listed = glossary
    ? parseGlossary(await planner.read(glossary, 'glossary', GLOSSARY_LIMIT_BYTES), glossary, request)
    : [];
  const kept = toList(request.keep).map((term) => term.trim());
  const terms = [
    ...listed.filter(({ source }) => !kept.includes(source)),
    ...kept.map((source) => ({ source, target: source })),
  ];
  // One line for each word, since redaction keeps lines. Apart, a term such as "password" makes no secret of its translation.
  const column = async (side: keyof Term): Promise<string[]> => {
    const text = terms.map((term) => term[side].replaceAll('\n', ' ')).join('\n');
    return (await planner.redact(text, 'the terms', 2 * GLOSSARY_LIMIT_BYTES)).split('\n');
  };
  const [sources, targets] = [await column('source'), await column('target')];
  return terms.map((_, index) => ({ source: sources[index] ?? '', target: targets[index] ?? '' }));
}
