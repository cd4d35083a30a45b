// Appended to each instrumented file. docs/reference/probes.md describes the switch and the log.
// biome-ignore lint/correctness/noUnusedVariables: the instrumented code calls it
function agyProbes() {
  if (agyProbes.known) return agyProbes.known;
  // biome-ignore lint/suspicious/noShadowRestrictedNames: the file may have given these names other meanings
  const { Array, ArrayBuffer, Date, Error, Map, Math, Number, Object, Promise, Set, Symbol, process } = globalThis;
  const key = Symbol.for('agy-gate.probes LOG_FILE');
  agyProbes.known = globalThis[key];
  if (agyProbes.known) return agyProbes.known;
  const [JEST, ANNOUNCED] = ['$$jest-matchers-object', 'agy-gate.test'].map(Symbol.for);

  let setting = '';
  let test = '';
  let turn = null;
  let worker;
  let state = { run: '', fuel: 0, nudge: 0, active: [], seen: new Set(), hits: 0, leaves: 0 };
  let changed = false;
  let append = () => {};
  try {
    const { openSync, writeSync } = process.getBuiltinModule ? process.getBuiltinModule('fs') : module.require('fs');
    const log = openSync('LOG_FILE', 'a');
    append = (line) => writeSync(log, line);
  } catch (_error) {
    // Outside Node nothing is recorded, and so nothing is concluded.
  }

  function record(event) {
    if (state.seen.has(event)) return;
    state.seen.add(event);
    append(`${state.run}\t${event}\t${test.replace(/\n/g, ' ')}\n`);
  }

  /** Jest and Vitest say so themselves. The other runners are made to. */
  function runningTest() {
    const { state: jest } = globalThis[JEST] || {};
    const { current, filepath } = globalThis.__vitest_worker__ || {};
    if (!filepath) return jest?.testPath ? `${jest.testPath}\t${jest.currentTestName || ''}` : '';
    const titles = [];
    for (let task = current?.type === 'test' && current; task && !task.filepath; task = task.suite)
      titles.unshift(task.name);
    return `${filepath}\t${titles.join(' > ')}`;
  }

  function isActive(id, matters) {
    // This differs whenever the test does, and is quick to find.
    const vitest = globalThis.__vitest_worker__;
    const now = vitest
      ? vitest.current || vitest.filepath
      : globalThis[JEST]?.state?.currentTestName || globalThis[ANNOUNCED];
    if (now !== turn || vitest !== worker) {
      const env = globalThis[ANNOUNCED] || (process ? process.env : {});
      turn = now;
      worker = vitest;
      setting = env.AGY_GATE_PROBE || setting;
      test = runningTest() || env.AGY_GATE_TEST || '';
      const [run, fuel, nudge, ...active] = setting.split(' ').map(Number);
      state = { run, fuel, nudge, active, seen: new Set(), hits: 0, leaves: 0 };
    }
    state.hits += 1;
    if (state.active.length > 0) {
      if (state.hits > state.fuel) throw new Error('agy-gate: this probe made an endless loop');
      return matters && state.active.includes(id);
    }
    if (matters) record(id);
    if (state.hits % 4096 === 0) record(`*${state.hits}`);
    return false;
  }

  /** Picks the wrong form of one part of a value: of every part, or under a nudge of one part alone. */
  function pick(right, wrong, above, below) {
    state.leaves += 1;
    if (state.nudge !== 0 && Math.abs(state.nudge) !== state.leaves) return right;
    changed = true;
    if (state.nudge === 0) return wrong;
    return state.nudge > 0 ? above : below;
  }

  function spoil(value, depth) {
    if (value === null) return depth === 0 || state.nudge ? pick(value, 'wrong', 'wrong', undefined) : value;
    if (typeof value === 'boolean') return pick(value, !value, !value, Number(value));
    if (typeof value === 'string') return pick(value, value === 'wrong' ? '' : 'wrong', `${value}~`, `~${value}`);
    if (typeof value === 'bigint') return pick(value, -~value, -~value, ~-value);
    if (typeof value === 'number') {
      const step = Number.isInteger(value) ? 1 : Math.abs(value) / 1e6;
      return value + 1 > value ? pick(value, value + 1, value + step, value - step) : pick(value, 0, 0, 1);
    }
    return typeof value === 'object' && depth < 4 ? spoilObject(value, depth + 1) : value;
  }

  function spoilObject(value, depth) {
    const tag = Object.prototype.toString.call(value).slice(8, -1);
    if (tag === 'Date') return pick(value, new Date(+value + 34e9), new Date(+value + 1), new Date(+value - 1));
    if (tag === 'Error') {
      const reworded = Object.assign(Object.create(Object.getPrototypeOf(value)), value);
      Object.defineProperty(reworded, 'message', { value: 'wrong' });
      return pick(value, reworded, reworded, new Error(value.message));
    }
    if (tag === 'Set') return new Set(spoilObject(Array.from(value), depth));
    if (tag === 'Map') {
      const entries = Array.from(value, (entry) => [entry[0], spoil(entry[1], depth)]);
      const more = entries.concat([['wrong', 'wrong']]);
      return new Map(pick(entries, more, more, entries.slice(1)));
    }
    if (Array.isArray(value)) {
      const items = Object.assign(
        [],
        value,
        value.map((item) => spoil(item, depth)),
      );
      const more = items.concat(items.length > 0 ? items.slice(-1) : 'wrong');
      return pick(items, more, more, items.length > 1 ? items.slice().reverse() : more);
    }
    if (ArrayBuffer.isView(value)) {
      if (!value.length) return value;
      const inverted = value.map((item) => ~item);
      return pick(value, inverted, inverted, value.subarray(1));
    }
    const prototype = Object.getPrototypeOf(value);
    const isPlain = !prototype || !Object.getPrototypeOf(prototype);
    // An instance may have private parts that no copy would have, so it is changed where it is.
    if (!isPlain && depth > 2) return value;
    const fields = Object.getOwnPropertyDescriptors(value);
    for (const name of Object.keys(value)) {
      if (!('value' in fields[name]) || !(isPlain || fields[name].writable)) continue;
      fields[name].value = spoil(fields[name].value, depth);
      if (!isPlain) value[name] = fields[name].value;
    }
    if (!isPlain) return value;
    const copy = Object.create(prototype, fields);
    const more = Object.assign({ wrong: 'wrong' }, copy);
    return state.nudge || Object.keys(copy).length === 0 ? pick(copy, more, more, more) : copy;
  }

  function wrongValue(id, value) {
    changed = false;
    let wrong = spoil(value, 0);
    // A function, or an object with nothing in it that can be changed, has no wrong form of its own type.
    if (!changed && !state.nudge && value !== undefined) wrong = pick(value, 'wrong');
    if (state.nudge >= 1e9) record(`*${Math.min(state.leaves, 1000)}`);
    if (!changed) return value;
    record(id);
    return wrong;
  }

  globalThis[key] = {
    on(id, matters) {
      if (!isActive(id, matters)) return false;
      record(id);
      return true;
    },
    value(id, value) {
      if (!isActive(id, true)) return value;
      return value instanceof Promise ? value.then((result) => wrongValue(id, result)) : wrongValue(id, value);
    },
  };
  return globalThis[key];
}
