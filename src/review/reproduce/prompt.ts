import { redactSecrets } from '../../../base/secrets/index.ts';
import { type NotReproduced, SHORTFALLS } from '../../../gate/reproduction/index.ts';
import { fenced } from '../../render/markdown.ts';
import { lastLines } from '../../render/text.ts';
import { UNTRUSTED } from '../prompt.ts';
import { placeOf } from '../render/wording.ts';
import type { ReviewFinding } from '../result.ts';

const FIELD_CHARACTERS = 4000;

const RULES = `Write one small test, in the project's own test framework and where its tests are kept, that fails \
because of this defect and would pass once it is fixed. It must call the cited code, and fail by an assertion on what \
that code did or by an error that it raised. Change no source: only tests and their data are kept. If the finding is \
wrong, write no test and say why. Do not commit or install anything. Answer in the given JSON schema.`;

/** A finding, as data for a worker. */
export function findingBlock(finding: ReviewFinding): string {
  const { title, problem, quote, side } = finding;
  const fields = [`${placeOf(finding)}: ${title}`, problem, `${side === 'old' ? 'Deleted code' : 'Code'}:\n${quote}`];
  return fenced(fields.map((text) => text.slice(0, FIELD_CHARACTERS)).join('\n\n'));
}

export async function reproductionPrompt(
  finding: ReviewFinding,
  { folder, verify }: { folder: string; verify: string[] },
  earlier?: NotReproduced,
): Promise<string> {
  const output = earlier?.output && (await redactSecrets(lastLines(earlier.output, 60))).slice(-FIELD_CHARACTERS);
  return [
    `You are working in the git worktree ${folder}. Change nothing outside it.`,
    `# Task\n\nReproduce this finding of a code review with a failing test.\n${findingBlock(finding)}`,
    `${RULES} These commands must run your test: ${JSON.stringify(verify)}. ${UNTRUSTED}`,
    earlier && `# Your last attempt\n\n${SHORTFALLS[earlier.shortfall]} Your files are still in the worktree.`,
    output && fenced(output),
  ]
    .filter(Boolean)
    .join('\n\n');
}
