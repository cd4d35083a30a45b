import { join } from 'node:path';
import { Exit, outcomeOf } from '../../../base/outcome.ts';
import { redactSecrets } from '../../../base/secrets/index.ts';
import { reaches } from '../../../gate/grounding/index.ts';
import { type Reproduced, SHORTFALLS } from '../../../gate/reproduction/index.ts';
import { showsFailure } from '../../../gate/verification.ts';
import type { Job } from '../../job/job.ts';
import type { Reproduction, ReviewFinding, ReviewResult } from '../result.ts';
import { LASTING } from '../reviewer.ts';
import { SCANNER } from '../security/scan.ts';
import { shareObjects } from '../target/objects.ts';
import type { Subject } from '../target/subject.ts';
import { claimOf } from './claim.ts';
import { fixCommand } from './fix.ts';
import type { ReproductionPlan } from './plan.ts';
import { Workshop } from './workshop.ts';

type Attempted = Pick<ReviewFinding, 'reproduced' | 'reproduction' | 'not_reproduced'>;

const MOST_FINDINGS = 10;
const PATCH_CHARACTERS = 20_000;
const DIFF = ['diff-tree', '-r', '-p', '--no-renames', '--no-ext-diff', '--no-textconv'];

/** Has a test written for each finding that fails the review. It changes their order, but never the verdict. */
export async function withReproductions(
  job: Job,
  plan: ReproductionPlan,
  subject: Subject,
  result: ReviewResult,
): Promise<ReviewResult> {
  const threshold = result.fail_on === 'none' ? 'high' : result.fail_on;
  const wanted = result.findings.filter(
    (finding) => reaches(finding, threshold) && finding.reported_by.some((name) => name !== SCANNER),
  );
  const outcomes =
    wanted.length > 0 && result.exit !== Exit.strayWrite ? await attemptAll(job, plan, subject, wanted) : undefined;
  const findings = result.findings.map((finding) => ({ ...finding, reproduced: false, ...outcomes?.get(finding) }));
  return { ...result, findings: findings.sort((a, b) => Number(b.reproduced) - Number(a.reproduced)) };
}

async function attemptAll(
  job: Job,
  plan: ReproductionPlan,
  subject: Subject,
  findings: ReviewFinding[],
): Promise<Map<ReviewFinding, Attempted>> {
  const outcomes = new Map<ReviewFinding, Attempted>();
  const tooMany = { code: 'too_many', message: `Only the ${MOST_FINDINGS} gravest findings are tried.` };
  let stop: Attempted | undefined;
  shareObjects(subject, plan.terms.origin.commonDir);
  const workshop = new Workshop(job, plan);
  try {
    for (const [at, finding] of findings.entries()) {
      if (at === MOST_FINDINGS) stop ??= { not_reproduced: tooMany };
      try {
        outcomes.set(finding, stop ?? (await attempt(job, workshop, plan, subject, finding)));
      } catch (error) {
        // The findings stand whatever becomes of their tests.
        const { exit, reasons } = outcomeOf(error);
        if (job.signal.aborted && job.outcomeOf(job.signal.reason).exit === Exit.cancelled) throw error;
        const message = await redactSecrets(reasons.map((reason) => reason.message).join(' '));
        const failed = { not_reproduced: { code: reasons[0]?.code ?? 'failed', message } };
        outcomes.set(finding, failed);
        if (job.signal.aborted || LASTING.includes(exit)) stop = failed;
      }
    }
    return outcomes;
  } finally {
    await workshop.close();
  }
}

async function attempt(
  job: Job,
  workshop: Workshop,
  plan: ReproductionPlan,
  subject: Subject,
  finding: ReviewFinding,
): Promise<Attempted> {
  const { git } = workshop;
  const claim = await claimOf(
    git,
    plan,
    finding,
    subject.files.find(({ path }) => path === finding.file),
  );
  const outcome = await workshop.reproduce(finding, claim);
  if (!('test' in outcome))
    return { not_reproduced: { code: outcome.shortfall, message: SHORTFALLS[outcome.shortfall] } };
  const { tree, baseline } = await workshop.open();
  const whole = await redactSecrets(await git.text([...DIFF, tree, outcome.tree]));
  const patch = whole.length > PATCH_CHARACTERS ? `${whole.slice(0, PATCH_CHARACTERS)}\n…` : `${whole}\n`;
  const fix = { plan, finding, reproduced: outcome, patch, hasOtherFailures: showsFailure(baseline) };
  const fix_command = await fixCommand(git, join(job.folder, 'fixes', finding.id), fix);
  return { reproduced: true, reproduction: { ...(await shown(outcome)), patch, fix_command } };
}

async function shown({ test, onBase }: Reproduced): Promise<Omit<Reproduction, 'patch' | 'fix_command'>> {
  const [name, message] = [await redactSecrets(test.name), await redactSecrets(test.message ?? '')];
  return { name, file: test.file, message, on_base: onBase };
}
