import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { messageOf, usageError } from '../../gate/index.ts';

const INPUT_LIMIT_BYTES = 32 * 2 ** 20;

/** The text of a file, or of stdin for `-`. `flag` names the option that gave it. */
export async function readInput(file: string, flag: string): Promise<string> {
  const stream: Readable = file === '-' ? process.stdin : createReadStream(file);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream) {
      size += chunk.length;
      if (size > INPUT_LIMIT_BYTES) throw new Error('it is larger than 32 MiB');
      chunks.push(chunk);
    }
  } catch (error) {
    throw usageError('input_unreadable', `Cannot read the input of ${flag}: ${messageOf(error)}.`);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
