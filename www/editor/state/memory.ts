// What a tab remembers over a reload. A browser may refuse storage, and the address then still holds world and view.

const keyOf = (name: string) => `endless-terrain ${location.pathname} ${name}`;

function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

export function recall<Value>(name: string): Value | undefined {
  return withStorage((storage) => JSON.parse(storage.getItem(keyOf(name)) ?? 'null') ?? undefined);
}

export function forget(name: string): void {
  withStorage((storage) => storage.removeItem(keyOf(name)));
}

/** Notes a value each time the page closes. */
export function remember(name: string, read: () => unknown): void {
  addEventListener('pagehide', () => {
    forget(name);
    withStorage((storage) => storage.setItem(keyOf(name), JSON.stringify(read() ?? null)));
  });
}
