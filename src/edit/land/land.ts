import * as z from 'zod';
import { replaceFile, sha256 } from '../../../base/files.ts';
import { diffTrees } from '../../../base/git/objects.ts';
import { type Commit, openRepository, type Repository } from '../../../base/git/repository.ts';
import { Exit, Failure, type Outcome, PASSED, usageError } from '../../../base/outcome.ts';
import { type Findings, listed } from '../../../gate/judgement.ts';
import { type Receipt, readReceipt } from '../../../gate/receipt.ts';
import { someOf } from '../../../gate/ruling.ts';
import { parseRequest } from '../../config/load.ts';
import { updateRecord } from '../../job/store.ts';
import { quietly } from '../../state/stored.ts';
import { requireCommit } from '../../workspace/commits.ts';
import { commitTree, isAncestor, isJobBranch, readRef, withoutUncommitted } from '../../workspace/refs.ts';
import { earlierWorker, receiptFor } from '../attempt.ts';
import { type Candidate, notPassed, withCandidate } from '../candidate.ts';
import { ruleWithConsent } from '../consent.ts';
import { changeOnto, needsUncommitted, uncommittedPaths } from '../merge/onto.ts';
import { withObjections } from '../review.ts';
import { hearAside, type SideWatcher } from '../side-job.ts';
import { readEditState } from '../state.ts';
import { pullRequestBody } from './body.ts';
import { createBranch, howToPublish, newBranchName } from './branch.ts';
import { commitAsUser, commitMessage, earlierSubjects, requireIdentity } from './commit.ts';
import { type Landing, landingsOf, papersOf, recordLanding } from './record.ts';
import { subjectFor, taskOf } from './subject.ts';

export const LandRequestSchema = z.strictObject({
  onto: z.string().optional().describe('The commit to build on. Default: HEAD.'),
  branch: z.string().optional().describe("The new branch. Default: the job's id."),
  subject: z
    .string()
    .regex(/^(?=.*\S)\P{Cc}{1,200}$/u, 'Expected one line of at most 200 characters')
    .optional()
    .describe("The commit's subject. Default: the task's first sentence, in the repository's style."),
  attempt: z.int().min(1).optional().describe('An earlier attempt. Default: the latest.'),
});

export type LandRequest = z.infer<typeof LandRequestSchema>;

export interface Landed extends Outcome, Omit<Landing, 'source'>, Partial<Omit<Findings, 'notes'>> {
  job: string;
  /** The paths of the pull request's body and of the receipt that the commit names. */
  body: string;
  receipt: string;
  approval?: Receipt['approval'];
  changes: Receipt['changes'];
  verifiers: Receipt['verifiers'];
  /** They push the branch and open the pull request. Neither has been run. */
  commands: string[];
  notes: string[];
}

/** Makes one commit of a job's change on a new branch, gated on that base. No working file is touched, and nothing pushed. */
export async function landJob(name: string, given: LandRequest = {}, watcher?: SideWatcher): Promise<Landed> {
  const request = parseRequest(LandRequestSchema, given);
  return withCandidate(name, request, async (candidate) => {
    const { job, plan, attempt } = candidate;
    if (attempt.verdict !== 'passed') throw notPassed(candidate);
    const repository = await openRepository(plan.origin.root);
    const ontoName = request.onto ?? (await defaultOnto(repository, candidate));
    const onto = await requireCommit(repository, ontoName);
    const landing =
      (await earlierLanding(repository, candidate, onto, request)) ??
      (await commitChange(repository, candidate, onto, request, watcher));
    quietly(() => updateRecord(job, { landed_on: landing.branch }));

    const { source: _source, ...made } = landing;
    const papers = papersOf(job, landing.commit);
    const {
      tests,
      skipped_tests,
      new_tests,
      dependencies,
      probes,
      approval,
      changes,
      verifiers,
      notes = [],
    } = await readReceipt(papers.receipt);
    const publishing = await howToPublish(repository, { ...landing, body: papers.body, onto: ontoName });
    const evidence = { tests, skipped_tests, new_tests, dependencies, probes, approval, changes, verifiers };
    return {
      ...PASSED,
      job,
      ...made,
      ...papers,
      ...evidence,
      commands: publishing.commands,
      notes: [...notes, ...(await leftOut(repository, candidate, landing)), ...publishing.notes],
    };
  });
}

/** A note on uncommitted work that the job began from and the branch lacks. A fix for it would fix nothing there. */
async function leftOut({ git }: Repository, candidate: Candidate, { base }: Landing): Promise<string[]> {
  const onto = { id: base, tree: await git.text(['rev-parse', `${base}^{tree}`]) };
  const paths = await uncommittedPaths(candidate, onto);
  return paths.length > 0
    ? [`The job began from uncommitted work, which is not on this branch: ${someOf(paths)}.`]
    : [];
}

/** HEAD, unless the job was for another line of work that is still there. */
async function defaultOnto(repository: Repository, { base }: Candidate): Promise<string> {
  const start = await withoutUncommitted(repository.git, base.id);
  if (await isAncestor(repository, start, 'HEAD')) return 'HEAD';
  const args = ['for-each-ref', '--format=%(refname)', `--contains=${start}`, 'refs/heads', 'refs/remotes'];
  const holders = (await repository.git.text(args)).split('\n').filter((ref) => ref !== '' && !isJobBranch(ref));
  const own = holders.filter((ref) => ref.startsWith('refs/heads/'));
  if (holders.length === 0) return 'HEAD';
  return own.length === 1 ? (own[0] ?? start) : start;
}

/** The same request again gives the same branch, while that is as it was left. */
async function earlierLanding(
  { git }: Repository,
  { job, attempt }: Candidate,
  onto: Commit,
  request: LandRequest,
): Promise<Landing | undefined> {
  for (const landing of landingsOf(job).toReversed()) {
    const { branch = landing.branch, subject = landing.subject } = request;
    const isOnto = onto.id === landing.base || onto.id === landing.commit;
    const isSame =
      landing.attempt === attempt.attempt && isOnto && branch === landing.branch && subject === landing.subject;
    if (isSame && (await readRef(git, `refs/heads/${branch}`)) === landing.commit) return landing;
  }
  return undefined;
}

async function commitChange(
  repository: Repository,
  candidate: Candidate,
  onto: Commit,
  request: LandRequest,
  watcher?: SideWatcher,
): Promise<Landing> {
  const [{ job, plan, attempt }, { git }] = [candidate, repository];
  if ((await withoutUncommitted(git, onto.id)) !== onto.id)
    throw usageError(
      'onto_uncommitted',
      `${onto.id.slice(0, 12)} holds uncommitted work of yours, which no branch may. Name another --onto.`,
    );
  const branch = await newBranchName(repository, job, request.branch);
  await requireIdentity(repository);
  const evidence = await receiptOn(repository, candidate, onto, watcher);

  const receipt = { ...evidence, job: evidence.job && { ...evidence.job, branch } };
  const text = `${JSON.stringify(receipt, null, 2)}\n`;
  const digest = sha256(text);
  const requests = [taskOf(plan), ...readEditState(job).follow_ups];
  const paths = receipt.changes.map(({ path }) => path);
  const subject = request.subject ?? subjectFor(taskOf(plan), paths, await earlierSubjects(git, onto.id));
  const message = await commitMessage(subject, requests, {
    'Agy-Gate-Job': job,
    'Agy-Gate-Receipt': `sha256:${digest}`,
  });
  const commit = await commitAsUser(repository, receipt.tree, onto.id, message);

  // The branch comes last, so that it never exists without its papers.
  const papers = papersOf(job, commit);
  replaceFile(papers.receipt, text);
  replaceFile(papers.body, await pullRequestBody({ requests, account: attempt.account, receipt, text, digest }));
  const landing = {
    attempt: attempt.attempt,
    source: attempt.tree,
    base: onto.id,
    branch,
    commit,
    tree: receipt.tree,
    subject,
  };
  recordLanding(job, landing);
  watcher?.signal?.throwIfAborted();
  await createBranch(repository, branch, commit);
  return landing;
}

/** A passing receipt for the change on `onto`: the attempt's own if that is its base, or else from the judge. */
async function receiptOn(
  { git }: Repository,
  candidate: Candidate,
  onto: Commit,
  watcher?: SideWatcher,
): Promise<Receipt> {
  const { job, attempt, base } = candidate;
  if (onto.id === base.id) return readReceipt(attempt.receipt ?? '');
  const plan = { ...candidate.plan, base: onto };
  const tree = await changeOnto(candidate, onto);
  const { evidence, envelope } = await hearAside(job, plan, tree, watcher);
  const attempts = readEditState(job).attempts.slice(0, attempt.attempt);
  const ruled = await ruleWithConsent(
    plan,
    tree,
    attempt.review ? withObjections(evidence, attempt.review) : evidence,
    attempts,
  );
  if (ruled.exit !== Exit.passed) {
    const place = onto.id.slice(0, 12);
    const message = `No branch was made: on ${place} the change is ${ruled.verdict}. To carry on there: agy-gate recheck ${job} --onto ${place}`;
    const lacking = ruled.exit === Exit.verification ? await uncommittedPaths(candidate, onto) : [];
    const isCertain = onto.id === (await withoutUncommitted(git, base.id));
    const causes = lacking.length > 0 ? [needsUncommitted(job, lacking, isCertain ? 'needs' : 'may need')] : [];
    throw new Failure(ruled.exit, { code: 'fails_on_base', message }, [...causes, ...ruled.reasons]);
  }
  const commit = await commitTree(git, tree, [onto.id], 'To be landed');
  const changes = listed(await diffTrees(git, onto.tree, tree));
  return receiptFor({ id: job, plan }, { ...ruled, tree, commit, changes }, envelope, await earlierWorker(attempts));
}
