import { readUpTo } from '../../base/json.ts';
import { usageError } from '../../base/outcome.ts';

const INPUT_LIMIT_BYTES = 32 * 2 ** 20;

/** The text of a file, or of stdin for `-`. */
export async function readInput(file: string, what: string): Promise<string> {
  const bytes = await readUpTo(file, INPUT_LIMIT_BYTES, what);
  if (bytes.length > INPUT_LIMIT_BYTES) throw usageError('input_too_large', `The ${what} is larger than 32 MiB.`);
  return new TextDecoder().decode(bytes);
}
