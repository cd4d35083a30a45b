// What the hooks in Node share. The folder that they work in is described in ../session.ts.
const fs = require('node:fs');
const path = require('node:path');

const SESSION = path.dirname(__dirname);
const PRELOAD = `--require "${path.join(__dirname, 'preload.cjs')}"`;
const SHIMS = path.join(SESSION, 'bin');
const WHOLE_FILE = '(file)';
const LONGEST_TEXT = 8000;
/** The number of a round that nobody asked for. Its focus is that of all the others together. */
const REHEARSAL = -1;

// Tests may replace any of these.
const { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync } = fs;
const { stringify } = JSON;

const testsOnly = existsSync(path.join(SESSION, 'tests-only'));
let round = process.env.AGY_GATE_ROUND;
const focus = readFocus();

/** From here on, runs belong to this round and have its focus. */
function enterRound(number) {
  round = String(number);
  focus.clear();
  for (const [file, names] of readFocus()) focus.set(file, names);
}

/** Maps each wanted file to the names wanted of it, or to null for all of them. */
function readFocus() {
  if (!existsSync(path.join(SESSION, 'focus'))) return undefined;
  const root = readFileSync(path.join(SESSION, 'root'), 'utf8').slice(0, -1);
  const files = new Map();
  const list = path.join(SESSION, round >= 0 ? `rounds/${round}` : '', 'focus');
  for (const line of readFileSync(list, 'utf8').split('\n').filter(Boolean)) {
    const [relative, name] = line.split('\t');
    const file = path.join(root, relative);
    if (!name || name === WHOLE_FILE) files.set(file, null);
    else if (!files.has(file)) files.set(file, [name]);
    else files.get(file)?.push(name);
  }
  return files;
}

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** Matches the full titles of the wanted tests, however a runner joins them. Nothing means any test. */
function focusPattern() {
  const lists = [...focus.values()];
  if (lists.includes(null)) return undefined;
  return `(?:^| )(?:${lists.flatMap((names) => names.map((name) => escaped(name).replace(/ > /g, ' (?:> )?'))).join('|')})$`;
}

/** Gives tests the environment that they would have had without us, so that no runner which they start is seen. */
function conceal() {
  const keep = (name, value) => {
    if (value) process.env[name] = value;
    else delete process.env[name];
  };
  const without = (name, entry) => (process.env[name] ?? '').split(':').filter((other) => !other.startsWith(entry));
  // Tools that add to NODE_OPTIONS may quote it afresh.
  const preload = new RegExp(`(?:--require|-r)[ =]"?${escaped(path.join(__dirname, 'preload.cjs'))}"? ?`, 'g');
  keep('NODE_OPTIONS', process.env.NODE_OPTIONS?.replace(preload, '').trim());
  keep('PYTHONPATH', without('PYTHONPATH', __dirname).join(':'));
  keep('PATH', without('PATH', SHIMS).join(':'));
  if (process.env._?.startsWith(SESSION)) process.env._ = process.execPath;
}

/** Says which test is running, for code that was put in to find what each test reaches. No test clears the copy. */
function announce(file, name) {
  if (!testsOnly) return;
  process.env.AGY_GATE_TEST = file ? `${file}\t${name}` : '';
  const { AGY_GATE_PROBE, AGY_GATE_TEST } = process.env;
  globalThis[Symbol.for('agy-gate.test')] = { AGY_GATE_PROBE, AGY_GATE_TEST };
}

/** Our own faults must never reach the user's command. */
function quietly(action) {
  return function (...args) {
    try {
      return action.apply(this, args);
    } catch {
      return undefined;
    }
  };
}

/** Called as the process exits. Gives the project's own frames that led to `process.exit`, if that was called. */
function callersOfExit() {
  Object.assign(Error, { stackTraceLimit: 30, prepareStackTrace: undefined });
  const frames = new Error().stack.split('\n');
  const exit = frames.findIndex((frame) => frame.includes('(node:internal/process/per_thread:'));
  return exit < 0
    ? undefined
    : frames
        .slice(exit + 1)
        .filter((frame) => /\/.*:\d/.test(frame) && !/node_modules|[( ]node:|agy-gate-results-/.test(frame));
}

/** The run under way in this process. A runner that starts meanwhile was started by a test. */
let current;

class Run {
  static begun = false;

  /** Gives nothing if a run is under way. */
  static begin(runner, folder) {
    if (current) return undefined;
    Run.begun = true;
    current = new Run(folder ?? newFolder(runner));
    if (round !== undefined && !folder) appendFileSync(path.join(current.folder, 'round'), round);
    conceal();
    return current;
  }

  static isUnderWay() {
    return current !== undefined;
  }

  constructor(folder) {
    this.folder = folder;
    this.failed = 0;
    this.count = 0;
  }

  write(file, record) {
    const bounded = (_, value) => (typeof value === 'string' ? value.slice(0, LONGEST_TEXT) : value);
    appendFileSync(path.join(this.folder, file), `${stringify(record, bounded)}\n`);
  }

  add(test) {
    this.count++;
    if (test.status === 'failed') this.failed++;
    this.write('records', test);
  }

  end(complete) {
    current = undefined;
    this.write('records', { complete });
    if (this.failed === 0 || focus || testsOnly) return;
    const lineage = [path.join(__dirname, 'lineage.sh'), String(process.pid)];
    appendFileSync(
      path.join(this.folder, 'lineage'),
      require('node:child_process').spawnSync('/bin/sh', lineage).stdout,
    );
  }
}

function newFolder(runner) {
  const reports = path.join(SESSION, 'reports');
  for (let number = 1000 + readdirSync(reports).length; ; number++) {
    try {
      mkdirSync(path.join(reports, `${number}-${runner}`));
      return path.join(reports, `${number}-${runner}`);
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
    }
  }
}

module.exports = {
  PRELOAD,
  REHEARSAL,
  SESSION,
  SHIMS,
  WHOLE_FILE,
  Run,
  announce,
  callersOfExit,
  enterRound,
  escaped,
  focus,
  focusPattern,
  quietly,
  testsOnly,
};
