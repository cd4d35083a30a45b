import { existsSync } from 'node:fs';
import { openRepository, requireRoot } from '../../../base/git/repository.ts';
import { Exit, messageOf, type Outcome, outcomeOf, PASSED, type Reason } from '../../../base/outcome.ts';
import { requireSandbox } from '../../../base/sandbox/probe.ts';
import { findAgy } from '../../agy/index.ts';
import { loadConfig } from '../../config/load.ts';
import { isOn } from '../../config/schema.ts';
import { Lock } from '../../state/lock.ts';
import { activeHooks, HOOKS } from './hooks.ts';
import { findGraphify, type Graph, readGraph } from './program.ts';
import { type GraphRecord, graphFile, readGraphRecord } from './records.ts';

export interface GraphStatus extends Outcome {
  /** `fresh` means that the last update passed, at the commit that is HEAD now. */
  state: 'updating' | 'missing' | 'stale' | 'fresh';
  graph?: Graph;
  commit?: string;
  last_update?: GraphRecord['last'];
  /** Another update is to follow. */
  pending: boolean;
  hooks: string[];
}

export async function graphStatus(repo?: string): Promise<GraphStatus> {
  const root = requireRoot(repo);
  const [{ head }, { ours }] = await Promise.all([openRepository(root), activeHooks(root)]);
  const updating = Lock.isTaken(graphFile(root, 'update')) || Lock.isTaken(graphFile(root, 'queue'));
  const { last, commit } = readGraphRecord(root);
  const graph = readGraph(root);
  const fresh = last?.exit === Exit.passed && commit === head?.id;
  const state = updating ? 'updating' : !graph ? 'missing' : fresh ? 'fresh' : 'stale';
  return {
    ...PASSED,
    state,
    graph,
    commit,
    last_update: last,
    pending: existsSync(graphFile(root, 'pending')),
    hooks: ours,
  };
}

export interface GraphDiagnosis extends Outcome {
  checks: { name: string; ok: boolean; detail: string }[];
  advice: string[];
}

/** Whether an update could run here. It spends no quota. */
export async function diagnoseGraph(repo?: string): Promise<GraphDiagnosis> {
  const root = requireRoot(repo);
  const probes: Record<string, () => Promise<string>> = {
    graphify: async () => findGraphify(),
    agy: () => findAgy().then(({ bin, version }) => `${bin} (${version})`),
    sandbox: async () => (isOn((await loadConfig(root)).sandbox) ? requireSandbox().then(() => 'starts') : 'off'),
  };
  const checks: GraphDiagnosis['checks'] = [];
  const reasons: Reason[] = [];
  for (const [name, probe] of Object.entries(probes)) {
    try {
      checks.push({ name, ok: true, detail: await probe() });
    } catch (error) {
      reasons.push(...outcomeOf(error).reasons);
      checks.push({ name, ok: false, detail: messageOf(error) });
    }
  }
  return { exit: reasons.length > 0 ? Exit.prerequisite : Exit.passed, reasons, checks, advice: await adviceFor(root) };
}

async function adviceFor(root: string): Promise<string[]> {
  const [{ ours, theirs }, { last }] = [await activeHooks(root), readGraphRecord(root)];
  const missing = HOOKS.filter((hook) => !ours.includes(hook));
  return [
    missing.length > 0 && `No update starts from ${missing.join(', ')}. Run: agy-gate graphify setup`,
    theirs.length > 0 && "graphify's own hooks rebuild the same files at the same time. Run: graphify hook uninstall",
    last && last.exit !== Exit.passed && 'The last update failed. See: agy-gate graphify status',
  ].filter((line) => typeof line === 'string');
}
