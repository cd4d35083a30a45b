#!/usr/bin/env node
import { existsSync, readFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { bytecodeFile } from './bytecode.ts';

const load = createRequire(import.meta.url);
const loaded = new Map<string, { exports: unknown }>();

/** `require` for our own bundles, with their bytecode if they were built on this very Node. */
function loadPrecompiled(filename: string): unknown {
  const known = loaded.get(filename);
  if (known) return known.exports;
  const module = { exports: {} };
  loaded.set(filename, module);
  const bytecode = bytecodeFile(filename);
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
  const script = new Script(Module.wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
  const require = (id: string): unknown => (id.startsWith('.') ? loadPrecompiled(join(filename, '..', id)) : load(id));
  script.runInThisContext()(module.exports, require, module, filename, dirname(filename));
  return module.exports;
}

// `check` is called in loops, so it has a bundle of its own.
loadPrecompiled(load.resolve(process.argv[2] === 'check' ? './check/main.cjs' : './all/main.cjs'));
