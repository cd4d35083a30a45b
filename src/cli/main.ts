#!/usr/bin/env node
import Module from 'node:module';

// From Node 22. It covers only what is loaded after it.
(Module as { enableCompileCache?: () => void }).enableCompileCache?.();

void Promise.all([import('./execute.ts'), import('./program.ts')])
  .then(([{ execute }, { GROUPS }]) => execute(GROUPS, process.argv.slice(2)))
  // Last of the exit handlers: it spares Node from freeing its heap piece by piece.
  .then(() => process.off('exit', process.exit).on('exit', process.exit));
