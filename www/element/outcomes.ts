import type { Problem } from './types.ts';

interface Waiter {
  ready: () => boolean;
  resolve: () => void;
  reject: (error: unknown) => void;
}

/** An error with its problem's code. */
export type Fault = Error & Problem;

/** The element's open promises, and the faults that make them reject. */
export class Outcomes {
  /** By cause: `start`, `world`, or an attribute's name. Each stays until its cause is written again. */
  readonly faults = new Map<string, Fault>();
  readonly #waiters = new Set<Waiter>();

  get waiting(): boolean {
    return this.#waiters.size > 0;
  }

  /** Resolves at the first `check` where `ready` is true, and rejects with what it throws. */
  until(ready: () => boolean): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiters.add({ ready, resolve, reject });
      this.check();
    });
  }

  check(): void {
    for (const waiter of this.#waiters) {
      try {
        if (!waiter.ready()) continue;
        waiter.resolve();
      } catch (error) {
        waiter.reject(error);
      }
      this.#waiters.delete(waiter);
    }
  }

  /** Throws the first fault among `causes`, or among all if none is named. */
  throwFault(...causes: string[]): void {
    for (const [cause, fault] of this.faults) if (causes.length === 0 || causes.includes(cause)) throw fault;
  }

  /** Rejects every open promise and forgets the faults. */
  abort(reason: unknown): void {
    for (const { reject } of this.#waiters) reject(reason);
    this.#waiters.clear();
    this.faults.clear();
  }
}
