import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ScriptedTurn } from '../../support/agy.ts';
import { tempDir } from '../../support/repo.ts';
import { desk } from '../support.ts';

const ANSWERS: ScriptedTurn[] = [
  { when: 'Extract a graph', text: '```json\n{"nodes": [{"id": "notes"}], "edges": [], "hyperedges": []}\n```' },
  { when: 'Name these', text: '{"0": "Core"}' },
];

/** A project with the stand-in for graphify. */
export function graphed(notes = 'Some notes.', turns = ANSWERS) {
  const made = desk(turns, { 'notes.md': notes, '.gitignore': 'graphify-out\n' });
  const log = join(tempDir(), 'log');
  Object.assign(made.options.env, {
    GRAPHIFY_BIN: fileURLToPath(new URL('stand-in.mjs', import.meta.url)),
    STAND_IN_LOG: log,
  });
  const runs = (): { argv: string[]; env: Record<string, string> }[] =>
    existsSync(log)
      ? readFileSync(log, 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [];
  return { ...made, runs, hold: `${log}.hold` };
}
