// Loaded with --require, so that the product needs no hook. Each write and each spawn is a step, and the fault in
// $FAULT strikes at one of them. The steps taken are listed in the file `trace`.
const { ChildProcess, spawnSync } = require('node:child_process');
const fs = require('node:fs');

// With --background, the fault is passed on to the supervisor.
const armed = process.argv[1].endsWith('agy-gate.cjs') && !process.argv.includes('--background');
const fault = armed ? JSON.parse(process.env.FAULT) : {};
const { step: target, signal, group, delayMs, fullFor = 0, script, trace = '/dev/null' } = fault;
if (armed) delete process.env.NODE_OPTIONS;

const { writeFileSync, writeSync } = fs;
const traceFile = fs.openSync(trace, 'w');
const ALLOCATING = ['write', 'writeFile', 'appendFile', 'copyFile', 'mkdir', 'mkdtemp', 'link', 'symlink', 'rename'];
const OTHERS = ['rm', 'rmdir', 'chmod', 'utimes'];
let steps = 0;
let nested = false;

/** Gives whether the disk is full at this step. */
function step(name, subject) {
  writeSync(traceFile, `${name} ${subject}\n`);
  if (steps === target) {
    const strike = () => process.kill(group ? -process.pid : process.pid, signal);
    if (script) spawnSync('/bin/sh', ['-c', script]);
    // A moment after a spawn, the child is at work.
    if (signal && name === 'spawn') setTimeout(strike, delayMs).unref();
    else if (signal) strike();
  }
  return steps++ >= target && steps <= target + fullFor;
}

/** As on a real disk, a file is cut before its write fails, and a bare write is short without failing. */
function onFullDisk(name, [file, data]) {
  if (name === 'write') return writeSync(file, data.slice(0, data.length / 2));
  if (name === 'writeFile') writeFileSync(file, '');
  throw Object.assign(new Error(`ENOSPC: no space left on device, ${name}`), { code: 'ENOSPC' });
}

for (const name of [...ALLOCATING, ...OTHERS]) {
  const original = fs[`${name}Sync`];
  fs[`${name}Sync`] = (...args) => {
    const idle = name === 'mkdir' ? fs.existsSync(args[0]) : args[0] === 1 || args[0] === 2;
    if (nested || idle) return original(...args);
    nested = true;
    try {
      const full = step(name, /link|rename/.test(name) ? args[1] : args[0]);
      return full && ALLOCATING.includes(name) ? onFullDisk(name, args) : original(...args);
    } finally {
      nested = false;
    }
  };
}

const { writeFile } = fs.promises;
fs.promises.writeFile = async (...args) => (step('writeFile', args[0]) ? onFullDisk('open', args) : writeFile(...args));

const { spawn } = ChildProcess.prototype;
ChildProcess.prototype.spawn = function (options) {
  const full = step('spawn', JSON.stringify(options.args).slice(0, 120));
  if (!full || options.file !== 'git') return spawn.call(this, options);
  // git's own writes then fail in earnest.
  const args = ['sh', '-c', 'trap "" XFSZ; ulimit -f 0; exec "$@"', 'sh', ...options.args];
  return spawn.call(this, { ...options, file: '/bin/sh', args });
};
