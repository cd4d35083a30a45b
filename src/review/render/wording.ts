import { SEVERITIES } from '../../../gate/grounding/index.ts';
import { capped, plural } from '../../render/text.ts';
import type { EarlierFinding, ReviewFinding, ReviewResult } from '../result.ts';

// What every format says, as plain text that each of them then escapes in its own way.

const VERDICTS = { approve: 'Approved', request_changes: 'Changes requested', inconclusive: 'Inconclusive' };

const ON_BASE = {
  passes: 'It passes on the base.',
  fails: 'It fails on the base too.',
  cannot_load: 'It cannot load on the base.',
  hangs: 'It does not end on the base.',
  not_measured: 'It was not run on a base.',
};
const FAILURE_LINES = 30;

export function headline({ verdict, counts, findings, rejected, coverage }: ReviewResult): string {
  if (verdict === 'approve' && findings.length === 0 && coverage?.reviewed.length === 0) return 'Nothing to review';
  const listed = findings.filter(({ gating }) => !gating).length;
  const reproduced = findings.filter((finding) => finding.reproduced).length;
  const parts = [
    ...SEVERITIES.filter((severity) => counts[severity] > 0).map((severity) => `${counts[severity]} ${severity}`),
    ...(findings.length === 0 ? ['no grounded findings'] : []),
    ...(reproduced > 0 ? [`${reproduced} reproduced`] : []),
    ...(listed > 0 ? [`${listed} not counted`] : []),
    ...(rejected.length > 0 ? [`${rejected.length} rejected`] : []),
    ...(coverage ? [`${plural(coverage.reviewed.length, 'file')} reviewed`] : []),
  ];
  return `${VERDICTS[verdict]}: ${parts.join(', ')}`;
}

export function placeOf({ file, line }: { file: string; line?: number }): string {
  return line === undefined ? file : `${file}:${line}`;
}

export function tagsOf(finding: ReviewFinding): string[] {
  return [
    finding.reproduced && 'reproduced',
    finding.category,
    finding.side === 'old' && 'deleted code',
    finding.cited_line !== undefined && `cited as line ${finding.cited_line}`,
    finding.confidence === 'low' && 'low confidence, not counted',
    !finding.in_target && (finding.gating ? 'affected by the change' : 'outside the target, not counted'),
    finding.agreed !== undefined && `${finding.agreed ? 'agreed by' : 'only'} ${finding.reported_by.join(' and ')}`,
    finding.status,
  ].filter((tag): tag is string => Boolean(tag));
}

export function detailsOf(finding: ReviewFinding): [label: string, text: string][] {
  const details: [string, string | undefined][] = [
    ['Weakness', [finding.cwe, finding.owasp].filter(Boolean).join(', ')],
    ['Exploitability', finding.exploitability],
    ['Attack', finding.attack_scenario],
    ['Data flow', finding.data_flow?.join(' → ')],
    ['Fix', finding.fix],
    ['Not reproduced', finding.not_reproduced?.message],
  ];
  return details.flatMap(([label, text]) => (text ? [[label, text]] : []));
}

/** A reproduction in parts, each a line of prose and the code or output that it introduces. */
export function reproductionOf({ reproduction }: ReviewFinding): { lead: string; block: string; language: string }[] {
  if (!reproduction) return [];
  const { name, file, message, patch, on_base, fix_command } = reproduction;
  return [
    {
      lead: `Reproduced by "${name}"${file ? ` in ${file}` : ''}. ${ON_BASE[on_base]}`,
      block: patch.trimEnd(),
      language: 'diff',
    },
    { lead: 'It fails with:', block: capped(message.split('\n'), FAILURE_LINES).join('\n'), language: 'text' },
    { lead: 'To start a job that must make it pass:', block: fix_command, language: 'sh' },
  ];
}

/** Reasons that no finding and no list of files has given yet. */
export function otherReasons({ reasons }: ReviewResult): string[] {
  return reasons
    .filter(({ code }) => !['finding', 'finding_rejected', 'file_uncovered'].includes(code))
    .map(({ path, message }) => (path === undefined ? message : `${path}: ${message}`));
}

/** The lists that follow the findings. Empty ones are left out. */
export function listsOf(result: ReviewResult): [heading: string, lines: string[]][] {
  const { rejected, coverage, previous, notes } = result;
  const earlier = (finding: EarlierFinding): string => `${placeOf(finding)} ${finding.title}`;
  const lists: [string, string[] | undefined][] = [
    ['Rejected', rejected.map((finding) => `${placeOf(finding)} "${finding.title}". ${finding.message}`)],
    ['Resolved', previous?.resolved.map(earlier)],
    ['Not reported again, but not shown to be fixed', previous?.not_reported_again.map(earlier)],
    ['Not covered', coverage?.uncovered.map(({ path, reason }) => `${path}: ${reason}`)],
    ['Skipped', coverage?.skipped.map(({ path, reason }) => `${path}: ${reason}`)],
    ['Problems', otherReasons(result)],
    ['Notes', notes],
  ];
  return lists.flatMap(([heading, lines]) => (lines?.length ? [[heading, lines]] : []));
}

export function plainBody(finding: ReviewFinding): string {
  const details = detailsOf(finding).map(([label, text]) => `${label}: ${text}`);
  const reproduction = reproductionOf(finding).map(({ lead, block }) => `${lead}\n\n${block.replace(/^/gm, '    ')}`);
  return [finding.problem, ...details, `(${tagsOf(finding).join('; ')})`, ...reproduction].join('\n\n');
}

export function levelOf({
  gating,
  severity,
}: Pick<ReviewFinding, 'gating' | 'severity'>): 'error' | 'warning' | 'note' {
  if (!gating || severity === 'low' || severity === 'nit') return 'note';
  return severity === 'medium' ? 'warning' : 'error';
}

/** The lines of the new file at which to show a finding. */
export function shownLines({ side, line, end_line, new_line = 1 }: ReviewFinding): [number, number] {
  return side === 'old' ? [new_line, new_line] : [line, end_line];
}
