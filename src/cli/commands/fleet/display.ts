import type { FleetProgress } from '../../../fleet/run.ts';
import { fleetStatus } from '../../../fleet/status.ts';
import { oneLine } from '../../../render/text.ts';

export interface FleetDisplay {
  show?(progress: FleetProgress): void;
  close(): void;
}

/** On stderr: the live board for a terminal, and a plain line for each phase of each lane elsewhere. */
export async function fleetDisplay(fleet: string): Promise<FleetDisplay> {
  if (process.stderr.isTTY && process.env.TERM !== 'dumb') {
    const { showInline } = await import('../../../board/inline.ts');
    return { close: showInline(() => fleetStatus(fleet).jobs, `Details: agy-gate watch ${fleet}`) };
  }
  const phases = new Map<string, string>();
  return {
    show: ({ id, phase, done, total }) => {
      if (phases.get(id) !== phase) process.stderr.write(`[${fleet} ${done}/${total}] ${oneLine(id)}: ${phase}\n`);
      phases.set(id, phase);
    },
    close: () => {},
  };
}
