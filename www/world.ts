// The terrain as data, for a page, a worker or Node. It needs no DOM and no GL.
import type { ExpandedSettings, WorldSettings } from '#settings';
import type { Draft, WorldCore } from '#wasm/view';
import { type Engine, loadEngine } from './engine/index.ts';
import { Channel, checkOptions, propStrips, request, sample, VERTICES } from './world/requests.ts';
import { MeshStream } from './world/stream.ts';
import type * as types from './world/types.ts';

export type * from './world/types.ts';
export type { ExpandedSettings, WorldSettings };

const REGION = ['x', 'z', 'size', 'spacing'];
/** Numbers for each prop from `WorldCore.props`. */
const PROP = 9;

/** What a world hands down to those that are made from it. */
interface Origin {
  engine: Engine;
  inline: boolean;
  baseUrl: string | URL | undefined;
}

const vector = ([x = 0, y = 0, z = 0]: Iterable<number>): types.Vector => ({ x, y, z });

const numbers = (given: types.VectorLike): number[] =>
  ('x' in given ? [given.x, given.y, given.z] : [given[0], given[1], given[2]]).map(Number);

function freeze<T>(value: T): T {
  if (typeof value === 'object' && value) Object.values(Object.freeze(value)).forEach(freeze);
  return value;
}

/** An endless terrain. Lengths are metres; x is east, y up and z south. */
export class World {
  readonly #origin: Origin;
  readonly #core: WorldCore;
  /** Ends each stream. */
  readonly #streams = new Set<() => void>();
  /** The world itself until it is disposed of, and each export under way. */
  #users = 1;
  #disposed = false;
  #settings: ExpandedSettings | undefined;

  private constructor(origin: Origin, core: WorldCore) {
    this.#origin = origin;
    this.#core = core;
  }

  /** Makes a world from settings, given as an object or as JSON, and loads the images that they name. */
  static async create(settings: WorldSettings | string = {}, options: types.WorldOptions = {}): Promise<World> {
    checkOptions(options, ['workers', 'baseUrl']);
    const { workers, baseUrl } = options;
    const inline = workers === 0;
    const engine = await loadEngine(inline ? {} : { workers });
    return World.#finish({ engine, inline, baseUrl }, new engine.Draft(settings, inline), options);
  }

  /** Validates settings and spells them out, without loading their images. */
  static async expand(settings: WorldSettings | string): Promise<ExpandedSettings> {
    return (await loadEngine()).expandSettings(settings);
  }

  static async #finish(origin: Origin, draft: Draft, options: types.CallOptions): Promise<World> {
    try {
      const images = draft.missingImages();
      if (images.some(Boolean)) await (await import('./world/images.ts')).loadImages(draft, images, origin, options);
      options.onProgress?.(1);
      options.signal?.throwIfAborted();
      return new World(origin, draft.finish());
    } finally {
      draft.free();
    }
  }

  /** A new world with `changes`, such as `{ 'layers.0.octaves': 3 }`. It reuses this one's decoded images. */
  async updated(changes: Record<string, unknown>, options: types.CallOptions = {}): Promise<World> {
    return World.#finish(this.#origin, this.core.updated(changes), options);
  }

  /** @internal */
  get core(): WorldCore {
    if (this.#disposed) throw new Error('This world has been disposed of');
    return this.#core;
  }

  /** Every setting, spelled out and frozen. Saved as JSON, they give the same world in every later release. */
  get settings(): ExpandedSettings {
    this.#settings ??= freeze(this.core.settings() as ExpandedSettings);
    return this.#settings;
  }

  /** The kinds of ground, in the order of a splat map's channels. */
  get materials(): ExpandedSettings['materials'] {
    return this.settings.materials;
  }

  /** The height of the sea, or `null` if there is none. */
  get seaLevel(): number | null {
    return this.core.seaLevel() ?? null;
  }

  /** Heights that the ground never leaves. */
  get heightRange(): { min: number; max: number } {
    const [min = 0, max = 0] = this.core.heightRange();
    return { min, max };
  }

  heightAt(x: number, z: number): number {
    return this.core.heightAt(x, z);
  }

  /** The heights at `[x0, z0, x1, z1, …]` or `[[x0, z0], …]`, several times faster than one by one. */
  heightsAt(xzPairs: ArrayLike<number> | readonly (readonly [number, number])[]): Float32Array {
    if (typeof xzPairs?.length !== 'number') throw new TypeError('Expected an array of x, z pairs');
    // The glue copies from any array of numbers.
    return this.core.heightsAt((Array.isArray(xzPairs[0]) ? (xzPairs as []).flat() : xzPairs) as Float64Array);
  }

  normalAt(x: number, z: number): types.Vector {
    return vector(this.core.normalAt(x, z));
  }

  /** The name of the strongest of the `materials` at a point. */
  materialAt(x: number, z: number): string {
    return this.materials[this.core.materialAt(x, z)]?.name ?? '';
  }

  /** The view that the element opens with. */
  scenicView(): types.ScenicView {
    const [x = 0, y = 0, z = 0, heading = 0, pitch = 0] = this.core.scenicView();
    return { x, y, z, height: y - Math.max(this.heightAt(x, z), this.seaLevel ?? -Infinity), heading, pitch };
  }

  /** Where a ray first meets the ground, or `null`. The sea does not stop it. */
  raycast(origin: types.VectorLike, direction: types.VectorLike, maxDistance = Infinity): types.Vector | null {
    const hit = this.core.raycast(Float64Array.of(...numbers(origin), ...numbers(direction)), maxDistance);
    return hit ? vector(hit) : null;
  }

  /** `size²` heights, in rows from north to south. Each is exactly what `heightAt` gives there. */
  async heightmap(options: types.Region & types.CallOptions): Promise<Float32Array<ArrayBuffer>> {
    const [heights] = await sample<[ArrayBuffer]>(this.core, this.#region(options, REGION), Channel.heights, options);
    return new Float32Array(heights);
  }

  /** The ground as triangles. */
  async mesh(options: types.MeshOptions): Promise<types.Mesh> {
    const region = this.#region(options, [...REGION, 'heights']);
    const { heights } = options;
    if (heights !== undefined && !(heights instanceof Float32Array))
      throw new TypeError('heights must be a Float32Array');
    type Buffers = [ArrayBuffer, ArrayBuffer, ArrayBuffer, ArrayBuffer];
    const buffers = await sample<Buffers>(this.core, region, VERTICES | Channel.indices, options, heights);
    return {
      positions: new Float32Array(buffers[0]),
      normals: new Float32Array(buffers[1]),
      colors: new Float32Array(buffers[2]),
      indices: new Uint32Array(buffers[3]),
    };
  }

  /** The trees and rocks that stand in a region. Those on its eastern and southern edge belong to the next one. */
  async props(options: types.Region & types.CallOptions): Promise<types.Prop[]> {
    const kinds: types.Prop['kind'][] = this.#origin.engine.propKinds();
    const strips = await propStrips(this.core, this.#region(options, REGION), options, (buffer) => {
      const records = new Float64Array(buffer);
      let next = 0;
      const take = () => records[next++] as number;
      return Array.from({ length: records.length / PROP }, () => ({
        kind: kinds[take()],
        x: take(),
        y: take(),
        z: take(),
        scale: take(),
        heading: take(),
        color: [take(), take(), take()],
      })) as types.Prop[];
    });
    return ([] as types.Prop[]).concat(...strips);
  }

  /** A walk over gentle, dry ground, or `null` if there is none. */
  async route(from: types.Point, to: types.Point, options: types.CallOptions = {}): Promise<types.Vector[] | null> {
    checkOptions(options, []);
    const ends = Float64Array.of(from.x, from.z, to.x, to.z);
    const points = await request<Float64Array | undefined>(options, (...call) => this.core.route(ends, ...call));
    return points ? Array.from({ length: points.length / 3 }, (_, at) => vector(points.subarray(3 * at))) : null;
  }

  /** Crack-free meshes around a moving position, finer the nearer they are. Nothing happens before `update`. */
  stream(options: types.StreamOptions): types.Stream {
    checkOptions(options, ['distance', 'size', 'spacing', 'onAdd', 'onRemove']);
    const { distance = 4000, size = 33, spacing = 1, onAdd } = options;
    if (typeof onAdd !== 'function') throw new TypeError('onAdd must be a function');
    const { core } = this;
    const layout = new this.#origin.engine.StreamLayout(distance, size, spacing);
    const stream = new MeshStream(core, layout, Math.min((size - 1) * spacing, distance) / 4, options);
    const end = () => stream.dispose();
    this.#streams.add(end);
    stream.stopped.addEventListener('abort', () => this.#streams.delete(end));
    return stream;
  }

  /** Encodes a region as files, exactly as the `endless-terrain` program does. */
  async export(options: types.ExportOptions = {}): Promise<types.ExportResult> {
    checkOptions(options, [...REGION, ...'format for maps extent center range tiles tile name'.split(' ')]);
    const { core, settings } = this;
    this.#users++;
    try {
      return await (await import('./world/export.ts')).exportFiles(core, settings, this.#origin.inline, options);
    } finally {
      this.#release();
    }
  }

  /** Frees the world and ends its streams. Calls that are under way still finish. */
  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    for (const end of this.#streams) end();
    this.#release();
  }

  #release(): void {
    if (--this.#users === 0) this.#core.free();
  }

  #region(options: types.Region, known: string[]): Float64Array {
    checkOptions(options, known);
    const { x = 0, z = 0, size, spacing = 1 } = options;
    return this.#origin.engine.region(x, z, size, spacing);
  }
}
