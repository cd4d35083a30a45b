// Has a runner go over several rounds for one start of the command. ../rounds.ts describes their folders.
const { existsSync, readdirSync, readFileSync, writeFileSync } = require('node:fs');
const path = require('node:path');
const { SESSION, Run, enterRound } = require('./session.cjs');

const FOLDER = path.join(SESSION, 'rounds');
const LAST_BEGUN = path.join(SESSION, 'last-round');

const rounds = (existsSync(FOLDER) ? readdirSync(FOLDER) : []).map((_, number) => {
  const read = (name) => readFileSync(path.join(FOLDER, String(number), name), 'utf8');
  const settings = Array.from(read('env').matchAll(/^(\w+)=(.*)$/gm), ([, name, value]) => [name, value]);
  return { number, env: Object.fromEntries(settings), timeout: 1000 * Number(read('seconds')) };
});

const hasRounds = rounds.length > 0 && process.env.AGY_GATE_ROUND === undefined;

function enter({ number, env }) {
  writeFileSync(LAST_BEGUN, String(number));
  Object.assign(process.env, env);
  enterRound(number);
}

/** For a runner that loads tests afresh on each run, and so can stay warm between them. Gives the last result. */
async function inThisProcess(runOnce) {
  if (!hasRounds || Run.isUnderWay()) return runOnce({});
  let result;
  for (const round of rounds) {
    enter(round);
    result = await runOnce(round.env);
  }
  return result;
}

/**
 * For the others, this very process is started again for a round, without whatever led up to it. The new process may
 * `enter` later rounds too, for as long again as its first may take.
 */
function inNewProcesses() {
  if (!hasRounds) return;
  for (let next = 0; next < rounds.length; next = Math.max(next, Number(readFileSync(LAST_BEGUN, 'utf8'))) + 1) {
    const { env, timeout } = rounds[next];
    writeFileSync(LAST_BEGUN, String(next));
    require('node:child_process').spawnSync(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
      env: { ...process.env, ...env, AGY_GATE_ROUND: String(next) },
      stdio: 'ignore',
      timeout: 2 * timeout,
    });
  }
  process.exit(0);
}

module.exports = { enter, hasRounds, inNewProcesses, inThisProcess, rounds };
