import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { lstatIfPresent, sha256 } from '../../base/files.ts';
import { VERSION } from '../../base/package.ts';
import { isWhole } from '../../gate/baseline.ts';
import type { Evidence } from '../../gate/evidence.ts';
import { NamedTestSchema } from '../../gate/receipt.ts';
import type { History } from '../../gate/tests/flaky.ts';
import { failed, keyOf, type NamedTest, named } from '../../gate/tests/identity.ts';
import { testsOf, type Verification } from '../../gate/verification.ts';
import type { Job } from '../job/job.ts';
import { stateFolder } from '../state/folders.ts';
import { Lock } from '../state/lock.ts';
import { quietly, readCached, writeStored } from '../state/stored.ts';
import type { EditPlan } from './plan.ts';

const BaselineSchema = z.object({ version: z.literal(1), base: z.custom<Verification>(Boolean) });
const FailuresSchema = z.object({
  version: z.literal(1),
  tests: z.array(NamedTestSchema),
  commands: z.array(z.object({ job: z.string(), command: z.string() })),
});
type Failures = Omit<z.infer<typeof FailuresSchema>, 'version'>;

/** Tests can depend on the date, or on a toolchain that was replaced in place. */
const KEPT_MS = 7 * 24 * 3_600_000;
const MOST_FAILURES = 1000;

/** These differ from one terminal or CI step to the next, and say nothing of how tests will run. */
const INCIDENTAL_VARIABLE =
  /^(_|(OLD)?PWD|INIT_CWD|SHLVL|COLUMNS|LINES|WINDOWID|(AGY|SSH|TERM|TMUX|ITERM|VSCODE|XDG_SESSION|GITHUB|npm_lifecycle)\w*)$/;

/** What the verifiers have done on a repository's trees under one set of terms. Jobs and lanes share it. */
export class Memory {
  readonly #job: Job<EditPlan>;
  readonly #folder = stateFolder('cache/tests');
  readonly #terms: string;

  constructor(job: Job<EditPlan>, environmentKey: string) {
    const { origin, policy, setup, services, network, worker, verify_timeout_ms } = job.plan;
    const variables = Object.entries(process.env).filter(([name]) => !INCIDENTAL_VARIABLE.test(name));
    const commands = [policy.verify, policy.results, setup, services, verify_timeout_ms];
    const machine = [VERSION, environmentKey, network, worker.sandbox, variables.sort()];
    this.#job = job;
    this.#terms = JSON.stringify([origin.commonDir, commands, machine]);
  }

  recallBase(): Verification | undefined {
    return this.#read(this.#baseFile, BaselineSchema)?.base;
  }

  /** The base's results: those remembered, or those of a job that is running it now, or else from `run`. */
  async base(run: () => Promise<Verification>, { afresh = false } = {}): Promise<Verification> {
    const lockFolder = `${this.#baseFile}.lock`;
    const lock = Lock.take(lockFolder);
    // If the other job remembers nothing, those that waited run side by side rather than in turn.
    if (!lock)
      (await Lock.wait([lockFolder], this.#job.signal, () => this.#job.phase('waiting for the base'))).release();
    try {
      const remembered = this.recallBase();
      if (remembered && !afresh) return remembered;
      const base = await run();
      this.#forgetOld();
      if (isWhole(base)) this.#write(this.#baseFile, { base });
      this.#addFailures(this.#basesFile, { tests: testsOf(base.runs).filter(failed).map(named), commands: [] });
      return base;
    } finally {
      lock?.release();
    }
  }

  forgetBase(): void {
    rmSync(this.#baseFile, { force: true });
  }

  historyOf(tree: string, onEarlierAttempts: NamedTest[]): History {
    const { tests, commands } = this.#failuresIn(this.#treeFile(tree));
    // A command that failed without naming a test counts only within this job: elsewhere the machine may be at fault.
    const own = commands.flatMap(({ job, command }) => (job === this.#job.id ? command : []));
    return {
      onThisTree: { tests, commands: own },
      onEarlierAttempts,
      onBases: this.#failuresIn(this.#basesFile).tests,
    };
  }

  record(tree: string, { verification }: Evidence): void {
    const { runs = [] } = verification ?? {};
    const unexplained = runs.filter((run) => run.exit !== 0 && !run.timed_out && !testsOf([run]).some(failed));
    this.#addFailures(this.#treeFile(tree), {
      tests: testsOf(runs)
        .filter(failed)
        .map((test) => ({ ...named(test), message: test.message })),
      commands: unexplained.map(({ command }) => ({ job: this.#job.id, command })),
    });
  }

  get #baseFile(): string {
    return this.#file('base', this.#terms, this.#job.plan.base.tree);
  }

  get #basesFile(): string {
    return this.#file('failed-on-bases', this.#job.plan.origin.commonDir);
  }

  #treeFile(tree: string): string {
    return this.#file('failed', this.#terms, tree);
  }

  #file(kind: string, ...key: string[]): string {
    return join(this.#folder, `${kind}-${sha256(key.join('\0')).slice(0, 32)}.json`);
  }

  #failuresIn(file: string): Failures {
    return this.#read(file, FailuresSchema) ?? { tests: [], commands: [] };
  }

  #addFailures(file: string, { tests, commands }: Failures): void {
    if (tests.length + commands.length === 0) return;
    const earlier = this.#failuresIn(file);
    const distinct = new Map([...tests, ...earlier.tests].map((test) => [keyOf(test), test]));
    this.#write(file, {
      tests: [...distinct.values()].slice(0, MOST_FAILURES),
      commands: [...commands, ...earlier.commands].slice(0, MOST_FAILURES),
    });
  }

  #read<T>(file: string, schema: z.ZodType<T>): T | undefined {
    return isOld(file) ? undefined : readCached(file, schema);
  }

  #write(file: string, value: object): void {
    quietly(() => writeStored(file, { version: 1, ...value }, { durable: false }));
  }

  #forgetOld(): void {
    const files = readdirSync(this.#folder).map((name) => join(this.#folder, name));
    for (const file of files.filter(isOld)) rmSync(file, { recursive: true, force: true });
  }
}

function isOld(file: string): boolean {
  return Date.now() - (lstatIfPresent(file)?.mtimeMs ?? Date.now()) > KEPT_MS;
}
