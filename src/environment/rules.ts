import { quotedList } from '../render/text.ts';
import type { SitePlan } from './site.ts';

/** What a worker is told of dependencies and services. */
export function environmentRules({ setup, services = [], allow_dependency = [], worker }: SitePlan): string[] {
  const consent = allow_dependency.length > 0 ? `, unless its name matches ${quotedList(allow_dependency)}` : '';
  return [
    setup.length > 0 &&
      `The gate first sets up a fresh copy of your work with: ${quotedList(setup)}. Nothing else that you install or build is kept.`,
    setup.length === 0 && 'The gate installs nothing, and nothing that you install is kept.',
    worker.sandbox
      ? "If the task needs a dependency added, upgraded or removed, use the project's package manager, so that any lock file follows the manifest. Create no lock file where there is none. You have no registry credentials."
      : 'You cannot run a package manager, so change no dependency that a lock file records.',
    `A new dependency waits for a person's consent${consent}, so add one only if the task needs it.`,
    services.length > 0 &&
      worker.sandbox !== undefined &&
      `These services are running for you, and start afresh for each of the gate's commands: ${quotedList(services.map(({ run }) => run))}.`,
  ].filter((rule) => typeof rule === 'string');
}
