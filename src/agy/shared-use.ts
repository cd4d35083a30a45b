const users = new Map<string, { count: number; close(): void }>();

/** Runs `work` with something that concurrent turns share. The first calls `open`, and the last what that gave. */
export async function sharing<T>(key: string, open: () => () => void, work: () => Promise<T>): Promise<T> {
  const use = users.get(key) ?? { count: 0, close: open() };
  users.set(key, use);
  use.count++;
  try {
    return await work();
  } finally {
    if (--use.count === 0) {
      users.delete(key);
      use.close();
    }
  }
}
