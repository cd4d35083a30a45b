import { readUpTo } from '../../base/json.ts';
import { usageError } from '../../base/outcome.ts';

const INPUT_LIMIT_BYTES = 32 * 2 ** 20;

/** The text of a file, or of stdin for `-`. */
export async function readInput(file: string, what: string): Promise<string> {
  const bytes = file === '-' ? await readStdin() : await readUpTo(file, INPUT_LIMIT_BYTES, what);
  if (bytes.length > INPUT_LIMIT_BYTES) throw usageError('input_too_large', `The ${what} is larger than 32 MiB.`);
  return new TextDecoder().decode(bytes);
}

async function readStdin(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > INPUT_LIMIT_BYTES) break;
  }
  return Buffer.concat(chunks);
}
