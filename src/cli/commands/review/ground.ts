import { findRoot } from '../../../../base/git/repository.ts';
import { type FailOn, ground, parseReport, workingFiles } from '../../../../gate/grounding/index.ts';
import { readInput } from '../../../review/input.ts';
import { modelText, presentFindings, withModelText } from '../../../review/present.ts';
import type { ReviewResult } from '../../../review/result.ts';
import type { Define } from '../../command.ts';
import { repoOption } from '../../options.ts';
import { addOutputOptions, deliver, failOnOption, REVIEW_FORMATS, withOutputs } from './output.ts';

interface Options {
  report: string;
  repo?: string;
  failOn?: FailOn;
}

export const define: Define = (command) => {
  command
    .requiredOption('--report <file>', 'the review report, as JSON; - for stdin')
    .addOption(repoOption())
    .addOption(failOnOption());
  addOutputOptions(command, REVIEW_FORMATS).action((options: Options) =>
    withOutputs(command, async () => deliver(command, REVIEW_FORMATS, await groundFile(options))),
  );
};

async function groundFile({ report, repo = findRoot('.') ?? '.', failOn }: Options): Promise<ReviewResult> {
  const result = await ground({ report: parseReport(await readInput(report, 'report')), repo, failOn });
  return {
    ...result,
    summary: await modelText(result.summary),
    reasons: await Promise.all(
      result.reasons.map(async (each) => ({ ...each, message: await modelText(each.message) })),
    ),
    findings: await presentFindings(result.findings, workingFiles(repo)),
    rejected: await Promise.all(result.rejected.map(withModelText)),
    notes: [],
  };
}
