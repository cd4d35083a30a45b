// Loaded first into each of the workers that vitest-pool.cjs keeps. It says after each file whether it can take another.
const { areSame, surroundings } = require('./surroundings.cjs');

// A process that a test forks would inherit these.
process.execArgv.splice(process.execArgv.indexOf(__filename) - 1, 2);

const { emit, send } = process;
let before;

/** Vitest itself replaces `process.exit` while tests run, and may have one timer going. */
function look() {
  const seen = surroundings().filter((each) => each !== process.exit);
  const timer = seen.indexOf('Timeout');
  return [
    ...seen.filter((_, at) => at !== timer),
    ...Object.keys(globalThis).filter((name) => !name.startsWith('__vi')),
    globalThis.document?.documentElement?.outerHTML,
  ];
}

function begin({ files, agyGateEnv }) {
  before = undefined;
  Object.assign(process.env, agyGateEnv);
  // Vitest goes over the list when it has set up its own globals, and before it loads any of the project's code.
  files[Symbol.iterator] = () => {
    before = look();
    return files.values();
  };
}

process.emit = function (event, ...args) {
  if (event === 'message' && args[0]?.context?.agyGateEnv) begin(args[0].context);
  return emit.call(this, event, ...args);
};

process.send = function (message, ...args) {
  if (message?.type === 'testfileFinished') message.agyGateUndisturbed = before && areSame(before, look());
  return send.call(this, message, ...args);
};
