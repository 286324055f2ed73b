// Runs one operation of the codecs module. It gets a worker to itself, since ending that both cancels it at once and
// gives its memory back.
import { Child } from '../../src/runtime/web/worker.js';
import { compileWasm, loadWasm } from '../engine/index.ts';
import type { Order, Report } from '../wasm/codecs.ts';

type Codecs = typeof import('../wasm/codecs.ts');

interface Link {
  post(order: Order): void;
  end(): void;
}

export interface Operation {
  order: Order;
  /** Runs it on this thread, as also happens where no worker can start. */
  inline: boolean;
  signal: AbortSignal | undefined;
  onProgress?: ((done: number) => void) | undefined;
  /** Computes what an export asks for. */
  sample?: (region: Float64Array, channels: number, signal: AbortSignal) => Promise<ArrayBuffer[]>;
}

const SCRIPT = new URL('./wasm/codecs.js', import.meta.url);
const WASM = new URL('./wasm/codecs.wasm', import.meta.url);
/** A worker that has not started by now is not going to. */
const START_TIMEOUT_MS = 20_000;

let compiled: WebAssembly.Module | undefined;
let local: Codecs | undefined;

/** Resolves to nothing if the worker cannot start. */
async function startWorker(hear: (report: Report) => void): Promise<Link | undefined> {
  compiled ??= await compileWasm(WASM);
  const module = compiled;
  return new Promise((resolve) => {
    let started = false;
    const giveUp = () => {
      clearTimeout(timer);
      child.end();
      resolve(undefined);
    };
    const timer = setTimeout(giveUp, START_TIMEOUT_MS);
    const child = new Child(SCRIPT.href, module, 'serveCodecs', 0, (message) => {
      if (started) return hear(typeof message === 'string' ? ['failed', message] : (message as Report));
      if (typeof message === 'string') return giveUp();
      started = true;
      clearTimeout(timer);
      resolve(child);
    });
  });
}

async function startHere(hear: (report: Report) => void): Promise<Link> {
  local ??= await loadWasm<Codecs>(SCRIPT, WASM);
  // Reports come from inside wasm, which must have returned before it is called again.
  const post = local.connect((report) => queueMicrotask(() => hear(report)));
  return { post, end: () => post(['stop']) };
}

/** Resolves to the operation's result. */
export function runCodecs({ order, inline, signal, onProgress, sample }: Operation): Promise<unknown[]> {
  const ended = new AbortController();
  // Node would otherwise exit while it has only a worker to wait for.
  const keepAlive = setInterval(() => {}, 60_000);
  let link: Link | undefined;

  return new Promise<unknown[]>((resolve, reject) => {
    signal?.throwIfAborted();
    signal?.addEventListener('abort', () => reject(signal.reason), { signal: ended.signal });
    let delivered: Promise<unknown> = Promise.resolve();

    const hear = async (report: Report) => {
      if (ended.signal.aborted) return;
      if (report[0] === 'done') resolve(report.slice(1));
      if (report[0] === 'failed') throw new Error(report[1]);
      if (report[0] === 'progress') onProgress?.(report[1]);
      if (report[0] === 'sample' && sample) {
        const both = Promise.all([sample(report[1], report[2], ended.signal), delivered]);
        delivered = both.then(([buffers]) => link?.post(['samples', ...buffers]));
        await delivered;
      }
    };
    const start = async () => {
      const listener = (report: Report) => hear(report).catch(reject);
      link = (inline ? undefined : await startWorker(listener)) ?? (await startHere(listener));
      if (ended.signal.aborted) link.end();
      else link.post(order);
    };
    start().catch(reject);
  }).finally(() => {
    ended.abort();
    clearInterval(keepAlive);
    link?.end();
  });
}
