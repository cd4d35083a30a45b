const { readFileSync } = require('node:fs');
const path = require('node:path');
const { failureOf } = require('./failure.cjs');
const { WHOLE_FILE, Run, announce, focus, focusPattern, quietly } = require('./session.cjs');

const adapted = new WeakSet();
/** Each Mocha that has begun, with its run unless a test started it. */
const runs = new WeakMap();
const laterRounds = new WeakMap();

function adapt({ prototype }) {
  if (!prototype?.loadFiles || !prototype.run || adapted.has(prototype)) return;
  adapted.add(prototype);
  const { loadFilesAsync, run: runTests } = prototype;
  if (loadFilesAsync) {
    prototype.loadFilesAsync = async function (...args) {
      const run = quietly(begin)(this);
      const failedToLoad = watchLoading(this, run);
      try {
        return await loadFilesAsync.apply(this, args);
      } catch (error) {
        throw failedToLoad(error);
      }
    };
  }
  prototype.run = function (...args) {
    const run = quietly(begin)(this);
    const failedToLoad = watchLoading(this, run);
    const later = laterRounds.get(this);
    let runner;
    try {
      runner = runTests.apply(this, later ? [() => later.goOn()] : args);
    } catch (error) {
      throw failedToLoad(error);
    }
    if (run) quietly(listen)(runner, run, this.options);
    later?.loaded();
    return runner;
  };
}

/** Gives a function that records an error as that of the file which was loading, and gives it back. */
function watchLoading({ suite }, run) {
  let file;
  suite.on('pre-require', (_, loading) => {
    file = loading && path.resolve(loading);
  });
  return (error) => {
    if (file) run?.add({ name: WHOLE_FILE, file, status: 'failed', ...failureOf(error, file), failure: 'load' });
    return error;
  };
}

function begin(mocha) {
  if (runs.has(mocha)) return runs.get(mocha);
  const opensRound = !Run.begun && process.env.AGY_GATE_ROUND !== undefined;
  const run = Run.begin('mocha');
  runs.set(mocha, run);
  if (opensRound) laterRounds.set(mocha, require('./mocha-rounds.cjs').LaterRounds.of(mocha));
  if (run && focus) {
    mocha.files = mocha.files.filter((file) => focus.has(path.resolve(file)) || servesOthers(file));
    const pattern = focusPattern();
    if (pattern && !mocha.options.invert) mocha.grep(new RegExp(pattern));
  }
  return run;
}

/** Files share one process, so one that has root hooks or no tests is likely to be setup that the others need. */
function servesOthers(file) {
  const text = readFileSync(file, 'utf8');
  return /^(before|after)(Each)?\(/m.test(text) || !/\b(describe|it|suite|test)\s*[.(]/.test(text);
}

function listen(runner, run, { bail, parallel }) {
  // A root hook belongs to no file, and its title names whichever test came first.
  const fileOf = (test) => (test.file ?? test.parent?.file) && path.resolve(test.file ?? test.parent.file);
  // Mocha's own titlePath came only with version 4.
  const titlesOf = (each) => (each && !each.root ? [...titlesOf(each.parent), each.title] : []);
  const identify = (test) => ({ name: (test.titlePath?.() ?? titlesOf(test)).join(' > '), file: fileOf(test) });
  const on = (event, listener) => runner.on(event, quietly(listener));
  let ended = 0;
  let hookFailed = false;
  let over = false;
  const allEnded = () => ended >= runner.grepTotal(runner.suite);
  const end = (complete) => {
    if (!over) run.end(complete);
    over = true;
  };
  on('test', (test) => announce(fileOf(test), identify(test).name));
  on('test end', () => ended++);
  on('suite end', () => announce());
  on('pass', (test) => run.add({ ...identify(test), status: 'passed' }));
  on('pending', (test) => run.add({ ...identify(test), status: 'skipped' }));
  on('fail', (test, error) => {
    hookFailed ||= test.type === 'hook';
    run.add({ ...identify(test), status: 'failed', ...failureOf(error, fileOf(test)) });
  });
  on('end', () => end(run.failed === 0 || (parallel ? !hookFailed && !bail : allEnded())));
  // A last hook may end the process itself.
  process.on(
    'exit',
    quietly(() => end(!parallel && ended > 0 && allEnded())),
  );
}

module.exports = { adapt };
