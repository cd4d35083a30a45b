// `node --test` starts a process for each file. Each of those records its own tests as they end, because the events
// that it sends to the runner are lost if it exits. The runner adds what became of the file as a whole.
const { readFileSync } = require('node:fs');
const path = require('node:path');
const { PRELOAD, WHOLE_FILE, Run, announce, callersOfExit, escaped, focus, quietly } = require('./session.cjs');

const PART_OF = 'AGY_GATE_PART_OF';
const IS_RUNNER = process.execArgv.includes('--test');
const KEPT_ERROR_BYTES = 8000;
const LONGEST_ARGUMENT = 30_000;

const failureOf = (error, file) => require('./failure.cjs').failureOf(error, file);

let main;
let run;
let streams = 0;
let finished = false;
/** Tests and suites that are known and have not ended. */
let waiting = 0;
/** The suites and tests around the one that is being reported. */
const open = [];
/** The files that this process has started, and of those the ones that have not ended properly. */
let started = 0;
let unfinished = 0;
/** For each file whose streams have not closed, what is left to do. `--test-force-exit` does not wait for them. */
const conclusions = new Set();

function prepare(script) {
  main = script;
  const folder = process.env[PART_OF];
  delete process.env[PART_OF];
  if (folder) run = Run.begin('node', folder);
  process.on('exit', quietly(folder ? endPart : endRun));
  if (process.execArgv.some((flag) => flag.endsWith('test-isolation=none'))) tapLate();
}

/** Without isolation, the runner has made its stream before we are loaded. */
function tapLate() {
  const { prototype } = require('node:stream').Readable;
  const { emit } = prototype;
  prototype.emit = function (...args) {
    if (this.constructor.name === 'TestsStream') {
      delete prototype.emit;
      if (streams === 0) quietly(tap)(this);
    }
    return emit.apply(this, args);
  };
}

function tap(stream) {
  // Anywhere else, a second stream is that of a run which a test started.
  if (streams++ > 0 && !IS_RUNNER) return;
  if (!run) {
    run = Run.begin('node');
    if (!run) return;
    adoptFiles();
  }
  const on = (event, listener) =>
    stream.on(
      `test:${event}`,
      quietly((data) => started === 0 && listener(data)),
    );
  const running = [];
  on('enqueue', () => waiting++);
  on('dequeue', ({ name, nesting }) => {
    running.splice(nesting, Infinity, name);
    announce(main, running.join(' > '));
  });
  on('complete', ({ nesting }) => announce(nesting > 0 && main, running.slice(0, nesting).join(' > ')));
  on('start', ({ name, nesting }) => open.splice(nesting, Infinity, { name }));
  on('pass', record);
  on('fail', record);
  stream.on('test:plan', ({ nesting }) => {
    finished ||= nesting === 0;
  });
}

function record({ name, nesting, file: declaredIn, skip, todo, details: { type, error } = {} }) {
  const [self] = open.splice(nesting);
  waiting--;
  // With `--test-isolation=none`, all the files run in the runner's own process.
  const file = IS_RUNNER ? declaredIn : main;
  const test = { name: [...open.map((parent) => parent.name), name].join(' > '), file };
  const excuse = skip ?? todo;
  const inherited = error?.failureType === 'subtestsFailed';
  if (type === 'suite' && (!error || inherited)) return;
  if (excuse !== undefined && excuse !== false) {
    run.add({ ...test, status: 'skipped', message: excuse === true ? undefined : excuse });
  } else if (error) {
    const { failure, message } = failureOf(error.cause ?? error, file);
    const kind = inherited ? self?.failure : failure;
    for (const parent of open) parent.failure ??= kind;
    run.add({ ...test, status: 'failed', failure: kind, message });
  } else {
    run.add({ ...test, status: 'passed' });
  }
}

/** Called as the process exits. A file may end itself once its tests are done; the code under test may not. */
function ranToItsEnd() {
  if (finished) return true;
  const callers = callersOfExit();
  if (!callers) return streams === 0;
  const [caller = main] = callers;
  const byItself = caller.includes(main) || caller.includes(encodeURI(main));
  return byItself && (streams === 0 ? !declaresTests() : waiting <= open.length && run.count > 0);
}

function declaresTests() {
  return /\.[cm]?[jt]sx?$/.test(main) && /(from|require\()\s*['"]node:test['"]/.test(readFileSync(main, 'utf8'));
}

function endPart() {
  const { count, failed } = run;
  const script = streams === 0 && !declaresTests();
  run.write(`part-${process.pid}`, { count, failed, script, ended: ranToItsEnd() });
}

function endRun() {
  if (run) {
    for (const conclude of conclusions) conclude();
    run.end(unfinished === 0 && (started > 0 ? finished : ranToItsEnd()));
  } else if (streams === 0 && process.moduleLoadList.includes('NativeModule test') && declaresTests()) {
    // `node a.test.js` ended before its first test was declared.
    const ended = ranToItsEnd();
    if (!ended || process.exitCode) Run.begin('node')?.end(false);
  }
}

function adoptFiles() {
  const { prototype } = require('node:child_process').ChildProcess;
  const { spawn } = prototype;
  const join = quietly(joinRun);
  prototype.spawn = function (options) {
    const isFile =
      (IS_RUNNER || streams === 1) && options.envPairs?.some((pair) => pair.startsWith('NODE_TEST_CONTEXT='));
    const file = isFile && join(options);
    const result = spawn.call(this, options);
    if (file) follow(this, file);
    return result;
  };
}

/** Changes how a file's process starts, so that it records into this run. Gives the file, unless it is passed over. */
function joinRun(options) {
  const { args, envPairs } = options;
  const place = args.findLastIndex((argument) => /^[^-].*\.[cm]?[jt]sx?$/.test(argument));
  const file = require('node:fs').realpathSync(path.resolve(options.cwd ?? '', args[place]));
  started++;
  if (focus && !focus.has(file)) {
    Object.assign(options, { file: '/bin/sh', args: ['sh', '-c', ':'] });
    return undefined;
  }
  const names = focus?.get(file);
  if (names) args.splice(1, 0, ...namePatterns(names));
  const own = envPairs.find((pair) => pair.startsWith('NODE_OPTIONS='))?.slice('NODE_OPTIONS='.length) ?? '';
  const others = envPairs.filter((pair) => !pair.startsWith('NODE_OPTIONS='));
  options.envPairs = [...others, `NODE_OPTIONS=${PRELOAD} ${own}`, `${PART_OF}=${run.folder}`];
  return file;
}

/** A subtest runs only if its parent does, and a title may itself hold ` > `, so every stretch of a name is given. */
function namePatterns(names) {
  const stretches = (parts) =>
    parts.flatMap((_, from) => parts.slice(from).map((_, n) => parts.slice(from, from + n + 1)));
  const titles = new Set(names.flatMap((name) => stretches(name.split(' > ')).map((parts) => parts.join(' > '))));
  const pattern = `^(?:${[...titles].map(escaped).join('|')})$`;
  return pattern.length > LONGEST_ARGUMENT ? [] : [`--test-name-pattern=${pattern}`];
}

function follow(child, file) {
  let errors = '';
  unfinished++;
  child.stderr?.on('data', (chunk) => {
    errors = (errors + chunk).slice(-KEPT_ERROR_BYTES);
  });
  const conclude = () => {
    const { exitCode: code, signalCode: signal } = child;
    conclusions.delete(conclude);
    const written = quietly(readFileSync)(path.join(run.folder, `part-${child.pid}`), 'utf8');
    const { count = 0, failed = 0, script = false, ended = false } = JSON.parse(written ?? '{}');
    const whole = { name: WHOLE_FILE, file };
    run.failed += failed;
    if (code === 0 || failed > 0) {
      if (ended) unfinished--;
      if (ended && script) run.add({ ...whole, status: 'passed' });
      return;
    }
    const printed =
      errors.replace(/^Node\.js v.*$/m, '').trim() || `The file ended with ${signal ?? `status ${code}`}.`;
    const { failure, message } = failureOf(printed.slice(Math.max(0, printed.search(/^\w*Error\b/m))), file);
    const asserted = script && failure === 'assertion';
    if (asserted) unfinished--;
    const kind = asserted ? 'assertion' : count > 0 || !written ? 'error' : 'load';
    run.add({ ...whole, status: 'failed', failure: kind, message });
  };
  conclusions.add(conclude);
  child.once('close', quietly(conclude));
}

module.exports = { prepare, tap };
