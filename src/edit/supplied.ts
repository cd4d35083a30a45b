import { type Checkout, diffTrees, type Envelope, kindOf } from '../../gate/index.ts';

/** A tree without a worker has nobody to declare it, so its envelope lists just what git sees. */
export async function envelopeFor(checkout: Checkout, tree: string): Promise<string> {
  const changes = await diffTrees(checkout.git, checkout.tree, tree);
  return JSON.stringify({
    status: 'completed',
    summary: `The tree ${tree}, made elsewhere.`,
    files_changed: changes.map((change) => ({ path: change.path, change: kindOf(change) })),
    risks: [],
    open_questions: [],
    confidence: 1,
    requires_human: false,
  } satisfies Envelope);
}
