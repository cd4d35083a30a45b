import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { instrument } from '../../../gate/probes/instrument.ts';
import { chooseProbes } from '../../../gate/probes/order.ts';
import { markedLines } from '../../../src/render/probes.ts';
import { tempDir, writeFiles } from '../../support/repo.ts';

const JAVASCRIPT = `#!/usr/bin/env node
'use strict'
const Map = 'é😀', out = []
class A { #n = 1; get n() { return this.#n } }
class B extends A { constructor(k = 2) { super(); this.k = k } }
function* walk(n) {
  let i
  outer: for (i = 0; i < n; i++) if (i % 2) continue outer; else yield i * 2
  do i--; while (i > 0)
  switch (n) { case 3: out.push('three')
    default: return(i ?? 1) || 0 }
}
function dangling(a, b) { if (a) if (b) out.push(1); else out.push(2)
  a && out.push(3)
  ;[a, b] = [b, a]
  if (a?.missing?.() || b < a++ || new Date(0) <= new Date(a)) out.push(a, b || 'none')
  const tidy = [' a '.trim().slice(-1), a?.toString().trim(), { b: [2, 1].sort() }]
  out.push(tidy)
  return a ? b : a // why
}
const pair = async (x) => ({ x: await x + 1, strict: (function () { return this })() })
pair(1).then((p) => console.log(JSON.stringify([Map, p, new B().n, [...walk(3)], dangling(1, 0), out])))`;

const PYTHON = `#!/usr/bin/env python3
# é😀
"""Doc."""
from __future__ import annotations
import enum
class Colour(enum.Enum):
\tRED = 1
class Box:
\t__slots__ = ("__n",)
\tdef __init__(self, n): self.__n = n; self.__n += 1
\tdef walk(self):
\t\t"Doc."
\t\tif (m := self.__n) > 1: yield m
\t\telif not m: raise ValueError("none") from None
\t\tfor a in 1, 2:
\t\t\tyield a  # why
\t\t\tgot = yield from [x * 2 for x in range(a) if x >= 0]
\t\treturn(got)
def spread(a):
\tseen = {}
\tseen["a"] = \\
\t\tf"{a + 1=}"
\ttry:
\t\tdel seen["b"]
\texcept KeyError: pass
\tseen.update(dict(self=a, **{"b": " B".strip()[-1:].lower()}), c=max(default=a, *[[]]))
\treturn *a * [0], seen, 0 < a < 2, (lambda: a - 1 if a else 0)()
print(__doc__, Box.walk.__doc__, list(Colour), list(Box(1).walk()), spread(1))`;

describe.each([
  { path: 'a.js', program: process.execPath, source: JAVASCRIPT },
  { path: 'a.py', program: 'python3', source: PYTHON },
])('$path', ({ path, program, source }) => {
  const root = tempDir();
  const log = join(root, 'log');
  const output = (text: string) => {
    writeFiles(root, { [path]: text });
    return execFileSync(program, [join(root, path)], { env: { ...process.env, AGY_GATE_PROBE: '1 0 0' } }).toString();
  };
  const probesOf = async (text: string) => chooseProbes((await instrument({ path, text }, 1, log)).spots);

  test.each([
    ['LF', source],
    ['a BOM and CRLF', `\uFEFF${source.replaceAll('\n', '\r\n')}`],
  ])('with %s does the same once instrumented, and has the same probes', async (_, text) => {
    const { text: instrumented, unparsed, spots } = await instrument({ path, text }, 1, log);
    expect(unparsed).toEqual([]);
    expect(output(instrumented)).toBe(output(source));
    expect(new Set(readFileSync(log, 'utf8').split('\n')).size).toBeGreaterThan(spots.length / 2);
    expect(chooseProbes(spots)).toEqual(await probesOf(source));
  });
});

test.each([
  [
    'a.js',
    'function f(x, most) { if (x > most) x = most; console.log(x + 1); }',
    ['`x > most` always being true', '`x > most` always being false', '`x = most` being left out'],
  ],
  [
    'a.js',
    'function f(list, out) { list.forEach((x) => out.add(x)); }',
    ['`list.forEach((x) => out.add(x))` being left out'],
  ],
  [
    'a.js',
    'const ON = process.env.ON && 1 > 2 ? 1 : 0;\nfunction f(a, b) { a && b(); }',
    ['`>` becoming `>=`', '`a` always being true'],
  ],
  ['a.py', 'def f(x):\n    if x > 1:\n        logger.info(x + 1)\n', []],
  ['a.go', 'package a\nconst A = 1 + 2\nfunc f() { log.Printf("%v", 1 < 2) }\n', []],
  ['a.rs', 'const fn f(x: u8) -> bool { x > 1 }\n#[cfg(test)]\nmod tests { fn g() -> bool { 1 < 2 } }\n', []],
])('what no test could tell is not probed: %s %s', async (path, text, changes) => {
  expect(chooseProbes((await instrument({ path, text }, 1, 'log')).spots).map(({ change }) => change)).toEqual(changes);
});

test.each([
  ['a.js', 'function f(name) { g(name.trim()); }', '`.trim()` being left out'],
  ['a.js', 'function f(name) { g(name.slice(0, -1)); }', 'a wrong value for `-1`'],
  ['a.py', 'def f(name):\n    g(name.lower())\n', '`.lower()` being left out'],
  ['a.py', 'def f(name, most):\n    g(name, limit=most)\n', '`limit=most` being left out'],
])('a part of an expression is probed: %s %s', async (path, text, change) => {
  expect(chooseProbes((await instrument({ path, text }, 1, 'log')).spots)).toContainEqual(
    expect.objectContaining({ change }),
  );
});

test.each([
  ['a.py', '__version__ = "1.2"\n__all__ = ["a"]\n'],
  ['a.js', "const VERSION = '1.2';\n"],
])('a new version number in %s needs no run', async (path, text) => {
  expect((await instrument({ path, text }, 1, 'log')).spots).toEqual([]);
});

test('a patch is marked by its new line numbers, whatever its paths and lines look like', () => {
  const header = 'diff --git "a/\\303\\251.js" "b/\\303\\251.js"\n--- "a/\\303\\251.js"\n+++ "b/\\303\\251.js"\n';
  const patch = `${header}@@ -7,2 +7,4 @@\n same\n-old\n+++ i;\n+second\n+third\n`;
  const at = (line: number) => [{ path: 'é.js', line, change: '' }];
  const probes = { caught_lines: at(8), survived: at(9), unreached: at(10) };
  expect(markedLines(patch, probes).filter(({ mark }) => mark)).toEqual([
    { text: '+++ i;', mark: 'caught' },
    { text: '+second', mark: 'survived' },
    { text: '+third', mark: 'unreached' },
  ]);
});
