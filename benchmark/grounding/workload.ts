import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ground } from '../../gate/grounding/index.ts';
import { FORGIVEN } from './manglings.ts';
import { Random } from './random.ts';

const FILES = 200;
const FINDINGS = 1000;
const FUNCTIONS = 60;
const INVENTED_EVERY = 10;

/**
 * Writes 200 files of 420 lines below `folder`, and returns the step to time: reading them and grounding 1,000
 * mangled findings with wrong lines, a tenth of them invented. The step throws unless every answer is right.
 */
export function groundingWorkload(folder: string): () => Promise<void> {
  const random = new Random(1);
  mkdirSync(folder, { recursive: true });
  for (let file = 0; file < FILES; file++) {
    const lines = Array.from({ length: FUNCTIONS }, (_, at) => functionLines(file, at)).flat();
    writeFileSync(join(folder, `module-${file}.ts`), lines.join('\n'));
  }
  const expected = new Map<string, number>();
  const findings = Array.from({ length: FINDINGS }, (_, count) => {
    const [file, at] = [count % FILES, Math.floor(count / FILES) * 12 + random.below(12)];
    const [line, title, isInvented] = [at * 7 + 1, `Finding ${count}`, count % INVENTED_EVERY === 0];
    const lines = functionLines(isInvented ? FILES : file, at).slice(0, 4);
    if (!isInvented) expected.set(title, line);
    const quote = random.pick(Object.values(FORGIVEN))(lines, line, random);
    const prose = { problem: 'It is wrong.', fix: 'Put it right.', category: 'correctness' };
    return {
      file: `module-${file}.ts`,
      line: line + random.below(40),
      quote,
      title,
      severity: 'low',
      confidence: 'high',
      ...prose,
    };
  });
  const report = { summary: 'Workload', verdict: 'request_changes', files_reviewed: [], findings };
  return async () => {
    const result = await ground({ report, repo: folder });
    const right = result.findings.filter(({ title, line }) => expected.get(title) === line).length;
    if (right !== expected.size || result.rejected.length !== FINDINGS - right) {
      throw new Error(`${right} of ${expected.size} real findings were grounded at their line.`);
    }
  };
}

function functionLines(file: number, at: number): string[] {
  return [
    `export async function load${file}Part${at}(store: Store, options: Options): Promise<Row[]> {`,
    `  const rows = await store.query('select * from part_${at} where owner = ?', [options.owner]);`,
    '  if (rows.length === 0) return [];',
    `  const wanted = rows.filter((row) => row.size <= options.limit + ${at});`,
    '  return wanted.map((row) => ({ ...row, seen: true }));',
    '}',
    '',
  ];
}
