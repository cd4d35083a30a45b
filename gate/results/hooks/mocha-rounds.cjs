// Starting Mocha takes ten times as long as most rounds. So a process goes on to the next round as `--watch` would, by
// loading the project's modules again, for as long as that is as good as a new start.
const fs = require('node:fs');
const path = require('node:path');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { enter, rounds } = require('./rounds.cjs');
const { REHEARSAL, SESSION, announce, enterRound } = require('./session.cjs');
const { areSame, surroundings } = require('./surroundings.cjs');

/** Says whether the tests pass when they are loaded a second time, once that is known. */
const RELOADS = path.join(SESSION, 'reloads');
const ES_MODULE = /^(import|export)[\s{*]/m;
/** Fewer would not repay the run that finds that out. */
const FEWEST_ROUNDS = 3;

const { existsSync, readFileSync, writeFileSync } = fs;
const { exit, uptime } = process;
const [first, ...later] = rounds.slice(Number(process.env.AGY_GATE_ROUND));
const verdict = () => existsSync(RELOADS) && readFileSync(RELOADS, 'utf8');

class LaterRounds {
  /** Call it before the first round is narrowed or loaded. Gives nothing if this process should end with that one. */
  static of(mocha) {
    const isWorthIt = later.length >= FEWEST_ROUNDS && verdict() !== 'no' && mocha.dispose && !mocha.options.parallel;
    const isModule = (file) => ES_MODULE.test(readFileSync(file, 'utf8'));
    return isWorthIt && !mocha.files.some(isModule) ? new LaterRounds(mocha) : undefined;
  }

  constructor(mocha) {
    Object.assign(this, { mocha, files: [...mocha.files], options: { ...mocha.options } });
    this.kept = new Set(Object.keys(require.cache));
  }

  /** Call it whenever the tests have been loaded. */
  loaded() {
    this.before = surroundings();
  }

  async goOn() {
    try {
      if (!verdict() && (await this.isUndisturbed())) await this.rehearse();
      for (const round of verdict() === 'yes' ? later : []) {
        if (1000 * uptime() > first.timeout || !(await this.isUndisturbed())) break;
        enter(round);
        await this.runAgain();
      }
    } finally {
      exit(0);
    }
  }

  async rehearse() {
    writeFileSync(RELOADS, 'no');
    for (const name of Object.keys(first.env)) process.env[name] = '0';
    enterRound(REHEARSAL);
    if (await this.runAgain()) writeFileSync(RELOADS, 'yes');
  }

  async isUndisturbed() {
    await nextTurn();
    return areSame(this.before, surroundings());
  }

  /** Gives whether tests ran, and all passed. */
  runAgain() {
    this.mocha.dispose();
    for (const id of Object.keys(require.cache))
      if (!this.kept.has(id) && !/\/node_modules\/|\.node$/.test(id)) delete require.cache[id];
    announce();
    this.mocha = Object.assign(new this.mocha.constructor(this.options), { files: [...this.files] });
    return new Promise((resolve) => {
      const runner = this.mocha.run((failures) => resolve(failures === 0 && runner.stats.passes > 0));
      this.loaded();
    });
  }
}

module.exports = { LaterRounds };
