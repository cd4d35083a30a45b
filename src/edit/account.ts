import { posix } from 'node:path';
import { declaredChanges } from '../../gate/scope.ts';
import { type Answer, accountIn, suppliedAnswer } from './answer.ts';
import type { Bench } from './bench.ts';
import { changeOnto } from './merge/onto.ts';
import type { EditPlan } from './plan.ts';
import { type Attempt, baseOf, type EditState } from './state.ts';

export function accountOf({ envelope }: Answer['reading']): Attempt['account'] {
  if (!envelope) return undefined;
  const { summary, risks, open_questions, files_changed } = envelope;
  const whys = files_changed.flatMap(({ path, why }) => (why ? [[path, why] as const] : []));
  return { summary, risks, open_questions, whys: whys.length > 0 ? Object.fromEntries(whys) : undefined };
}

/** The envelope as it can be read again in any workspace. */
export function withRelativePaths({ envelope, reading }: Answer, root: string): string {
  if (!reading.envelope?.files_changed.some(({ path }) => posix.isAbsolute(path))) return envelope;
  const files_changed = reading.envelope.files_changed.map((file) => {
    const [path = file.path] = declaredChanges([file], root).kinds.keys();
    return { ...file, path };
  });
  return JSON.stringify({ ...reading.envelope, files_changed });
}

/** Lays the last attempt's change on the plan's base, with what its worker said of it. */
export async function answerAgain(
  job: string,
  plan: EditPlan,
  bench: Bench,
  { attempts, answer }: EditState,
): Promise<Answer> {
  const attempt = attempts.at(-1);
  if (!attempt) throw new Error(`${job} has no attempt to check again.`);
  const tree = await changeOnto({ job, plan, attempt, base: baseOf(attempt, plan) }, plan.base);
  const seen = await suppliedAnswer(bench, tree);
  const said = answer?.tree === attempt.tree ? accountIn(answer.envelope) : undefined;
  if (said && (tree === attempt.tree || !said.reading.envelope)) return said;
  if (!seen.reading.envelope || !(said ?? attempt.account)) return seen;

  // On another base other files may differ. Release 0.1.0 kept only this much of an envelope.
  const { whys, ...account } = attempt.account ?? {};
  const requires_human = attempt.reasons.some(({ code }) => code === 'requires_human' || code === 'not_completed');
  const undeclared = new Set(attempt.reasons.flatMap(({ code, path }) => (code === 'undeclared_change' ? path : [])));
  const files_changed = seen.reading.envelope.files_changed
    .filter(({ path }) => !undeclared.has(path))
    .map((file) => ({ ...file, why: whys?.[file.path] }));
  const envelope = { ...seen.reading.envelope, ...account, requires_human, ...said?.reading.envelope, files_changed };
  return accountIn(JSON.stringify(envelope));
}
