// The terrain as data, for a page, a worker or Node. It needs no DOM and no GL.
import type { ExpandedSettings, WorldSettings } from '#settings';
import type { WorldBuilder, WorldCore } from '#wasm/view';
import { type Engine, loadEngine } from './engine/index.ts';
import * as calls from './world/calls.ts';
import type * as types from './world/types.ts';

export type {} from './engine/files.ts';
export type * from './world/types.ts';
export type { ExpandedSettings, WorldSettings };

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
  readonly #context: Origin & calls.CallContext;
  /** The world itself until it is disposed of, and each call under way. */
  #users = 1;
  #disposed = false;
  #settings: ExpandedSettings | undefined;

  private constructor(origin: Origin, core: WorldCore) {
    this.#context = { ...origin, core, streams: new Set() };
  }

  /** Makes a world from settings, given as an object or as JSON, and loads the images that they name. */
  static async create(settings: WorldSettings | string = {}, options: types.WorldOptions = {}): Promise<World> {
    calls.checkOptions(options, ['workers', 'baseUrl']);
    const { workers, baseUrl } = options;
    const inline = workers === 0;
    const engine = await loadEngine(inline ? {} : { workers });
    return World.createOn({ engine, inline, baseUrl }, [settings], options);
  }

  /** @internal For the element. Later sources win. */
  static async createOn(origin: Origin, sources: unknown[], options: types.CallOptions): Promise<World> {
    return World.#finish(origin, new origin.engine.WorldBuilder(sources, origin.inline), options);
  }

  /** Validates settings and spells them out, without loading their images. */
  static async expand(settings: WorldSettings | string): Promise<ExpandedSettings> {
    return (await loadEngine()).expandSettings(settings, []);
  }

  static async #finish(origin: Origin, builder: WorldBuilder, options: types.CallOptions): Promise<World> {
    try {
      if (builder.missingImages().length)
        await (await import('./world/images.ts')).loadImages(builder, origin, options);
      options.onProgress?.(1);
      options.signal?.throwIfAborted();
      return new World(origin, builder.finish());
    } finally {
      builder.free();
    }
  }

  /** A new world with `changes`, such as `{ 'layers.0.octaves': 3 }`. It reuses this one's decoded images. */
  async updated(changes: Record<string, unknown>, options: types.UpdateOptions = {}): Promise<World> {
    calls.checkOptions(options, ['imagesFrom']);
    return this.updatedInTurn([changes], options);
  }

  /** @internal Several objects of changes, of which only the result has to be valid. */
  updatedInTurn(updates: Record<string, unknown>[], options: types.UpdateOptions = {}): Promise<World> {
    const lender = options.imagesFrom?.core;
    const builder = this.core.updated(updates);
    if (lender) builder.borrowImages(lender);
    return World.#finish(this.#context, builder, options);
  }

  /** @internal */
  get core(): WorldCore {
    this.#checkAlive();
    return this.#context.core;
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

  /** Where each of the settings' images lies, and what was found in its file. */
  get images(): types.PlacedImage[] {
    return this.core.images();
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

  /** What the ground is like at a point. */
  surfaceAt(x: number, z: number): types.Surface {
    const [height = 0, slope = 0, moisture = 0, temperature = 0, drainage = 0, inBiome = -1, ofMaterial = 0] =
      this.core.surfaceAt(x, z);
    const [biome, material] = [this.settings.biomes[inBiome]?.name ?? null, this.materials[ofMaterial]?.name ?? ''];
    return { height, slope, moisture, temperature, drainage, biome, material };
  }

  /** The sea, lake or river over a point, or `null` on dry ground. */
  waterAt(x: number, z: number): types.Water | null {
    const [number = -1, level = 0, depth = 0, east = 0, south = 0] = this.core.waterAt(x, z) ?? [];
    const kind = (['sea', 'lake', 'river'] as const)[number];
    return kind ? { kind, level, depth, flow: { x: east, z: south } } : null;
  }

  /** The whole reaches of river that touch a square. */
  rivers(options: types.Square & types.CallOptions): Promise<types.Reach[]> {
    return this.#call(() => calls.rivers(this.#context, options));
  }

  /** Dry places that are flat over a radius, best first. */
  find(options: types.FindOptions = {}): Promise<types.Vector[]> {
    return this.#call(() => calls.find(this.#context, options));
  }

  /** A shaded relief map with its water, as RGBA bytes for an `ImageData`. */
  map(options: types.Region & types.CallOptions): Promise<Uint8ClampedArray<ArrayBuffer>> {
    return this.#call(() => calls.map(this.#context, options));
  }

  /** `scenicView`, searched for on the pool. That call then returns at once. */
  findScenicView(options: types.CallOptions = {}): Promise<types.ScenicView> {
    return this.#call(() => calls.findScenicView(this.#context, options));
  }

  /** The view that the element opens with. The first call searches for it, on this thread. */
  scenicView(): types.ScenicView {
    return calls.scenicView(this.core);
  }

  /** Where a ray first meets the ground, or `null`. Water does not stop it. */
  raycast(origin: types.VectorLike, direction: types.VectorLike, maxDistance = Infinity): types.Vector | null {
    const hit = this.core.raycast(Float64Array.of(...numbers(origin), ...numbers(direction)), maxDistance);
    return hit ? vector(hit) : null;
  }

  /** `size²` heights, in rows from north to south. Each is exactly what `heightAt` gives there. */
  heightmap(options: types.HeightmapOptions): Promise<Float32Array<ArrayBuffer>> {
    return this.#call(() => calls.heightmap(this.#context, options));
  }

  /** The ground as triangles. */
  mesh(options: types.MeshOptions): Promise<types.Mesh> {
    return this.#call(() => calls.mesh(this.#context, options));
  }

  /** The trees and rocks that stand in a region. Those on its eastern and southern edge belong to the next one. */
  props(options: (types.Region | types.Square) & types.CallOptions): Promise<types.Prop[]> {
    return this.#call(() => calls.props(this.#context, options));
  }

  /** A walk over gentle ground that crosses no water but brooks, or `null` if none is found. */
  route(from: types.Point, to: types.Point, options: types.CallOptions = {}): Promise<types.Vector[] | null> {
    return this.#call(() => calls.route(this.#context, from, to, options));
  }

  /** Encodes a region as files, exactly as the `endless-terrain` program does. */
  export(options: types.ExportOptions = {}): Promise<types.ExportResult> {
    return this.#call(() => calls.exportFiles(this.#context, options));
  }

  /** Crack-free meshes around a moving position, finer the nearer they are. Nothing happens before `update`. */
  stream(options: types.StreamOptions): types.Stream {
    this.#checkAlive();
    return calls.stream(this.#context, options);
  }

  /** Frees the world and ends its streams. Calls that are under way still finish. */
  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    this.#release();
  }

  async #call<T>(call: () => T | Promise<T>): Promise<T> {
    this.#checkAlive();
    this.#users++;
    try {
      return await call();
    } finally {
      this.#release();
    }
  }

  #checkAlive(): void {
    if (this.#disposed) throw new Error('This world has been disposed of');
  }

  #release(): void {
    if (this.#disposed) for (const stream of this.#context.streams) stream.dispose();
    if (--this.#users === 0) this.#context.core.free();
  }
}
