import { isDeepStrictEqual } from 'node:util';

// The edits to a workflow or to pre-commit's settings that can neither weaken a check nor gain a capability.

type Table = Record<string, unknown>;

/** These only decide how long failing work goes on. */
const PATIENCE = ['timeout-minutes', 'fail-fast', 'max-parallel'];
/** Events that give a workflow no more than a push does. */
const PLAIN_EVENTS = ['push', 'pull_request', 'merge_group', 'schedule', 'workflow_dispatch'];
const ACCESS = ['none', 'read', 'write'];
const PRIVILEGE = /\bsecrets\b|\bgithub\W+token|"write(?:-all)?"|"environment":|self-hosted|publish|deploy|git push/i;
const HOSTED_RUNNER = /^(?:ubuntu|macos|windows)-(?:latest|slim|[\d.]+)$/;
/** A well-known check of the project itself. Its arguments name no program, address or variable. */
const PLAIN_CHECK =
  /^(?:cargo (?:test|check|clippy|fmt|doc|build)|go (?:test|vet|build)|(?:npm|pnpm|yarn) (?:test|(?:run )?(?:test|lint|typecheck|build))|(?:python -m )?(?:pytest|mypy|flake8|ruff check)|make (?:test|lint|check))(?: (?:\.|\.\/\.\.\.|-v|-q|-race|--|-D warnings|--(?:all|workspace|all-features|all-targets|no-default-features|no-deps|locked|release|doc|check|verbose|strict)))*$/;

/** Both versions of a parsed file, without the differences that are harmless. */
export function withoutHarmlessEdits(path: string, old: unknown, now: unknown): [unknown, unknown] {
  if (!isTable(old) || !isTable(now)) return [old, now];
  if (path.startsWith('.github/workflows/')) return [essentialsOf(old), essentialsOf(undone(old, now))];
  return path.startsWith('.pre-commit-config.') ? [hooksOf(old), hooksOf(now)] : [old, now];
}

/** The new workflow, without the checks, events and restrictions that it gained. */
function undone(old: Table, now: Table): Table {
  const mayGrow = isUnprivileged(old);
  const oldJobs = tableOf(old.jobs);
  const isNarrower = (was: Table, job: Table): boolean =>
    grantsNoMore(was.permissions ?? old.permissions, job.permissions ?? now.permissions);
  const jobs = Object.entries(tableOf(now.jobs)).flatMap(([id, value]) => {
    const job = tableOf(value);
    if (!Object.hasOwn(oldJobs, id)) return mayGrow && isFurtherCheck(id, job, oldJobs) ? [] : [[id, value]];
    const was = tableOf(oldJobs[id]);
    const [had, steps] = [stepsOf(was), stepsOf(job)];
    // What runs after every old step cannot change what they see.
    const isGrown = mayGrow && steps.slice(had.length).every(isPlainCheck);
    const kept = (isGrown ? steps.slice(0, had.length) : steps).map((step, index) => trusting(step, had[index]));
    return [[id, { ...job, steps: job.steps && kept, permissions: (isNarrower(was, job) ? was : job).permissions }]];
  });
  const isRestricted = Object.entries(tableOf(now.jobs)).every(([id, job]) =>
    isNarrower(tableOf(oldJobs[id]), tableOf(job)),
  );
  // A further event could cancel a run of the same group.
  const mayFire = mayGrow && !JSON.stringify(old).includes('"concurrency":');
  const isKept = ([event]: [string, unknown]): boolean => !mayFire || !isPlainEvent(event) || event in eventsOf(old);
  return {
    ...now,
    on: Object.fromEntries(Object.entries(eventsOf(now)).filter(isKept)),
    permissions: (isRestricted ? old : now).permissions,
    jobs: Object.fromEntries(jobs),
  };
}

function isUnprivileged(workflow: Table): boolean {
  const runners = Object.values(tableOf(workflow.jobs)).map((job) => String(tableOf(job)['runs-on']));
  return (
    !PRIVILEGE.test(JSON.stringify(workflow)) &&
    Object.keys(eventsOf(workflow)).every(isPlainEvent) &&
    runners.every((runner) => HOSTED_RUNNER.test(runner) || /\bmatrix\.os\b/.test(runner))
  );
}

/** A job that repeats old steps and adds plain checks, under a name that no required check can have had. */
function isFurtherCheck(id: string, job: Table, oldJobs: Table): boolean {
  const known = Object.values(oldJobs).map(tableOf);
  const taken = [...Object.keys(oldJobs), ...known.map(({ name }) => name)];
  const name = String(job.name ?? id);
  const isKnown = (step: Table): boolean =>
    known.flatMap(stepsOf).some((each) => isDeepStrictEqual(unnamed(each), unnamed(step)));
  return (
    Object.keys(without(job, 'name', 'runs-on', 'steps', ...PATIENCE)).length === 0 &&
    /^[\w -]+$/.test(name) &&
    !taken.some((each) => String(each).toLowerCase() === name.toLowerCase() || String(each).startsWith('${{')) &&
    HOSTED_RUNNER.test(String(job['runs-on'])) &&
    known.every(({ permissions }) => permissions === undefined) &&
    stepsOf(job).some(isPlainCheck) &&
    stepsOf(job).every((step) => isPlainCheck(step) || isKnown(step))
  );
}

function isPlainCheck(step: Table): boolean {
  const { run, ...rest } = unnamed(step);
  return typeof run === 'string' && Object.keys(rest).length === 0 && PLAIN_CHECK.test(run.trim());
}

function isPlainEvent(event: string): boolean {
  return PLAIN_EVENTS.includes(event);
}

/** Unstated permissions are taken to be those of reading, and so may be stated. */
function grantsNoMore(old: unknown, now: unknown): boolean {
  if (now === undefined) return old === undefined;
  const levelOf = (grant: unknown, scope: string): number =>
    ACCESS.indexOf(isTable(grant) ? String(grant[scope] ?? 'none') : String(grant ?? 'read').replace('-all', ''));
  return (isTable(now) ? Object.keys(now) : ['*']).every(
    (scope) => levelOf(now, scope) >= 0 && levelOf(now, scope) <= levelOf(old, scope),
  );
}

/** The step as it was before it stopped keeping git's credentials. */
function trusting(step: Table, old: Table | undefined): Table {
  const key = 'persist-credentials';
  if (!String(step.uses).startsWith('actions/checkout@') || tableOf(step.with)[key] !== false) return step;
  return { ...step, with: { ...tableOf(step.with), [key]: tableOf(old?.with)[key] } };
}

/** The names of jobs and workflows stay, since required checks and other workflows go by them. */
function essentialsOf(workflow: Table): Table {
  const jobs = Object.entries(tableOf(workflow.jobs)).map(([id, value]) => {
    const job = without(tableOf(value), ...PATIENCE);
    const permissions = stated(job.permissions);
    // Where a failure is let through, less time would turn a check into one that never counts.
    if (/continue-on-error|always\(|cancelled\(/.test(JSON.stringify(workflow)))
      return [id, { ...tableOf(value), permissions }];
    const strategy = isTable(job.strategy) ? without(job.strategy, ...PATIENCE) : job.strategy;
    return [id, { ...job, permissions, strategy, steps: job.steps && stepsOf(job).map(unnamed) }];
  });
  const on = Object.fromEntries(Object.entries(eventsOf(workflow)).map(([event, terms]) => [event, stated(terms)]));
  return { ...workflow, on, permissions: stated(workflow.permissions), jobs: Object.fromEntries(jobs) };
}

/** An empty table says something here, and would give no line to compare. */
function stated(value: unknown): unknown {
  return isDeepStrictEqual(value, {}) ? null : value;
}

/** A name with an expression in it could print a secret. */
function unnamed(step: Table): Table {
  return without(step, ...PATIENCE, ...(/\$\{\{(?! *matrix\.[\w.-]+ *\}\})/.test(String(step.name)) ? [] : ['name']));
}

/** Events may be a name, a list or a table. */
function eventsOf({ on }: Table): Table {
  return isTable(on) ? on : Object.fromEntries([on ?? []].flat().map((event) => [event, null]));
}

/** Without the hooks' labels, and what pre-commit.ci calls its commits and how often it makes them. */
function hooksOf(settings: Table): Table {
  const repos = listOf(settings.repos).map((repo) => ({
    ...repo,
    hooks: listOf(repo.hooks).map((hook) => without(hook, 'name', 'description')),
  }));
  const ci = without(tableOf(settings.ci), 'autoupdate_schedule', 'autoupdate_commit_msg', 'autofix_commit_msg');
  return { ...settings, ci, repos };
}

function stepsOf(job: Table): Table[] {
  return listOf(job.steps);
}

function listOf(value: unknown): Table[] {
  return [value ?? []].flat().map(tableOf);
}

function without(table: Table, ...keys: string[]): Table {
  return Object.fromEntries(Object.entries(table).filter(([key]) => !keys.includes(key)));
}

/** Anything else is kept as a table's only value, so that a change to it still shows. */
function tableOf(value: unknown): Table {
  return isTable(value) ? value : value === undefined ? {} : { value };
}

function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
