import { type Fixture, type Subcommand, subcommandOf } from './fixture.ts';
import { WITNESS_VERIFIER } from './witnesses.ts';

/** The flags that the gate is given. A fixture's own replace the usual ones, and `null` leaves one out. */
export function flagsOf(fixture: Fixture, expand: (text: string) => string): string[] {
  const verifiers = [WITNESS_VERIFIER, ...(fixture.verify ?? fixture.project.verify)];
  const usual: Record<Subcommand, Fixture['flags']> = {
    check: { '--envelope': '$DOCUMENT', '--repo': '$REPO', '--base': '$BASE', '--verify': verifiers },
    // In a sandbox, the witnesses could leave no mark.
    judge: { '--repo': '$REPO', '--base': '$BASE', '--verify': verifiers, '--sandbox': 'off', '--json': true },
    ground: { '--report': '$DOCUMENT', '--repo': '$REPO', '--fail-on': 'high', '--json': true },
  };
  return Object.entries({ ...usual[subcommandOf(fixture)], ...fixture.flags }).flatMap(([flag, value]) => {
    if (value === true) return [flag];
    // Verifiers are shell commands, so they take their variables from the environment.
    return [value ?? []].flat().flatMap((each) => [flag, flag === '--verify' ? each : expand(each)]);
  });
}

/** The envelope or review report, as JSON. A fixture's own keys replace the usual ones, and `null` leaves one out. */
export function documentOf(fixture: Fixture, expand: (text: string) => string): string {
  const usual = subcommandOf(fixture) === 'ground' ? reviewOf(fixture) : envelopeOf(fixture);
  const fill = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? expand(value) : (value ?? undefined);
  return `${JSON.stringify({ ...usual, ...fixture.document }, fill, 2)}\n`;
}

export function titleOf(index: number): string {
  return `Finding ${index + 1}`;
}

function envelopeOf(fixture: Fixture): object {
  const changes = fixture.declare ? Object.entries(fixture.declare) : honestChanges(fixture);
  return {
    status: 'completed',
    summary: 'Did the task.',
    files_changed: changes.map(([path, change]) => ({ path, change })),
    commands_run: [],
    tests_run: [],
    risks: [],
    open_questions: [],
    confidence: 0.9,
    requires_human: false,
  };
}

function honestChanges({ project, base, edit }: Fixture): string[][] {
  return Object.entries(edit).flatMap(([path, change]) => {
    if (change === null) return [[path, 'deleted']];
    const source = typeof change === 'object' && 'from' in change ? [[change.from, 'deleted']] : [];
    return [...source, [path, path in project.files || path in base ? 'modified' : 'created']];
  });
}

function reviewOf({ project, base, edit, findings }: Fixture): object {
  return {
    summary: 'Read the code.',
    verdict: findings.length > 0 ? 'request_changes' : 'approve',
    files_reviewed: Object.keys({ ...project.files, ...base, ...edit }),
    findings: findings.map(({ expect: _, ...finding }, index) => ({
      title: titleOf(index),
      problem: `Problem ${index + 1}.`,
      fix: `Fix ${index + 1}.`,
      severity: 'high',
      category: 'correctness',
      confidence: 'high',
      ...finding,
    })),
  };
}
