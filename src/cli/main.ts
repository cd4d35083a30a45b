#!/usr/bin/env node
import { createRequire } from 'node:module';

// `check` is called in loops, so it has a bundle of its own: one file loads 5 ms sooner than twenty shared ones.
createRequire(import.meta.url)(process.argv[2] === 'check' ? './check/main.cjs' : './all/main.cjs');
