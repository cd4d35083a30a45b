// Has a runner go over several rounds for one start of the command. ../rounds.ts describes their folders.
const { existsSync, readdirSync, readFileSync } = require('node:fs');
const path = require('node:path');
const { SESSION, Run, enterRound } = require('./session.cjs');

const FOLDER = path.join(SESSION, 'rounds');
const isWanted = existsSync(FOLDER) && process.env.AGY_GATE_ROUND === undefined;

const rounds = (isWanted ? readdirSync(FOLDER) : []).map((_, number) => {
  const read = (name) => readFileSync(path.join(FOLDER, String(number), name), 'utf8');
  const settings = Array.from(read('env').matchAll(/^(\w+)=(.*)$/gm), ([, name, value]) => [name, value]);
  return { number, env: Object.fromEntries(settings), timeout: 1000 * Number(read('seconds')) };
});

/** For a runner that loads tests afresh on each run, and so can stay warm between them. Gives the last result. */
async function inThisProcess(runOnce) {
  if (rounds.length === 0 || Run.isUnderWay()) return runOnce({});
  let result;
  for (const { number, env } of rounds) {
    Object.assign(process.env, env);
    enterRound(number);
    result = await runOnce(env);
  }
  return result;
}

/** For the others, this very process is started again for each round, without whatever led up to it. */
function inNewProcesses() {
  if (rounds.length === 0) return;
  for (const { number, env, timeout } of rounds) {
    require('node:child_process').spawnSync(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
      env: { ...process.env, ...env, AGY_GATE_ROUND: String(number) },
      stdio: 'ignore',
      timeout,
    });
  }
  process.exit(0);
}

module.exports = { hasRounds: rounds.length > 0, inNewProcesses, inThisProcess };
