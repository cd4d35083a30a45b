const fs = require('node:fs');

const descriptorsOf = (object) => Object.entries(Object.getOwnPropertyDescriptors(object));
/** Node puts each of these in its place when it is first read. */
const LAZY = new Set(descriptorsOf(globalThis).flatMap(([name, { get }]) => (get ? name : [])));

/** What a test may have left stubbed or running, which would reach the next to run in this process. */
function surroundings() {
  const members = (object) =>
    descriptorsOf(object).flatMap(([name, { value }]) => (LAZY.has(name) && value?.name === name ? [] : [value]));
  const shared = [globalThis, console, process, process.stdout, process.stderr, Date, Math, fs].flatMap(members);
  return [
    ...shared.filter((value) => typeof value === 'function'),
    ...Object.entries(process.env).flatMap(([name, value]) => (name.startsWith('AGY_GATE_') ? [] : value)),
    ...process.getActiveResourcesInfo().filter((kind) => !/Immediate|Req/.test(kind)),
    process.cwd(),
  ];
}

const areSame = (before, now) => now.length === before.length && now.every((each, at) => each === before[at]);

module.exports = { areSame, surroundings };
