import { createReadStream, readFileSync, statSync } from 'node:fs';
import type * as z from 'zod';
import { messageOf, usageError } from './outcome.ts';

/** Reads a file that a user named, or stdin for `-`, stopping one byte past `limit` so that the caller can tell it is too large. */
export async function readUpTo(path: string, limit: number, what: string): Promise<Buffer> {
  try {
    if (path === '-') return await firstBytes(process.stdin, limit);
    const stats = statSync(path);
    if (stats.isFile() && stats.size <= limit) return readFileSync(path);
    // A pipe with no writer never opens. Those under /dev, as from `<(command)`, have one.
    if (!stats.isFile() && !path.startsWith('/dev/')) throw new Error('it is not a regular file');
    return await firstBytes(createReadStream(path), limit);
  } catch (error) {
    throw usageError('unreadable_file', `Cannot read the ${what} ${path}: ${messageOf(error)}.`);
  }
}

async function firstBytes(stream: AsyncIterable<Buffer>, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) break;
  }
  return Buffer.concat(chunks).subarray(0, limit + 1);
}

/** Gives `undefined` for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The first key that an object in valid JSON repeats. Parsers disagree on which value wins, so none may. */
export function duplicateKey(json: string): string | undefined {
  const objects: Set<string>[] = [];
  for (const [token, text, colon] of json.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g)) {
    if (token === '{') objects.push(new Set());
    else if (token === '}') objects.pop();
    else if (text && colon) {
      const key = JSON.parse(text) as string;
      if (objects.at(-1)?.has(key)) return key;
      objects.at(-1)?.add(key);
    }
  }
  return undefined;
}

export function describeIssues({ issues }: z.core.$ZodError): string[] {
  return issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
}
