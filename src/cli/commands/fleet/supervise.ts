import { adoptFleet } from '../../../fleet/open.ts';
import { superviseFleet } from '../../../fleet/run.ts';
import type { Define } from '../../command.ts';
import { interruptSignal } from '../../interrupt.ts';

export const define: Define = (command) => {
  command.argument('<fleet>').action(async (fleet: string) => {
    const signal = interruptSignal();
    process.exitCode = (await superviseFleet(await adoptFleet(fleet), { signal })).exit;
  });
};
