import { dirname, resolve } from 'node:path';
import { lstatIfPresent, realPath, replaceFile } from '../../../../base/files.ts';
import { readUpTo } from '../../../../base/json.ts';
import { PASSED, usageError } from '../../../../base/outcome.ts';
import { REPORT_START, renderReport } from '../../../board/html/page.ts';
import { select } from '../../../board/selection.ts';
import { oneLine } from '../../../render/text.ts';
import { type Define, finish } from '../../command.ts';

const DEFAULT_FILE = 'agy-gate-report.html';

export const define: Define = (command) => {
  command
    .argument('[fleet-or-job...]', 'what to report on (default: every job)')
    .option('--html [file]', `where to write the page, or - for stdout (default: ${DEFAULT_FILE})`)
    .option('--repo <dir>', "only this repository's jobs")
    .action(async (names: string[], flags: { html?: string | true; repo?: string }) => {
      const selection = select(names, flags.repo);
      const jobs = selection.rows.length;
      if (flags.html === '-') {
        finish(command, { ...PASSED, jobs, html: await renderReport(selection) }, ({ html }) => html);
        return;
      }
      const path = resolve(typeof flags.html === 'string' ? flags.html : DEFAULT_FILE);
      await requireReplaceable(path);
      replaceFile(path, await renderReport(selection));
      finish(command, { ...PASSED, jobs, path }, () => oneLine(path));
    });
};

async function requireReplaceable(path: string): Promise<void> {
  if (!lstatIfPresent(realPath(dirname(path)))?.isDirectory())
    throw usageError('no_such_folder', `The folder for ${path} does not exist.`);
  if (!lstatIfPresent(path)) return;
  const start = String(await readUpTo(path, REPORT_START.length, 'file'));
  if (start !== '' && !start.startsWith(REPORT_START))
    throw usageError('file_exists', `${path} exists and is not a report. Name another file with --html FILE.`);
}
