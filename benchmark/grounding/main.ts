import { runStudy, type Trial } from './study.ts';

// The accuracy study. docs/internals/grounding.md has the command and the method.

const QUOTES = 6000;

function tally(trials: Trial[], by: 'language' | 'kind'): string {
  return [...new Set(trials.map((trial) => trial[by]))]
    .sort()
    .map((name) => `  ${name}: ${score(trials.filter((trial) => trial[by] === name))}`)
    .join('\n');
}

function score(trials: Trial[]): string {
  const right = trials.filter(({ correct }) => correct).length;
  return `${right} of ${trials.length} (${((100 * right) / trials.length).toFixed(2)}%)`;
}

const { forgiven, altered, stillReal } = runStudy(process.argv.slice(2), QUOTES, Number(process.env.SEED ?? 1));
for (const { correct, kind, detail } of [...forgiven, ...altered]) if (!correct) console.error(`[${kind}] ${detail}\n`);
console.log(`Mangled quotes grounded at the right line: ${score(forgiven)}`);
console.log(`${tally(forgiven, 'language')}\n${tally(forgiven, 'kind')}`);
console.log(`Altered quotes rejected: ${score(altered)}; ${stillReal} more were still real code`);
console.log(tally(altered, 'kind'));
