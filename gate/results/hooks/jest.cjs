// Naming a reporter or a results processor would displace the project's own, so Jest's modules are tapped instead.
const { failureOf } = require('./failure.cjs');
const { hasRounds, inThisProcess } = require('./rounds.cjs');
const { WHOLE_FILE, Run, focus, focusPattern, quietly } = require('./session.cjs');

const adapted = new Map();
let run;
let expected = 0;
let tally;

/** Gives what the module's importers should get in its place. */
function adapt(request, exported) {
  if (!adapted.has(exported)) adapted.set(exported, ADAPTERS[request](exported));
  return adapted.get(exported);
}

const ADAPTERS = {
  '@jest/core'(exported) {
    const { prototype } = exported.SearchSource;
    const { getTestPaths } = prototype;
    prototype.getTestPaths = async function (config, ...rest) {
      const found = await getTestPaths.call(this, config, ...rest);
      if (config.listTests) return found;
      quietly(begin)();
      if (focus) found.tests = found.tests.filter(({ path }) => focus.has(path));
      expected += found.tests.length;
      return found;
    };
    return hasRounds && { ...exported, runCLI: (argv, roots) => inThisProcess(() => runRound(exported, argv, roots)) };
  },

  '@jest/test-result': (exported) => ({
    ...exported,
    addResult(all, result) {
      tally = all;
      if (run) quietly(record)(result);
      return exported.addResult(all, result);
    },
  }),

  'jest-config': (exported) =>
    focus && {
      ...exported,
      readConfigs(argv, ...rest) {
        const testNamePattern = focusPattern() ?? argv.testNamePattern;
        const narrowed = { testNamePattern, passWithNoTests: true, coverage: false, collectCoverage: false };
        const { AGY_GATE_CACHE: cacheDirectory } = process.env;
        return exported.readConfigs({ ...argv, ...narrowed, ...(cacheDirectory && { cacheDirectory }) }, ...rest);
      },
    },
};

async function runRound({ runCLI }, argv, roots) {
  const result = await runCLI({ ...argv, runInBand: true, maxWorkers: undefined, bail: 0 }, roots);
  end();
  return result;
}

function end() {
  run?.end(tally ? tally.testResults.length >= tally.numTotalTestSuites : expected === 0);
  [run, tally, expected] = [undefined, undefined, 0];
}

process.on('exit', quietly(end));

function begin() {
  run ??= Run.begin('jest');
}

function record({ testFilePath: file, testResults, testExecError, failureMessage }) {
  for (const { ancestorTitles, title, status, failing, failureMessages, failureDetails } of testResults) {
    const test = { name: [...ancestorTitles, title].join(' > '), file };
    if (status === 'failed') {
      const { failure, message } = failureOf(failureMessages[0], file);
      run.add({ ...test, status, failure: failureDetails?.[0]?.matcherResult ? 'assertion' : failure, message });
    } else {
      run.add({ ...test, status: status === 'passed' && !failing ? status : 'skipped' });
    }
  }
  if (!testExecError) return;
  const { message } = failureOf(testExecError.message ? testExecError : failureMessage, file);
  run.add({ name: WHOLE_FILE, file, status: 'failed', failure: testResults.length > 0 ? 'error' : 'load', message });
}

module.exports = { adapt };
