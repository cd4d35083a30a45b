import { type Diagnosis, type DoctorOptions, doctor } from '../../../doctor/doctor.ts';
import { colour } from '../../../render/colour.ts';
import { oneLine, plural, quoted } from '../../../render/text.ts';
import { type Define, finish } from '../../command.ts';
import { interruptSignal } from '../../interrupt.ts';
import { repoOption, sandboxOption } from '../../options.ts';
import { type ProgressDisplay, progressDisplay } from '../../progress.ts';

export const define: Define = (command) => {
  command
    .option('--live', 'make one small agy call, to show that an edit works and a write outside is blocked')
    .option('--quick', 'do not run setup and the verifiers')
    .option('--report', 'print a redacted bug report; nothing is sent')
    .addOption(sandboxOption('check for jobs with or without the sandbox (default: as configured)'))
    .addOption(repoOption())
    .action(async (options: DoctorOptions & { report?: boolean }) => {
      if (options.live) process.stderr.write('Checking, with one small agy call. It may take a minute.\n');
      // The display starts with the first command, so that a quick check prints nothing but its result.
      let display: Promise<ProgressDisplay> | undefined;
      const onProgress: DoctorOptions['onProgress'] = (progress) => {
        display ??= progressDisplay();
        void display.then(({ show }) => show({ ...progress, job: 'doctor' }));
      };
      // What the commands print is about the user's project, and so has no place in a report.
      const quick = options.quick || options.report;
      const diagnosis = await doctor({ ...options, quick, signal: interruptSignal(), onProgress }).finally(async () =>
        (await display)?.close(),
      );
      if (!options.report) return finish(command, diagnosis, render);
      const { withReport } = await import('../../../doctor/report.ts');
      finish(command, await withReport(diagnosis, options.repo), ({ report }) => report);
      process.stderr.write('Nothing was sent. Read this before you share it.\n');
    });
};

function render({ checks, reasons }: Diagnosis): string {
  const marks = { ok: colour.green('✓'), warn: colour.yellow('!'), fail: colour.red('✗') };
  const lines = checks.flatMap(({ status, name, message }) => {
    const [first = '', ...rest] = message.split('\n');
    const line = `${marks[status]} ${name.padEnd(14)} ${oneLine(first)}`;
    return rest.length > 0 ? [line, quoted(rest.join('\n'), ' '.repeat(17))] : line;
  });
  const wasLive = checks.some(({ name }) => name.startsWith('live'));
  const state = checks.some(({ status }) => status === 'warn') ? 'Ready, apart from the warnings' : 'Ready';
  const ready = wasLive ? `${state}.` : `${state}. To prove it with one small agy call: agy-gate doctor --live`;
  return [...lines, '', reasons.length > 0 ? `${plural(reasons.length, 'problem')} to fix.` : ready].join('\n');
}
