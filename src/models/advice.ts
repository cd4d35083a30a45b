import { Exit, type Outcome } from '../../base/outcome.ts';
import { type Assignment, demandOf } from './demand.ts';
import { TIERS, type Tier, tierOf } from './slug.ts';

/** Only ever shown. Nothing reads it to choose a model. */
export interface Advice {
  stage: 'before_dispatch' | 'after_gate';
  /** Absent when the advice is to keep the model. */
  tier?: Tier;
  /** Against the model in use. It is `unknown` where that is agy's default, or has no known tier. */
  relative_cost: 'cheaper' | 'same' | 'dearer' | 'unknown';
  reason: string;
  applied: false;
}

/** Failures that no model is the cure for. */
const NOT_THE_MODEL: Partial<Record<Exit, string>> = {
  [Exit.scope]: 'a scope violation calls for a clearer task or a wider --only',
  [Exit.strayWrite]: 'a write out of bounds says nothing of skill',
  [Exit.permissionDenied]: 'every model has the same permissions',
  [Exit.signedOut]: 'every model needs the sign-in',
  [Exit.quota]: 'a dearer model spends quota faster',
  [Exit.held]: 'held work needs a person',
};

/** Reasons that do bear on the model's skill. */
const SHORTFALLS: Record<string, string> = {
  base_passes: 'the checks pass on the base and the worker left them failing',
  holdout_failed: 'the work failed tests that the worker had not seen',
  fix_unproven: 'the worker wrote no test that shows its fix',
  malformed_envelope: 'the worker did not answer in the form asked for',
};

export function adviseBeforeDispatch(work: Assignment, model?: string): Advice {
  const { tier, reason } = demandOf(work);
  return { stage: 'before_dispatch', tier, relative_cost: costOf(tier, model), reason, applied: false };
}

export function adviseAfterGate({ exit, reasons }: Outcome, model?: string): Advice | undefined {
  const keep = (reason: string): Advice => ({ stage: 'after_gate', relative_cost: 'same', reason, applied: false });
  const otherCause = NOT_THE_MODEL[exit];
  if (otherCause) return keep(otherCause);
  if (exit !== Exit.verification && exit !== Exit.envelope) return undefined;
  const reason = reasons.map(({ code }) => SHORTFALLS[code]).find(Boolean);
  if (!reason) return keep('nothing shows that the model is at fault');
  const current = tierOf(model ?? '');
  if (current === 'strong') return keep('it is in the top tier, so a smaller or clearer task is the better hope');
  const tier = current === 'light' ? 'standard' : 'strong';
  return { stage: 'after_gate', tier, relative_cost: costOf(tier, model), reason, applied: false };
}

export function describeAdvice({ tier, relative_cost, reason }: Advice): string {
  if (tier === undefined) return `Keep the model, because ${reason}.`;
  const cost = { cheaper: 'cheaper', same: 'the same cost', dearer: 'dearer', unknown: 'its cost is not known' };
  return `You could try a ${tier} model (${cost[relative_cost]}), because ${reason}.`;
}

/** The note for advice that is worth a person's attention. */
export function adviceNotes(advice: Advice | undefined): string[] {
  if (advice?.tier === undefined || advice.relative_cost === 'same') return [];
  return [`${describeAdvice(advice)} See \`agy-gate models\`.`];
}

function costOf(tier: Tier, model = ''): Advice['relative_cost'] {
  const current = tierOf(model);
  if (current === undefined) return 'unknown';
  if (current === tier) return 'same';
  return TIERS.indexOf(tier) < TIERS.indexOf(current) ? 'cheaper' : 'dearer';
}
