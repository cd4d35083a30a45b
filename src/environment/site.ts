import type { Commit } from '../../base/git/repository.ts';
import type { SandboxPolicy } from '../../base/sandbox/policy.ts';
import type { Policy } from '../../gate/policy.ts';
import type { JobPlan } from '../job/plan.ts';
import type { PrivateGit } from '../workspace/private-git.ts';
import type { Origin, Workspace } from '../workspace/workspace.ts';

/** The part of a plan that says how a tree is set up and run. */
export interface SitePlan extends JobPlan {
  task: string;
  origin: Origin;
  base: Commit;
  policy: Policy;
  setup: string[];
  copy: string[];
  services?: { run: string; ready?: string }[];
  allow_dependency?: string[];
  withhold_env?: string[];
  verify_timeout_ms: number;
  network: boolean;
}

/** Where a job's commands run, and on what terms. */
export interface Site {
  plan: SitePlan;
  workspace: Workspace;
  git: PrivateGit;
  env: NodeJS.ProcessEnv;
  /** A verifier's policy, with these changes. There is none with the sandbox off. */
  sandbox(extra?: Partial<SandboxPolicy>): SandboxPolicy | undefined;
}
