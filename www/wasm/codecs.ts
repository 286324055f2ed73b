// The codecs module: the script of a worker that does one operation, or an import where there can be no worker.
import { decodeImage, exportFiles } from '#wasm/codecs';
import { causeOf, listenToParent, postToParent } from '../../src/runtime/web/worker.js';

export { default } from '#wasm/codecs';

/** Messages are arrays that begin with their name. An `ArrayBuffer` in one is transferred. */
export type Order =
  | ['decode', settings: string, room: number, file: ArrayBuffer]
  | ['export', settings: string, options: string]
  | ['samples', ...buffers: ArrayBuffer[]]
  | ['stop'];

/** The bits of some channels, or a kind of list. */
export type Sampled = number | 'props' | 'rivers';

export type Report =
  | ['started']
  | ['sample', region: Float64Array, what: Sampled]
  | ['progress', done: number]
  | ['done', ...result: unknown[]]
  | ['failed', message: string];

const TYPES: Record<string, string> = {
  png: 'image/png',
  tif: 'image/tiff',
  tiff: 'image/tiff',
  json: 'application/json',
  geojson: 'application/geo+json',
  exr: 'image/x-exr',
  csv: 'text/csv',
  glb: 'model/gltf-binary',
  obj: 'model/obj',
};

/** Collects an export's files as blobs, which the browser can keep outside this worker's memory. */
class Files {
  readonly #files = new Map<string, { parts: Blob[]; size: number }>();

  write(name: string, offset: number, bytes: Uint8Array<ArrayBuffer>): void {
    const file = this.#files.get(name) ?? { parts: [], size: 0 };
    this.#files.set(name, file);
    const part = new Blob([bytes]);
    if (offset === file.size) {
      file.parts.push(part);
    } else {
      const whole = new Blob(file.parts);
      file.parts = [whole.slice(0, offset), part, whole.slice(offset + part.size)];
    }
    file.size = Math.max(file.size, offset + part.size);
  }

  list(): { name: string; blob: Blob }[] {
    return Array.from(this.#files, ([name, { parts }]) => {
      const type = TYPES[name.slice(name.lastIndexOf('.') + 1).toLowerCase()];
      return { name, blob: new Blob(parts, { type: typeof type === 'string' ? type : 'application/octet-stream' }) };
    });
  }
}

/** Returns the function that takes orders. Samples must be delivered in the order in which they were asked for. */
export function connect(report: (message: Report) => void): (order: Order) => void {
  const waiting: { resolve: (buffers: ArrayBuffer[]) => void; reject: () => void }[] = [];
  let stopped = false;

  async function runExport(settings: string, options: string): Promise<unknown[]> {
    const files = new Files();
    const sidecar = await exportFiles(settings, options, {
      write: files.write.bind(files),
      progress: (done: number) => report(['progress', done]),
      sample: (region: Float64Array, what: Sampled) =>
        new Promise((resolve, reject) => {
          if (stopped) return reject();
          waiting.push({ resolve, reject });
          report(['sample', region, what]);
        }),
    });
    const list = files.list();
    // A blob that the browser had no room for looks whole until it is read.
    await Promise.all(list.map(({ blob }) => blob.slice(-1).arrayBuffer())).catch(() => {
      throw new Error('the browser has no room for files this large; export fewer samples, or use the program');
    });
    return [JSON.parse(sidecar), list];
  }

  return async (order) => {
    try {
      if (order[0] === 'decode') report(['done', ...decodeImage(order[1], order[2], new Uint8Array(order[3]))]);
      if (order[0] === 'export') report(['done', ...(await runExport(order[1], order[2]))]);
      if (order[0] === 'samples') waiting.shift()?.resolve(order.slice(1) as ArrayBuffer[]);
      if (order[0] === 'stop') {
        stopped = true;
        for (const { reject } of waiting.splice(0)) reject();
      }
    } catch (error) {
      const trapped = error instanceof WebAssembly.RuntimeError;
      const crash = `the file is damaged, or too large for the memory here (${causeOf(error)})`;
      report(['failed', trapped ? crash : (error as Error).message]);
    }
  };
}

/** What the worker calls once the wasm has loaded. */
export function serveCodecs(): void {
  const take = connect(postToParent);
  listenToParent((order) => take(order as Order));
  postToParent(['started']);
}
