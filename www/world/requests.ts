// Turns the core's requests into promises that can be aborted and watched.
import type { Request, WorldCore } from '#wasm/view';
import type { CallOptions, WaterMesh } from './types.ts';

/** Bits that name the arrays of `WorldCore.sample`, in the order in which it gives them. */
export const Channel = { heights: 1, positions: 2, normals: 4, colors: 8, indices: 32, map: 256 } as const;
export const VERTICES = Channel.positions | Channel.normals | Channel.colors;

type Listener<T> = (error: string | undefined, done: number, value: T, index: number) => void;

/** Starts a request, and resolves to its last part's value. Each part's value also goes to `onPart`. */
export function request<T>(
  { signal, priority = 'normal', onProgress }: CallOptions,
  start: (priority: string, listener: Listener<T>) => Request,
  onPart?: (value: T, index: number) => void,
): Promise<T> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    let open = true;
    const close = () => {
      if (open) running.free();
      open = false;
      signal?.removeEventListener('abort', abort);
    };
    const fail = (reason: unknown) => {
      close();
      reject(reason);
    };
    const abort = () => fail(signal?.reason);

    const running = start(String(priority), (error, done, value, index) => {
      if (!open) return;
      try {
        if (error !== undefined) throw new Error(error);
        onPart?.(value, index);
        onProgress?.(done);
        if (done < 1) return;
        close();
        resolve(value);
      } catch (thrown) {
        fail(thrown);
      }
    });
    signal?.addEventListener('abort', abort);
  });
}

/** One buffer for each of `channels`. */
export function sample<Buffers extends ArrayBuffer[]>(
  core: WorldCore,
  region: Float64Array,
  channels: number,
  options: CallOptions,
  heights?: Float32Array,
): Promise<Buffers> {
  return request(options, (priority, listener) => core.sample(region, channels, heights, priority, listener));
}

/** The props of a region in strips from north to south, each put through `read` as it arrives. */
export async function propStrips<T>(
  core: WorldCore,
  region: Float64Array,
  options: CallOptions,
  read: (records: ArrayBuffer) => T,
): Promise<T[]> {
  const strips: T[] = [];
  await request<ArrayBuffer>(
    options,
    (priority, listener) => core.props(region, priority, listener),
    (records, index) => {
      strips[index] = read(records);
    },
  );
  return strips;
}

/** The buffer of the reaches that touch a square, given as its corner and its extent. */
export function riverBuffers(core: WorldCore, [x = 0, z = 0, extent = 0]: Iterable<number>, options: CallOptions) {
  return request<[ArrayBuffer]>(options, (...call) => core.rivers(x, z, extent, ...call));
}

export async function waterMesh(
  core: WorldCore,
  region: Float64Array,
  options: CallOptions,
): Promise<WaterMesh | null> {
  type Buffers = [ArrayBuffer, ArrayBuffer, ArrayBuffer];
  const [positions, flow, indices] = await request<Buffers>(options, (...call) => core.waterMesh(region, ...call));
  if (indices.byteLength === 0) return null;
  return { positions: new Float32Array(positions), flow: new Float32Array(flow), indices: new Uint32Array(indices) };
}
