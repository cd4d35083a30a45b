import type { SandboxPolicy } from '../../base/sandbox/policy.ts';
import type { EditPlan } from '../edit/plan.ts';
import type { PrivateGit } from '../workspace/private-git.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Where a job's commands run, and on what terms. */
export interface Site {
  plan: EditPlan;
  workspace: Workspace;
  git: PrivateGit;
  env: NodeJS.ProcessEnv;
  /** A verifier's policy, with these changes. There is none with the sandbox off. */
  sandbox(extra?: Partial<SandboxPolicy>): SandboxPolicy | undefined;
}
