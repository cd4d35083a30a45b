import type { Reason } from '../../base/outcome.ts';
import { capped, oneLine, quoted } from './text.ts';

/** A verdict's reasons hold its holds too, which reports show apart. */
export function withoutHolds({ reasons, holds = [] }: { reasons: Reason[]; holds?: Reason[] }): Reason[] {
  const key = ({ code, path, message }: Reason): string => [code, path, message].join('\0');
  const held = new Set(holds.map(key));
  return reasons.filter((reason) => !held.has(key(reason)));
}

/** One line a reason, capped. The further lines of a long message are quoted below it. */
export function reasonLines(reasons: Reason[]): string[] {
  return capped(
    reasons.map(({ message, path }) => {
      const [first = '', ...rest] = message.split('\n');
      const line = oneLine(path === undefined ? first : `${path}: ${first}`);
      return rest.length > 0 ? `${line}\n${quoted(rest.join('\n'))}` : line;
    }),
  );
}
