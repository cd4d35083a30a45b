import { text } from 'node:stream/consumers';
import { answerStop } from '../../../hosts/stop-review/hook.ts';
import type { Define } from '../../command.ts';
import { interruptSignal } from '../../interrupt.ts';

/** Always exits 0: a host takes exit 2 as an order to keep going. */
export const define: Define = (command) => {
  command.action(async () => {
    const answer = await answerStop(await text(process.stdin), interruptSignal());
    if (Object.keys(answer).length > 0) process.stdout.write(`${JSON.stringify(answer)}\n`);
  });
};
