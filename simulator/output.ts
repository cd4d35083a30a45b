import { writeSync } from 'node:fs';

/** Writes in full before returning, so that nothing is lost when the process exits next. */
export function print(stream: 'stdout' | 'stderr', text: string): void {
  let rest = Buffer.from(text);
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(stream === 'stdout' ? 1 : 2, rest));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function emit(event: object): void {
  print('stdout', `${JSON.stringify(event)}\n`);
}

export function quit(exit: number, stderr?: string): never {
  if (stderr) print('stderr', `${stderr}\n`);
  process.exit(exit);
}
