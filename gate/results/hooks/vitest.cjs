// Naming a reporter would displace those in the project's configuration. Instead Vitest's state is read when the run
// ends.
const path = require('node:path');
const { failureOf } = require('./failure.cjs');
const { hasRounds, inThisProcess } = require('./rounds.cjs');
const { WHOLE_FILE, Run, focus, focusPattern, quietly, testsOnly } = require('./session.cjs');

/** Only some releases export the main class. In all of them its constructor makes a logger, which keeps it as `ctx`. */
function prepare() {
  whenAssigned('ctx', (_, value) => value?.constructor?.name === 'Vitest' && adapt(value.constructor));
}

/** Calls `take` with each object that is given this property, and its value, until it gives anything but false. */
function whenAssigned(name, take) {
  Object.defineProperty(Object.prototype, name, {
    configurable: true,
    set(value) {
      Object.defineProperty(this, name, { value, configurable: true, enumerable: true, writable: true });
      if (quietly(take)(this, value) !== false) delete Object.prototype[name];
    },
  });
}

function adapt({ prototype }) {
  const { start } = prototype;
  prototype.start = function (filters) {
    let roundEnv = {};
    const warm = (pool) => require('./vitest-pool.cjs').keepWorkersWarm(pool, () => roundEnv);
    if (process.env.AGY_GATE_WARM && Number.parseInt(this.version, 10) >= 4)
      whenAssigned('logger', (owner) => owner.constructor?.name === 'Pool' && warm(owner));
    return inThisProcess((env) => {
      roundEnv = env;
      if (hasRounds) forgetLastRound(this, env);
      return startOnce.call(this, filters);
    });
  };
  async function startOnce(filters) {
    const run = this.mode === 'benchmark' ? undefined : quietly(Run.begin)('vitest');
    if (!run) return start.call(this, filters);
    let complete = false;
    try {
      const result = await start.call(this, focus ? narrow(this, filters) : filters);
      complete = true;
      return result;
    } catch (error) {
      complete = error?.code === 'VITEST_FILES_NOT_FOUND';
      throw error;
    } finally {
      quietly(() => run.end(record(this, run) && complete))();
    }
  }
}

function forgetLastRound(vitest, env) {
  vitest.state.filesMap.clear();
  vitest.state.clearErrors();
  for (const { config } of [vitest, ...(vitest.projects ?? [])]) {
    Object.assign(config, { env: { ...config.env, ...env }, testNamePattern: undefined, bail: 0 });
  }
}

/** Gives the filters that select the wanted files, among those that the command selects. */
function narrow(vitest, filters = []) {
  const pattern = focusPattern();
  for (const { config } of [vitest, ...(vitest.projects ?? [])]) {
    config.passWithNoTests = true;
    if (pattern) config.testNamePattern = new RegExp(pattern);
  }
  const selected = (file) => filters.some((filter) => file.includes(filter) || file.startsWith(path.resolve(filter)));
  const files = [...focus.keys()].filter((file) => filters.length === 0 || selected(file));
  return files.length > 0 ? files : ['\0'];
}

/** Gives whether every test has ended. */
function record({ state, isCancelling, config }, run) {
  let complete = !isCancelling;
  const visit = (task, titles, file) => {
    const { state: outcome, errors = [], note } = task.result ?? {};
    const test = { name: titles.join(' > ') || WHOLE_FILE, file };
    const failed = () => ({ ...test, status: 'failed', ...describe(errors[0], file) });
    if (task.tasks) {
      for (const child of task.tasks) visit(child, [...titles, child.name], file);
      const unloaded = titles.length === 0 && task.tasks.length === 0;
      if (errors.length > 0) run.add({ ...failed(), ...(unloaded && { failure: 'load' }) });
      // The tests of a suite whose hook failed are called skipped.
      if (errors.length > 0 || outcome === 'run' || outcome === 'queued') complete = false;
    } else if (outcome === 'fail') run.add(failed());
    else if (outcome === 'pass') run.add({ ...test, status: task.fails ? 'skipped' : 'passed' });
    else if ([outcome, task.mode].some((word) => word === 'skip' || word === 'todo')) {
      run.add({ ...test, status: 'skipped', message: note });
    } else complete = false;
  };
  // Instrumented code can keep no record in a browser, so what ran there must not be taken to have reached nothing.
  const isHeard = ({ pool = 'forks' }) => !testsOnly || /^(threads|forks|vm\w+|typescript)$/.test(pool);
  for (const file of state.getFiles().filter(isHeard)) visit(file, [], file.filepath);
  if (config.bail && run.failed >= config.bail) complete = false;
  for (const error of config.dangerouslyIgnoreUnhandledErrors ? [] : state.getUnhandledErrors()) {
    const file = error?.VITEST_TEST_PATH;
    run.add({ name: '(unhandled error)', file, status: 'failed', ...describe(error, file), failure: 'error' });
    complete = false;
  }
  return complete;
}

function describe(error, file) {
  const { failure, message } = failureOf(error, file);
  return { failure, message: error?.diff ? `${message}\n\n${error.diff}` : message };
}

module.exports = { prepare };
