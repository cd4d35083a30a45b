import type { FixtureResult, LevelScore, Report } from '../../../../conformance/runner/index.ts';
import { colour } from '../../../render/colour.ts';
import { lastLines, oneLine, plural, quoted } from '../../../render/text.ts';

/** Each wrong answer, and then the score of each level. */
export function textReport(report: Report): string {
  const wrong = report.fixtures.filter(({ status }) => status === 'wrong');
  const notRun = wrong.filter(({ exit }) => exit === undefined);
  const causes = [...new Set(notRun.flatMap(({ problems }) => problems))];
  const seconds = (report.duration_ms / 1000).toFixed(1);
  return [
    ...wrong.filter(({ exit }) => exit !== undefined).flatMap(wrongAnswer),
    ...causes.flatMap((cause) => {
      const count = notRun.filter(({ problems }) => problems.includes(cause)).length;
      return [`${colour.red('✗')} ${plural(count, 'fixture')} ${cause}`, ''];
    }),
    ...report.levels.map((score) => levelLine(score, report)),
    '',
    `${report.right} of ${report.total - report.skipped} right in ${seconds} s`,
    colour.dim(
      `kit ${report.kit.version} (${report.kit.sha256.slice(0, 12)}), gate ${oneLine(report.gate.command.join(' '))}`,
    ),
  ].join('\n');
}

function wrongAnswer({ id, about, problems, output, command, kept }: FixtureResult): string[] {
  const ending = lastLines(output ?? '', 3).replace(/^(.{160}).+$/gm, '$1…');
  return [
    `${colour.red('✗')} ${colour.bold(id)}: ${oneLine(problems.join('; '))}`,
    `  ${about}`,
    ...(ending ? [colour.dim(quoted(ending))] : []),
    ...(kept ? [`  Kept in ${oneLine(kept)}, after: ${oneLine(command ?? '')}`] : []),
    '',
  ];
}

function levelLine(score: LevelScore, { fixtures }: Report): string {
  const name = score.level.padEnd(10);
  const skipped = fixtures.find(({ level, status }) => level === score.level && status === 'skipped');
  if (skipped) return `${name} ${colour.yellow(skipped.problems.join('; '))}`;
  return `${name} ${String(score.right).padStart(3)} of ${String(score.total).padEnd(3)}  ${standing(score)}`;
}

function standing({ conforms, wrong }: LevelScore): string {
  if (conforms) return colour.green('conforms');
  return wrong > 0 ? colour.red(`${wrong} wrong`) : 'run in part';
}
