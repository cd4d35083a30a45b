import type { JobMode } from '../personas/schema.ts';
import type { Effort, Tier } from './slug.ts';

export interface Assignment {
  mode: JobMode;
  /** The task or question. */
  subject: string;
}

/** A guess at how much a job asks of a model. */
export interface Demand {
  effort: Effort;
  tier: Tier;
  /** Completes "because …". */
  reason: string;
}

const SUBTLE =
  /\b(race conditions?|data races?|deadlocks?|concurren\w+|flaky|intermittent\w*|leaks?|root cause|security|vulnerab\w+|crypto\w*|authenticat\w+|authori[sz]\w+|architectur\w+|redesign\w*|algorithms?)\b/i;
const MECHANICAL =
  /\b(renam\w+|typos?|spelling|reformat\w*|bump\w*|docstrings?|changelog|licen[cs]e headers?|sort imports|unused imports|translat\w+|summari[sz]\w+|inventory)\b/i;
const LONG_CHARACTERS = 4000;
const SHORT_CHARACTERS = 500;

/** The first rule that applies wins, so a sign of difficulty outweighs a sign of ease. */
export function demandOf({ mode, subject }: Assignment): Demand {
  const subtle = SUBTLE.exec(subject)?.[0];
  if (subtle)
    return { effort: 'high', tier: 'strong', reason: `the task mentions "${subtle}", which is seldom simple` };
  if (mode === 'review') return { effort: 'high', tier: 'standard', reason: 'no test catches what a review misses' };
  if (mode === 'edit' && subject.length > LONG_CHARACTERS) {
    return { effort: 'high', tier: 'standard', reason: 'the task is long' };
  }
  const mechanical = subject.length <= SHORT_CHARACTERS && MECHANICAL.exec(subject)?.[0];
  if (mechanical) return { effort: 'low', tier: 'light', reason: `the task is short and mechanical ("${mechanical}")` };
  return { effort: 'medium', tier: 'standard', reason: 'nothing marks the task as subtle or as mechanical' };
}
