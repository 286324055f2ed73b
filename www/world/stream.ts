// Keeps a set of chunks around a moving position. Each change is applied in one go, once all of its meshes are there,
// so the chunks that are present never overlap, leave a hole or show a crack.
import type { StreamLayout, WorldCore } from '#wasm/view';
import { sample, VERTICES, waterMesh } from './requests.ts';
import type { Chunk, Point, Stream, StreamOptions } from './types.ts';

/** Numbers for each piece from `StreamLayout.pieces`. */
const PIECE = 11;

type Vertices = Omit<Chunk, 'id' | 'indices'>;

export class MeshStream implements Stream {
  readonly #core: WorldCore;
  readonly #layout: StreamLayout;
  readonly #options: StreamOptions;
  /** Metres to move before the chunks are chosen again, so that hovering on a border changes nothing. */
  readonly #slack: number;
  readonly #stop = new AbortController();
  readonly #indices: Uint32Array<ArrayBuffer>[] = [];
  /** The chunks that are present, by place. A place keeps its vertices when only its seams change. */
  #chunks = new Map<string, Chunk>();
  #centre: Point | undefined;
  /** The pieces for the newest position, until work on them starts. */
  #waiting: Float64Array | undefined;
  #latest: Promise<void> = Promise.resolve();

  constructor(core: WorldCore, layout: StreamLayout, slack: number, options: StreamOptions) {
    [this.#core, this.#layout, this.#slack, this.#options] = [core, layout, slack, options];
    options.signal?.addEventListener('abort', () => this.dispose(), { signal: this.#stop.signal });
    if (options.signal?.aborted) this.dispose();
  }

  /** Aborted when the stream is disposed of. */
  get stopped(): AbortSignal {
    return this.#stop.signal;
  }

  update(position: Readonly<Point> | ArrayLike<number>): Promise<void> {
    if (this.stopped.aborted) return Promise.resolve();
    const { x, z } = 'x' in position ? position : { x: Number(position[0]), z: Number(position[position.length - 1]) };
    if (this.#centre && Math.hypot(x - this.#centre.x, z - this.#centre.z) < this.#slack) return this.#latest;

    const queued = this.#waiting !== undefined;
    this.#waiting = this.#layout.pieces(x, z);
    this.#centre = { x, z };
    const next = () => this.#catchUp();
    if (!queued) this.#latest = this.#latest.then(next, next);
    return this.#latest;
  }

  dispose(): void {
    if (this.stopped.aborted) return;
    this.#stop.abort();
    this.#layout.free();
    for (const place of this.#chunks.keys()) this.#remove(place);
  }

  async #catchUp(): Promise<void> {
    const pieces = this.#waiting;
    this.#waiting = undefined;
    if (!pieces || this.stopped.aborted) return;
    try {
      const wanted = await this.#gather(pieces);
      for (const [place, chunk] of this.#chunks) if (wanted.get(place) !== chunk) this.#remove(place);
      for (const [place, chunk] of wanted) {
        if (this.#chunks.has(place) || this.stopped.aborted) continue;
        this.#chunks.set(place, chunk);
        this.#options.onAdd(chunk);
      }
    } catch (error) {
      this.#centre = undefined;
      // Updates are seldom awaited, so being disposed of is no failure.
      if (!this.stopped.aborted) throw error;
    }
  }

  #remove(place: string): void {
    const chunk = this.#chunks.get(place);
    this.#chunks.delete(place);
    if (chunk) this.#options.onRemove?.(chunk);
  }

  async #gather(pieces: Float64Array): Promise<Map<string, Chunk>> {
    // One signal for each request: Node warns when a signal has many listeners.
    const requests: AbortController[] = [];
    const abort = () => {
      for (const request of requests) request.abort();
    };
    const count = pieces.length / PIECE;
    let ready = 0;
    const chunks = Array.from({ length: count }, async (_, index): Promise<[string, Chunk]> => {
      const piece = pieces.subarray(index * PIECE, (index + 1) * PIECE);
      const [level = 0, seams = 0, x = 0, z = 0] = piece;
      const place = `${level}/${x}/${z}`;
      const [id, present] = [`${place}/${seams}`, this.#chunks.get(place)];
      this.#indices[seams] ??= this.#layout.indices(seams) as Uint32Array<ArrayBuffer>;
      const indices = this.#indices[seams];
      const vertices = present ?? { level, x, z, ...(await this.#fetch(piece.subarray(4), requests)) };
      this.#options.onProgress?.(++ready / count);
      return [place, present?.id === id ? present : { ...vertices, id, indices }];
    });
    this.stopped.addEventListener('abort', abort);
    try {
      return new Map(await Promise.all(chunks));
    } finally {
      this.stopped.removeEventListener('abort', abort);
    }
  }

  async #fetch(region: Float64Array, requests: AbortController[]): Promise<Omit<Vertices, 'level' | 'x' | 'z'>> {
    const request = new AbortController();
    requests.push(request);
    const options = { priority: this.#options.priority, signal: request.signal };
    const buffers = await sample<[ArrayBuffer, ArrayBuffer, ArrayBuffer]>(this.#core, region, VERTICES, options);
    const [, , spacing = 0, , , size = 0] = region;
    return {
      size,
      spacing,
      positions: new Float32Array(buffers[0]),
      normals: new Float32Array(buffers[1]),
      colors: new Float32Array(buffers[2]),
      ...(this.#options.water && { water: await waterMesh(this.#core, region, options) }),
    };
  }
}
