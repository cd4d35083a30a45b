import type { Lock, Manifest, Readers, Requirement } from '../ecosystem.ts';
import { FILES } from '../files.ts';

export const go: Readers = {
  manifests: [[FILES.goMod, readModule]],
  locks: [[FILES.goSum, readSums]],
  satisfies: (version, wanted) => version === wanted,
};

function readModule(file: string): Manifest {
  const lines = file.replace(/["`]/g, '').split('\n');
  const requires: Requirement[] = [];
  let block: string | undefined;
  for (const line of lines) {
    const words: string[] = line.replace(/\/\/.*/s, '').match(/[()]|=>|[^\s()]+/g) ?? [];
    if (words.at(-1) === '(' || words[0] === ')') block = words.at(-2);
    const [verb, name, version] = block ? [block, ...words] : words;
    if (name === undefined || version === undefined || words.includes('(')) continue;
    if (verb === 'require')
      requires.push({ name, version, role: /\/\/\s*indirect/.test(line) ? 'indirect' : undefined });
    if (verb !== 'replace') continue;
    const [target = '', pinned] = words.slice(words.indexOf('=>') + 1);
    const origin = pinned ? { source: target === name ? undefined : target } : { path: target };
    requires.push({ name, version: pinned ?? target, role: 'override', ...origin });
  }
  return { requires };
}

function readSums(file: string): Lock {
  const sums = [...file.matchAll(/^(\S+) ([^\s/]+)/gm)];
  return { packages: sums.map(([, name = '', version = '']) => ({ name, version })) };
}
