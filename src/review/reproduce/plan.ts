import { usageError } from '../../../base/outcome.ts';
import { type Config, isOn, toList } from '../../config/schema.ts';
import { type EditPlan, planTerms } from '../../edit/plan.ts';
import type { ReviewRequest } from '../request.ts';
import type { Resolved } from '../target/resolve.ts';

/** What `--reproduce` needs, fixed with the rest of the review. */
export interface ReproductionPlan {
  /** Its base is where the change starts, so that only trusted code is set up with the user's credentials. */
  terms: EditPlan;
  /** The tree under review, and the commit that has it, if one does. */
  tree: string;
  commit?: string;
  /** Absent where files are reviewed whole. */
  before?: string;
}

export async function planReproduction(
  { verify, setup, sandbox, text }: ReviewRequest,
  { repository, span, subject }: Resolved,
  config: Config,
): Promise<ReproductionPlan> {
  const refuse = (code: string, message: string): Error => usageError(code, `--reproduce ${message}`);
  if (text !== undefined) throw refuse('conflicting_options', 'needs files to test, so it cannot go with --stdin.');
  if (!isOn(sandbox ?? config.sandbox)) {
    throw refuse('conflicting_options', 'runs the code under review, so it needs the sandbox. Use --sandbox on.');
  }
  if (toList(verify ?? config.verify).length === 0) {
    throw refuse(
      'no_verifier',
      "needs the command that runs the tests. Give --verify COMMAND, or commit one in the base's .agy-gate.yaml.",
    );
  }
  if (!repository || !span?.start) throw refuse('no_commit', 'needs a commit to start from. Make a first one.');
  const task = 'Reproduce findings';
  const terms = await planTerms({ task, verify, setup, sandbox }, { repository, base: span.start, config });
  const isChange = subject.files.some(({ kind }) => kind !== 'whole');
  return { terms, tree: span.tree, commit: span.commit, before: isChange ? span.before : undefined };
}
