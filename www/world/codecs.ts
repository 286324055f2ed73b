// Runs one operation of the codecs module. It gets a worker to itself, since ending that both cancels it at once and
// gives its memory back.
import { Child } from '../../src/runtime/web/worker.js';
import { filesOf } from '../engine/files.ts';
import { compileWasm, loadWasm } from '../engine/index.ts';
import type { Order, Report, Sampled } from '../wasm/codecs.ts';

type Codecs = typeof import('../wasm/codecs.ts');

interface Link {
  post(order: Order): void;
  /** Set by the operation that is using the link. */
  hear: (report: Report) => void;
  /** `reusable` says that the operation ran to its end. */
  release(reusable: boolean): void;
}

export interface Operation {
  /** Called at once, so that a file downloads while the worker starts. */
  prepare: (signal: AbortSignal) => Order | Promise<Order>;
  /** Runs it on this thread, as also happens where no worker can start. */
  inline: boolean;
  signal: AbortSignal | undefined;
  onProgress?: ((done: number) => void) | undefined;
  /** Computes what an export asks for. */
  sample?: (region: Float64Array, what: Sampled, signal: AbortSignal) => Promise<ArrayBuffer[]>;
}

/** A worker that has not started by now is not going to. */
const START_TIMEOUT_MS = 20_000;
/** Starting a worker takes longer than a small export, so one that has finished waits this long for another. */
const LINGER_MS = 1000;

let compiled: WebAssembly.Module | undefined;
let local: Codecs | undefined;
let spare: CodecsWorker | undefined;

class CodecsWorker implements Link {
  hear: Link['hear'] = () => {};
  readonly #child: Child;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(module: WebAssembly.Module) {
    this.#child = new Child(filesOf('codecs')[0].href, module, 'serveCodecs', 0, (message) =>
      this.hear(typeof message === 'string' ? ['failed', message] : (message as Report)),
    );
  }

  /** Resolves to nothing if no worker can start. */
  static async take(): Promise<Link | undefined> {
    const waiting = spare;
    spare = undefined;
    if (waiting) {
      clearTimeout(waiting.#timer);
      return waiting;
    }
    compiled ??= await compileWasm(filesOf('codecs')[1]);
    const worker = new CodecsWorker(compiled);
    const started = await new Promise((resolve) => {
      worker.hear = ([name]) => resolve(name === 'started');
      worker.#timer = setTimeout(resolve, START_TIMEOUT_MS);
    });
    clearTimeout(worker.#timer);
    if (!started) worker.release(false);
    return started ? worker : undefined;
  }

  post(order: Order): void {
    this.#child.post(order);
  }

  release(reusable: boolean): void {
    const end = () => {
      if (spare === this) spare = undefined;
      this.#child.end();
    };
    if (!reusable || spare) {
      end();
      return;
    }
    spare = this;
    // An idle worker has nothing to report but its death.
    this.hear = end;
    this.#timer = setTimeout(end, LINGER_MS);
    this.#timer.unref?.();
  }
}

async function startHere(): Promise<Link> {
  local ??= await loadWasm<Codecs>(...filesOf('codecs'));
  // Reports come from inside wasm, which must have returned before it is called again.
  const post = local.connect((report) => queueMicrotask(() => link.hear(report)));
  const link: Link = { post, hear: () => {}, release: () => post(['stop']) };
  return link;
}

/** Resolves to the operation's result. */
export function runCodecs({ prepare, inline, signal, onProgress, sample }: Operation): Promise<unknown[]> {
  const ended = new AbortController();
  // Node would otherwise exit while it has only a worker to wait for.
  const keepAlive = setInterval(() => {}, 60_000);
  let link: Link | undefined;
  let done = false;

  return new Promise<unknown[]>((resolve, reject) => {
    signal?.throwIfAborted();
    signal?.addEventListener('abort', () => reject(signal.reason), { signal: ended.signal });
    let delivered: Promise<unknown> = Promise.resolve();

    const hear = async (report: Report) => {
      if (ended.signal.aborted) return;
      done = report[0] === 'done';
      if (done) resolve(report.slice(1));
      if (report[0] === 'failed') throw new Error(report[1]);
      if (report[0] === 'progress') onProgress?.(report[1]);
      if (report[0] === 'sample' && sample) {
        const both = Promise.all([sample(report[1], report[2], ended.signal), delivered]);
        delivered = both.then(([buffers]) => link?.post(['samples', ...buffers]));
        await delivered;
      }
    };
    const start = async () => {
      link = (inline ? undefined : await CodecsWorker.take()) ?? (await startHere());
      link.hear = (report) => hear(report).catch(reject);
      if (ended.signal.aborted) link.release(true);
    };
    Promise.all([prepare(ended.signal), start()])
      .then(([order]) => ended.signal.aborted || link?.post(order))
      .catch(reject);
  }).finally(() => {
    ended.abort();
    clearInterval(keepAlive);
    link?.release(done);
  });
}
