// The page's one instance of the main wasm module, and a typed view of its pool.
import { filesOf } from './files.ts';
import { loadWasm } from './wasm.ts';

export { compileWasm, loadWasm } from './wasm.ts';

export type Engine = typeof import('#wasm/view');

export type PoolName = 'rayon' | 'workers' | 'inline';

export interface PoolStats {
  pool: PoolName;
  /** Why it is that pool, with the cause of each step down. */
  poolReason: string;
  /** Threads that run jobs; 0 when inline. */
  workers: number;
  /** Waiting jobs by priority, from highest to lowest. */
  queued: number[];
  inFlight: number;
  completed: number;
  cancelled: number;
  failed: number;
  /** Workers that were replaced. */
  restarts: number;
}

/** One run of a job. Times are on the clock of `performance.now()`. */
export interface JobSpan {
  name: string;
  worker: number;
  start: number;
  end: number;
}

const MOST_WORKERS = 256;

/** Sends `fault`, with a panic's message and place or a failed task's. It is logged unless a listener cancels it. */
export const faults = new EventTarget();

let loading: Promise<Engine> | undefined;

async function load(): Promise<Engine> {
  const engine = await loadWasm<Engine>(...filesOf('view'));
  const [script, wasm] = filesOf('threads');
  engine.initPage(
    script.href,
    wasm.href,
    (message: string) =>
      faults.dispatchEvent(new CustomEvent('fault', { detail: message, cancelable: true })) && console.error(message),
  );
  return engine;
}

/** Returns a pool size that is allowed, and throws at any other. */
export function checkWorkers(workers: unknown): number {
  if (typeof workers === 'number' && Number.isInteger(workers) && workers >= 0 && workers <= MOST_WORKERS)
    return workers;
  const value = typeof workers === 'string' ? `"${workers}"` : String(workers);
  throw new RangeError(`workers is ${value}, but must be a whole number from 0 to ${MOST_WORKERS}`);
}

/**
 * Loads the engine, once. After a failure the next call tries again.
 * `workers` is the pool's size for whatever the caller creates next, unless the pool is already in use.
 */
export async function loadEngine({ workers }: { workers?: number | undefined } = {}): Promise<Engine> {
  if (workers !== undefined) checkWorkers(workers);
  loading ??= load().catch((error) => {
    loading = undefined;
    throw error;
  });
  const engine = await loading;
  if (workers !== undefined) engine.setPoolSize(workers);
  return engine;
}

/** The state of the page's pool, or `undefined` while nothing uses it. */
export function poolStats(engine: Engine): PoolStats | undefined {
  return engine.poolStats() as PoolStats | undefined;
}

/** Moves the page's pool to another back end while it runs. It steps down if that one cannot run here. */
export function switchPool(engine: Engine, pool: PoolName | 'auto'): void {
  engine.switchPool(pool);
}

/** The jobs that have finished since the last call, while `engine.recordTimeline(true)` is in force. */
export function takeTimeline(engine: Engine): JobSpan[] {
  return engine.takeTimeline();
}
