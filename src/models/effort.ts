import { Failure } from '../../base/outcome.ts';
import type { Config } from '../config/schema.ts';
import { type KnownModel, models } from './catalogue.ts';
import { type Assignment, demandOf } from './demand.ts';
import { EFFORTS, type Effort, splitSlug } from './slug.ts';

/** What agy is given, and what the user is told about it. */
export interface Selection {
  model?: string;
  effort?: Effort;
  notes: string[];
}

/** A model may be new since the list was cached, but a fleet should not ask once for each lane. */
const RECHECK_MS = 60_000;

/** Settles `auto`, and matches the effort to what the model accepts. */
export async function selectEffort(
  model: string | undefined,
  asked: Effort | 'auto',
  work: Assignment,
  config?: Config,
): Promise<Selection> {
  const { effort, reason } = asked === 'auto' ? demandOf(work) : { effort: asked, reason: undefined };
  const explained = reason === undefined ? [] : [`Effort auto chose ${effort}, because ${reason}.`];
  if (model === undefined) return { effort, notes: explained };
  const selection = matchEffort(model, effort, await lookUp(model, config));
  return { ...selection, notes: [...explained, ...selection.notes] };
}

/** The effort goes into the slug, since agy refuses an `--effort` that differs from the slug's own. */
function matchEffort(model: string, wanted: Effort, known: KnownModel | undefined): Selection {
  if (!known) {
    const note = `agy does not list ${model}, so the efforts that it accepts are unknown.`;
    return splitSlug(model).effort
      ? { model, notes: [`${note} It keeps the effort in its name.`] }
      : { model, effort: wanted, notes: [note] };
  }
  const { base, efforts } = known;
  const distance = (effort: Effort): number => Math.abs(EFFORTS.indexOf(effort) - EFFORTS.indexOf(wanted));
  const [nearest] = efforts.toReversed().sort((a, b) => distance(a) - distance(b));
  if (nearest === undefined) return { model, notes: [`${model} takes no effort, so ${wanted} was left out.`] };
  const slug = `${base}-${nearest}`;
  if (nearest !== wanted) {
    return { model: slug, notes: [`${base} accepts ${efforts.join(', ')}. The nearest to ${wanted} is ${slug}.`] };
  }
  return { model: slug, notes: [slug, base].includes(model) ? [] : [`Effort ${wanted} makes ${model} into ${slug}.`] };
}

async function lookUp(model: string, config?: Config): Promise<KnownModel | undefined> {
  const { base } = splitSlug(model);
  const isIt = (known: KnownModel): boolean => known.base === base;
  try {
    return (
      (await models({ config })).models.find(isIt) ?? (await models({ config, maxAgeMs: RECHECK_MS })).models.find(isIt)
    );
  } catch (error) {
    // The job meets the same failure, and is the better place to report it.
    if (error instanceof Failure) return undefined;
    throw error;
  }
}
