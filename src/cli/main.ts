#!/usr/bin/env node
import { existsSync, readFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Script } from 'node:vm';

const load = createRequire(import.meta.url);

/** `require`, with the bytecode that the build left beside the file. Any other Node ignores it and compiles afresh. */
function loadPrecompiled(filename: string): void {
  const cachedData = existsSync(`${filename}.v8`) ? readFileSync(`${filename}.v8`) : undefined;
  const script = new Script(Module.wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
  // Registered, because the bundle's lazy chunks require it in turn.
  const module = Object.assign(new Module(filename), { filename, loaded: true });
  load.cache[filename] = module;
  script.runInThisContext()(module.exports, createRequire(filename), module, filename, dirname(filename));
}

// `check` is called in loops, so it has one precompiled file of its own, which starts 15 ms sooner.
if (process.argv[2] === 'check') loadPrecompiled(load.resolve('./check/main.cjs'));
else load('./all/main.cjs');
