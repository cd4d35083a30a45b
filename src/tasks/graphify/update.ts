import { openRepository } from '../../../base/git/repository.ts';
import { Exit, Failure, outcomeOf, PASSED } from '../../../base/outcome.ts';
import { runProcess } from '../../../base/process/run.ts';
import { Tail } from '../../../base/process/tail.ts';
import type { Job } from '../../job/job.ts';
import { lastLines, plural } from '../../render/text.ts';
import { Lock } from '../../state/lock.ts';
import type { TextOutcome } from '../task.ts';
import type { GraphPlan } from './plan.ts';
import { type Graph, graphifyEnvironment, graphifySteps, readGraph } from './program.ts';
import { graphFile, recordUpdate } from './records.ts';
import { Relay } from './relay.ts';
import { type ChatServer, serveChat } from './server.ts';

export interface GraphOutcome extends TextOutcome {
  graph?: Graph;
  /** How many of graphify's requests agy answered. */
  requests?: number;
}

/** One update at a time for each checkout, whoever started it. */
export async function runGraphUpdate(job: Job<GraphPlan>): Promise<GraphOutcome> {
  const { root } = job.plan;
  const lock = await Lock.wait([graphFile(root, 'update')], job.signal, () => job.phase('waiting for another update'));
  try {
    const { head } = await openRepository(root);
    const outcome = await update(job);
    recordUpdate(root, outcome, job.id, head?.id);
    return outcome;
  } catch (error) {
    recordUpdate(root, outcomeOf(error), job.id);
    throw error;
  } finally {
    lock.release();
  }
}

async function update(job: Job<GraphPlan>): Promise<GraphOutcome> {
  const { root, worker } = job.plan;
  let requests = 0;
  for (const args of graphifySteps(root, worker)) requests += await runStep(job, args);
  const graph = readGraph(root);
  if (!graph?.nodes) {
    const message = `graphify ended well, but graphify-out/graph.json is missing or empty. See \`agy-gate logs ${job.id}\`.`;
    throw new Failure(Exit.workerFailed, { code: 'no_graph', message });
  }
  const size = `${plural(graph.nodes, 'node')} and ${plural(graph.edges, 'edge')}`;
  return {
    ...PASSED,
    response: `The graph has ${size}, after ${plural(requests, 'request')} to agy.`,
    graph,
    requests,
  };
}

/** graphify may exit 0 with batches missing, so an unanswered request fails the step whatever it says. */
async function runStep(job: Job<GraphPlan>, args: string[]): Promise<number> {
  const relay = new Relay(job);
  const server = await serveChat((messages) => relay.complete(messages));
  const { exitCode, output } = await runGraphify(job, args, server).finally(server.close);
  const unanswered = await relay.finish();
  job.signal.throwIfAborted();
  const [cause, ...details] = unanswered?.reasons ?? [];
  if (unanswered && cause) throw new Failure(unanswered.exit, cause, details);
  if (exitCode === 0) return relay.answered;
  const message = `\`graphify ${args[0]}\` exited ${exitCode}.\n${lastLines(output, 15)}`;
  throw new Failure(Exit.workerFailed, { code: 'graphify_failed', message });
}

async function runGraphify(
  job: Job<GraphPlan>,
  args: string[],
  server: ChatServer,
): Promise<{ exitCode: number; output: string }> {
  const { root, graphify, worker } = job.plan;
  const tail = new Tail(64 * 1024);
  job.phase(`graphify ${args[0]}`);
  const { exitCode } = await runProcess({
    argv: [graphify, ...args],
    cwd: root,
    env: graphifyEnvironment(server, worker),
    signal: job.signal,
    mark: job.mark,
    onStdout: (chunk) => tail.add(chunk),
    onStderr: (chunk) => tail.add(chunk),
  });
  job.journal.log(tail.text());
  return { exitCode, output: tail.text() };
}
