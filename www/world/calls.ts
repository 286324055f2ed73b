// The calls of `World` that run on the pool.
import type { WorldCore } from '#wasm/view';
import type { Engine } from '../engine/index.ts';
import { Channel, propStrips, request, riverBuffers, sample, VERTICES, waterMesh } from './requests.ts';
import { MeshStream } from './stream.ts';
import type * as types from './types.ts';

const REGION = ['x', 'z', 'size', 'spacing', 'extent'];
const HEIGHTMAP = [...REGION, 'into'];
const EXPORT = [...REGION, 'format', 'for', 'maps', 'center', 'range', 'tiles', 'tile', 'name'];
/** Numbers for each prop from `WorldCore.props`. */
const PROP = 9;

/** The world that a call is made on. */
export interface CallContext {
  engine: Engine;
  core: WorldCore;
  inline: boolean;
  /** Its streams, which end with it. */
  streams: Set<types.Stream>;
}

/** Refuses an option that the call does not have, since a misspelt one would silently fall back to its default. */
export function checkOptions(options: object, own: string[]): void {
  const known = [...own, 'signal', 'priority', 'onProgress'];
  if (typeof options !== 'object' || !options) throw new TypeError(`Expected options: ${known.join(', ')}`);
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown) throw new TypeError(`There is no option "${unknown}"; the options are ${known.join(', ')}`);
}

function regionOf(engine: Engine, options: types.Region, known = REGION): Float64Array {
  checkOptions(options, known);
  const { x = 0, z = 0, size, spacing = 1, extent } = options;
  if (extent === undefined) return engine.region(x, z, size, spacing);
  if (options.spacing !== undefined) throw new TypeError('Give spacing or extent, not both');
  if (!(extent > 0 && extent < Infinity)) throw new RangeError(`extent is ${extent}, but must be a number above 0`);
  return engine.region(x, z, size, extent / Math.max(size - 1, 1));
}

/** Gives the numbers one after another. */
function reader(numbers: Float64Array): () => number {
  let next = 0;
  return () => numbers[next++] as number;
}

function vectors(numbers: Float64Array): types.Vector[] {
  const take = reader(numbers);
  return Array.from({ length: numbers.length / 3 }, () => ({ x: take(), y: take(), z: take() }));
}

function floats<T extends Float32Array>(name: string, array: T | undefined): T | undefined {
  if (array === undefined || array instanceof Float32Array) return array;
  throw new TypeError(`${name} must be a Float32Array`);
}

export async function heightmap({ engine, core }: CallContext, options: types.HeightmapOptions) {
  const region = regionOf(engine, options, HEIGHTMAP);
  const into = floats('into', options.into);
  const [heights] = await sample<[ArrayBuffer]>(core, region, Channel.heights, options, into);
  return into ?? new Float32Array(heights);
}

export async function mesh({ engine, core }: CallContext, options: types.MeshOptions): Promise<types.Mesh> {
  const region = regionOf(engine, options, [...REGION, 'heights', 'water']);
  const heights = floats('heights', options.heights);
  type Buffers = [ArrayBuffer, ArrayBuffer, ArrayBuffer, ArrayBuffer];
  const buffers = await sample<Buffers>(core, region, VERTICES | Channel.indices, options, heights);
  return {
    positions: new Float32Array(buffers[0]),
    normals: new Float32Array(buffers[1]),
    colors: new Float32Array(buffers[2]),
    indices: new Uint32Array(buffers[3]),
    ...(options.water && { water: await waterMesh(core, region, { ...options, onProgress: undefined }) }),
  };
}

export async function props({ engine, core }: CallContext, options: (types.Region | types.Square) & types.CallOptions) {
  const kinds: types.Prop['kind'][] = engine.propKinds();
  const strips = await propStrips(
    core,
    regionOf(engine, { ...('extent' in options && { size: 2 }), ...options } as types.Region),
    options,
    (buffer) => {
      const records = new Float64Array(buffer);
      const take = reader(records);
      return Array.from({ length: records.length / PROP }, () => ({
        kind: kinds[take()],
        x: take(),
        y: take(),
        z: take(),
        scale: take(),
        heading: take(),
        color: [take(), take(), take()],
      })) as types.Prop[];
    },
  );
  return ([] as types.Prop[]).concat(...strips);
}

export async function route({ core }: CallContext, from: types.Point, to: types.Point, options: types.CallOptions) {
  checkOptions(options, []);
  const ends = Float64Array.of(from.x, from.z, to.x, to.z);
  const points = await request<Float64Array | undefined>(options, (...call) => core.route(ends, ...call));
  return points ? vectors(points) : null;
}

export async function rivers({ core }: CallContext, options: types.Square & types.CallOptions): Promise<types.Reach[]> {
  checkOptions(options, ['x', 'z', 'extent']);
  const { x = 0, z = 0, extent = Number.NaN } = options;
  const take = reader(new Float64Array((await riverBuffers(core, [x, z, extent], options))[0]));
  const reaches = [];
  for (let id = take(); id !== undefined; id = take()) {
    const [next, length] = [take(), take()];
    const points = Array.from({ length }, () => ({
      x: take(),
      y: take(),
      z: take(),
      width: take(),
      discharge: take(),
    }));
    reaches.push({ id, next: Number.isNaN(next) ? null : next, points });
  }
  return reaches;
}

export async function find({ core }: CallContext, options: types.FindOptions): Promise<types.Vector[]> {
  checkOptions(options, ['near', 'within', 'radius', 'maxSlope', 'height', 'nearWater', 'count']);
  const { near = { x: 0, z: 0 }, within = 5000, radius = 10, maxSlope = 10, nearWater = false, count = 1 } = options;
  const { height = [-Infinity, Infinity] } = options;
  const toWater = typeof nearWater === 'boolean' ? (nearWater ? radius + 100 : Infinity) : nearWater;
  const numbers = Float64Array.of(near.x, near.z, within, radius, maxSlope, height[0], height[1], toWater, count);
  const [places] = await request<[ArrayBuffer]>(options, (...call) => core.find(numbers, ...call));
  return vectors(new Float64Array(places));
}

/** RGBA bytes of a shaded relief map. */
export async function map({ engine, core }: CallContext, options: types.Region & types.CallOptions) {
  const [pixels] = await sample<[ArrayBuffer]>(core, regionOf(engine, options), Channel.map, options);
  return new Uint8ClampedArray(pixels);
}

export function scenicView(core: WorldCore): types.ScenicView {
  const [x = 0, y = 0, z = 0, height = 0, heading = 0, pitch = 0] = core.scenicView();
  return { x, y, z, height, heading, pitch };
}

export async function findScenicView({ core }: CallContext, options: types.CallOptions) {
  checkOptions(options, []);
  await request(options, (_, listener) => core.findScenicView(listener));
  return scenicView(core);
}

export function stream({ engine, core, streams }: CallContext, options: types.StreamOptions): types.Stream {
  checkOptions(options, ['distance', 'size', 'spacing', 'water', 'onAdd', 'onRemove']);
  const { distance = 4000, size = 33, spacing = 1, onAdd } = options;
  if (typeof onAdd !== 'function') throw new TypeError('onAdd must be a function');
  const layout = new engine.StreamLayout(distance, size, spacing);
  const stream = new MeshStream(core, layout, Math.min((size - 1) * spacing, distance) / 4, options);
  streams.add(stream);
  stream.stopped.addEventListener('abort', () => streams.delete(stream));
  return stream;
}

export async function exportFiles({ core, inline }: CallContext, options: types.ExportOptions) {
  checkOptions(options, EXPORT);
  return (await import('./export.ts')).exportFiles(core, inline, options);
}
