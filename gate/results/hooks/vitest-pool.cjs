// Vitest 4 starts a process for each run of each file, which takes ten times as long as most files do. Under
// AGY_GATE_WARM a process that its last file left undisturbed is given the next one, and loads its modules afresh.
const path = require('node:path');

const WORKER_HOOK = ['--require', path.join(__dirname, 'vitest-worker.cjs')];

/** Call it once the pool is made. `env` gives the variables of the round in hand. */
function keepWorkersWarm(pool, env) {
  const { getPoolRunner, sharedRunners, workerIds } = pool;
  if (!getPoolRunner || !Array.isArray(sharedRunners) || !workerIds) return;
  const environments = new WeakMap();

  pool.getPoolRunner = (task, method) => {
    if (!task.isolate || task.worker !== 'forks') return getPoolRunner.call(pool, task, method);
    const { project, context } = task;
    Object.assign(context, { config: project.serializedConfig, agyGateEnv: env() });
    const environment = JSON.stringify(context.environment);
    const at = pool.sharedRunners.findIndex(
      (runner) =>
        runner.project === project &&
        environments.get(runner) === environment &&
        !runner.isTerminated &&
        pool.workerIds.get(runner.poolId),
    );
    if (at >= 0) {
      const [runner] = pool.sharedRunners.splice(at, 1);
      pool.workerIds.set(runner.poolId, false);
      return runner;
    }
    const runner = getPoolRunner.call(pool, { ...task, execArgv: [...task.execArgv, ...WORKER_HOOK] }, method);
    environments.set(runner, environment);
    return spared(runner, pool);
  };
}

/** The pool stops a worker after each file, and at the end those that are shared. */
function spared(runner, pool) {
  const { stop } = runner;
  let isUndisturbed = false;
  runner.on('message', (message) => {
    if (message?.type === 'testfileFinished') isUndisturbed = message.agyGateUndisturbed && !message.error;
  });
  runner.stop = async (options) => {
    if (!isUndisturbed || options?.force) return stop.call(runner, options);
    isUndisturbed = false;
    pool.sharedRunners.push(runner);
  };
  return runner;
}

module.exports = { keepWorkersWarm };
