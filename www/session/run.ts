// One run of the three layers, from its start until the room, the world or the thread mode changes.
import type * as Glue from '#wasm/sim';
import type { Threading } from '../element/types.ts';

export type Sim = typeof Glue;

/** A worker that has said nothing by now is not going to. */
const START_TIMEOUT_MS = 15_000;

export interface RunOptions {
  threading: Threading;
  /** The relay's URL. */
  room: string | undefined;
  /** A secret by which a room knows this page again. */
  key: number;
  settings: unknown;
  /** The text of a saved session to play first. */
  replay?: { text: string; speed: number; maxDelay: number } | undefined;
}

interface Waiter {
  resolve(detail: never): void;
  reject(reason: unknown): void;
}

export class Run {
  readonly options: RunOptions;
  readonly core: Glue.SessionCore;
  /** Resolves once the layers have all been heard from, and rejects if a worker fails first. */
  readonly started: Promise<unknown>;
  /** By the kind of notice that each waits for, oldest first. */
  readonly #waiters = new Map<string, Waiter[]>();
  #failure: Error | undefined;
  #ended = false;

  constructor(sim: Sim, options: RunOptions, onNotice: (kind: string, detail: never) => void) {
    const { replay, ...rest } = options;
    this.options = options;
    const receive = (kind: string, detail: unknown) => {
      // When both workers fail, the first says it all.
      if (this.#ended || (kind === 'fault' && this.#failure)) return;
      clearTimeout(timer);
      if (kind === 'fault') this.fail(new Error(String(detail)));
      onNotice(kind, detail as never);
      this.#settle('started', 1);
      this.#settle(kind, kind === 'applied' ? Number(detail) : 1, detail);
    };
    this.core = new sim.SessionCore(
      JSON.stringify({ ...rest, maxDelay: replay?.maxDelay ?? 0 }),
      replay && new sim.SessionFile(replay.text),
      replay?.speed ?? 1,
      receive,
    );
    // A relay that is slow to answer must not be taken for a silent worker; the connection has a time-out of its own.
    const patience = START_TIMEOUT_MS * (options.room ? 2 : 1);
    const timer = setTimeout(receive, patience, 'fault', "a layer's worker did not start");
    this.started = this.next('started');
  }

  /** The detail of the next notice of a kind that nobody else is waiting for. */
  next<Detail>(kind: string): Promise<Detail> {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      const waiters = this.#waiters.get(kind) ?? [];
      this.#waiters.set(kind, waiters);
      waiters.push({ resolve, reject });
    });
  }

  /** Rejects whatever waits, now or later. */
  fail(reason: Error): void {
    this.#failure ??= reason;
    for (const waiters of this.#waiters.values()) for (const waiter of waiters.splice(0)) waiter.reject(reason);
  }

  end(): void {
    if (this.#ended) return;
    this.#ended = true;
    this.fail(new DOMException('The session has ended or started again', 'AbortError'));
    this.core.free();
  }

  #settle(kind: string, count: number, detail?: unknown): void {
    for (const waiter of this.#waiters.get(kind)?.splice(0, count) ?? []) waiter.resolve(detail as never);
  }
}
