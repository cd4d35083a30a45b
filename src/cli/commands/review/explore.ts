import { renderExploration, renderExplorationMarkdown } from '../../../review/explore/render.ts';
import type { ExploreResult } from '../../../review/explore/run.ts';
import { planExplore } from '../../../review/plan.ts';
import type { Define } from '../../command.ts';
import { addWorkerOptions, launch, requestFrom } from '../../jobs.ts';
import { repoOption } from '../../options.ts';
import { addOutputOptions, type Formats, shellOption, withOutputs } from './output.ts';
import { reportIn } from './report.ts';

const FORMATS: Formats<ExploreResult> = {
  terminal: renderExploration,
  markdown: renderExplorationMarkdown,
  json: (result) => JSON.stringify(result),
};

export const define: Define = (command) => {
  command
    .argument('[question]', 'what to find out (default: an inventory of the repository)')
    .option('--paths <glob...>', 'where to look first')
    .option('--commit <ref>', 'the revision to read (default: the working files)')
    .option('--context <text>', 'background for the question')
    .addOption(shellOption())
    .addOption(repoOption());
  addWorkerOptions(addOutputOptions(command, FORMATS)).action((question: string | undefined) =>
    withOutputs(command, async () => {
      const plan = await planExplore({ ...requestFrom(command.opts(), 'format', 'output'), question });
      await launch(command, plan, reportIn(FORMATS));
    }),
  );
};
