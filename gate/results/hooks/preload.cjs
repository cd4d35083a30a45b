// Loaded first into every Node process of a command. It watches for a test runner, and loads that runner's hook.

const EventEmitter = require('node:events');
const fs = require('node:fs');
const Module = require('node:module');

const CHECKERS = /\/node_modules\/(eslint|prettier|@biomejs\/biome|xo|standard|oxlint|tsd|stylelint)\//;

function watch() {
  const { SESSION, SHIMS, Run, callersOfExit, quietly, testsOnly } = require('./session.cjs');
  const main = quietly(fs.realpathSync)(process.argv[1]) || '';
  const typeCheck = /\/bin\/(vue-)?tsc(\.js)?$/.test(main) && process.argv.includes('--noEmit');
  if (testsOnly && (typeCheck || CHECKERS.test(main))) process.exit(0);

  // What instrumented code needs in order to keep its record, before Node 20.16.
  if (testsOnly) process.getBuiltinModule ??= require;

  const { PATH = '', npm_lifecycle_event: script, npm_package_json: manifest } = process.env;
  if (!PATH.split(':').includes(SHIMS)) process.env.PATH = `${SHIMS}:${PATH}`;
  // Many programs overwrite the arguments that the system shows for them.
  const argv = [process.argv[0], ...process.execArgv, ...process.argv.slice(1)];
  fs.writeFileSync(`${SESSION}/processes/${process.pid}`, JSON.stringify({ argv, script, manifest }));

  if (testsOnly && (process.execArgv.includes('--test') || /\/mocha\/bin\//.test(main)))
    require('./rounds.cjs').inNewProcesses();

  const nodeTest = require('./node-test.cjs');
  nodeTest.prepare(main);
  // node:test has no way in but a reporter, which would change its output. Its events pass through this stream.
  const { init } = EventEmitter;
  const tap = quietly(nodeTest.tap);
  EventEmitter.init = function (...args) {
    const result = init.apply(this, args);
    if (this.constructor && this.constructor.name === 'TestsStream') tap(this);
    return result;
  };

  if (Run.begun) return;

  // A setup file may load the code under test before the runner has got as far as its tests.
  const [, runner] = /\/node_modules\/(mocha|jest|vitest)(?:-cli)?\//.exec(main) ?? [];
  if (runner)
    process.on(
      'exit',
      quietly(() => !Run.begun && callersOfExit()?.length && Run.begin(runner).end(false)),
    );

  const load = Module.prototype.require;
  const adapt = quietly((request, exported) => {
    if (/^(@jest\/(core|test-result)|jest-config)$/.test(request))
      return require('./jest.cjs').adapt(request, exported);
    if (/(^|\/)mocha(\.c?js)?$/.test(request)) require('./mocha.cjs').adapt(exported);
  });
  Module.prototype.require = function (request) {
    const exported = load.call(this, request);
    return adapt(request, exported) || exported;
  };

  if (/\/vitest\/(vitest\.mjs|dist\/cli\.m?js)$/.test(main)) require('./vitest.cjs').prepare();
}

try {
  if (require('node:worker_threads').isMainThread) watch();
} catch (_) {
  // The command goes on, unobserved.
}
