// The shapes that `World` takes and gives.
import type { World } from '../world.ts';

export interface Point {
  x: number;
  z: number;
}

export interface Vector {
  x: number;
  y: number;
  z: number;
}

/** A vector as three.js and Rapier have it, or as an array. */
export type VectorLike = Readonly<Vector> | ArrayLike<number>;

export type Priority = 'highest' | 'high' | 'normal' | 'low' | 'lowest';

/** What every asynchronous call takes. */
export interface CallOptions {
  /** Aborting it stops the work, and rejects the call with the signal's reason: an `AbortError` by default. */
  signal?: AbortSignal;
  /** The call's place in the queue that all worlds and widgets of the page share. */
  priority?: Priority;
  /** Told the fraction done, which rises to 1. */
  onProgress?: ((done: number) => void) | undefined;
}

export interface UpdateOptions extends CallOptions {
  /** A further world whose decoded images are reused. */
  imagesFrom?: World | undefined;
}

export interface WorldOptions extends CallOptions {
  /** The size of the page's pool, unless that is already in use. With 0 this world computes on the calling thread. */
  workers?: number;
  /** What the URLs of images are relative to. The default is the document, or in Node the working directory. */
  baseUrl?: string | URL;
}

/** A square of samples. */
export interface Region {
  /** The western edge, in metres; 0 by default. */
  x?: number;
  /** The northern edge, in metres; 0 by default. */
  z?: number;
  /** Samples along a side. */
  size: number;
  /** Metres between samples; 1 by default. */
  spacing?: number;
  /** Metres along a side, in place of `spacing`. */
  extent?: number;
}

/** A square of ground, by its north-west corner. */
export interface Square {
  x?: number;
  z?: number;
  /** Metres along a side. */
  extent: number;
}

export interface HeightmapOptions extends Region, CallOptions {
  /** An array of `size²` values to fill and resolve to. A new one can take longer to allocate than to fill. */
  into?: Float32Array<ArrayBuffer>;
}

export interface MeshOptions extends Region, CallOptions {
  /** A heightmap of the same region, which may have been edited, to build the mesh on. */
  heights?: Float32Array;
  /** Whether to give the water's surface too. */
  water?: boolean;
}

/** The vertices are those of the ground's mesh, and only the cells with water have triangles. */
export interface WaterMesh {
  positions: Float32Array<ArrayBuffer>;
  /** Metres a second east and south, for each vertex. */
  flow: Float32Array<ArrayBuffer>;
  indices: Uint32Array<ArrayBuffer>;
}

export interface Mesh {
  /** x, y, z of each vertex, in a heightmap's order. x and z are relative to the north-west one; y is the height. */
  positions: Float32Array<ArrayBuffer>;
  normals: Float32Array<ArrayBuffer>;
  /** Unlit linear RGB. */
  colors: Float32Array<ArrayBuffer>;
  /** Triangles, counter-clockwise from above. Cells split from north-east to south-west. */
  indices: Uint32Array<ArrayBuffer>;
  /** If it was asked for: the water's surface, or null where there is none. */
  water?: WaterMesh | null;
}

export interface Water {
  kind: 'sea' | 'lake' | 'river';
  /** The height of its surface. */
  level: number;
  depth: number;
  /** Metres a second. */
  flow: Point;
}

export interface Surface {
  height: number;
  /** In degrees. */
  slope: number;
  /** From 0 in a desert to 1. */
  moisture: number;
  /** In °C. */
  temperature: number;
  /** From 0 on crests to 1 in the beds of gullies. */
  drainage: number;
  /** The name of the last biome whose ranges hold the point. */
  biome: string | null;
  material: string;
}

/** A river from one junction or bend of its valley to the next. */
export interface Reach {
  /** The same in every call. */
  id: number;
  /** The reach that it flows into, or null at the sea or in a lake with no outlet. */
  next: number | null;
  /** Downstream. `y` is the water's surface, and `discharge` is in cubic metres a second. */
  points: (Vector & { width: number; discharge: number })[];
}

export interface FindOptions extends CallOptions {
  /** The middle of the search; the origin by default. */
  near?: Point;
  /** How many metres from there a place may lie; 5000 by default. */
  within?: number;
  /** How many metres around it are dry and flat; 10 by default. */
  radius?: number;
  /** In degrees; 10 by default. */
  maxSlope?: number;
  /** The lowest and highest that it may lie. */
  height?: [number, number];
  /** The most metres to the sea, a lake or a river. `true` means 100 beyond the radius. */
  nearWater?: number | boolean;
  /** How many places are wanted; 1 by default. */
  count?: number;
}

export interface Prop extends Vector {
  kind: 'conifer' | 'broadleaf' | 'palm' | 'shrub' | 'rock';
  /** Its height in metres. */
  scale: number;
  /** Degrees clockwise from north. */
  heading: number;
  /** Unlit linear RGB. */
  color: [number, number, number];
}

/** A camera, in the form that the element's `view` takes. */
export interface ScenicView extends Vector {
  /** Metres above the ground or the water. */
  height: number;
  heading: number;
  pitch: number;
}

/** One mesh of a stream. Chunks share arrays, so treat them as read-only. */
export interface Chunk extends Mesh, Point {
  /** Unique among the chunks that are present. */
  id: string;
  /** 0 is the finest, and each level doubles the spacing. */
  level: number;
  /** Vertices along a side. */
  size: number;
  spacing: number;
}

export interface StreamOptions extends CallOptions {
  /** Metres around the position that are covered; 4000 by default. */
  distance?: number;
  /** Vertices along the side of a chunk, an odd number; 33 by default. More gives more detail at a distance. */
  size?: number;
  /** Metres between vertices near the position; 1 by default. */
  spacing?: number;
  /** Whether each chunk comes with the water's surface. */
  water?: boolean;
  onAdd: (chunk: Chunk) => void;
  /** Given the same object as `onAdd` was. */
  onRemove?: (chunk: Chunk) => void;
}

export interface Stream {
  /** Moves the centre of detail; call it as often as you like. Resolves once the chunks have caught up. */
  update(position: Readonly<Point> | ArrayLike<number>): Promise<void>;
  /** Stops, and removes every chunk. */
  dispose(): void;
}

export type MapFormat =
  'normal' | 'color' | 'splat' | 'props' | 'map' | 'water' | 'flow' | 'slope' | 'moisture' | 'rivers';
export type ExportFormat = 'png16' | 'r16' | 'f32' | 'tiff' | MapFormat | 'glb' | 'obj';
export type GameEngine = 'unity' | 'unreal' | 'godot';

export interface ExportOptions extends Partial<Region>, CallOptions {
  /** `png16` by default. */
  format?: ExportFormat;
  /** Picks the format, row order and axes that an engine needs. */
  for?: GameEngine;
  /** Further maps of the same ground. */
  maps?: MapFormat[];
  /** The middle as `[x, z]`, in place of `x` and `z`. With none of them, the export is centred on the origin. */
  center?: [number, number];
  /** The heights that 0 and 65535 stand for; by default the export's own lowest and highest. */
  range?: [number, number];
  /** How many tiles of `size` there are, eastward and southward. */
  tiles?: [number, number];
  /** Exports this tile alone, counted from 0. */
  tile?: [number, number];
  /** The main file's name, from which the others are made; `terrain` by default. */
  name?: string;
}

/** The files of an export, and what the first tile's sidecar says. */
export interface ExportResult extends Required<Region> {
  /** The main file. */
  blob: Blob;
  /** Every file, the JSON sidecars included. */
  files: { name: string; blob: Blob }[];
  format: ExportFormat;
  /** The height range. In 16-bit files, 0 stands for `min` and 65535 for `max`. */
  min: number;
  max: number;
  /** Whether heights outside the given `range` were cut off. */
  clipped: boolean;
  firstRow: 'north' | 'south';
  byteOrder?: 'little';
  /** The materials in the order of the splat maps' channels. */
  materials?: string[];
  /** Samples along a side of the splat maps, where that is not `size`. */
  splatSize?: number;
  maps: ExportFormat[];
  /** The north-west sample of the first tile. */
  origin: [number, number];
  tile: [number, number];
  tiles: [number, number];
  for?: GameEngine;
  /** What to type into that engine's importer. */
  engineFields?: { field: string; value: string }[];
}

/** An image in its place. `x` and `z` are its north-west sample. */
export interface PlacedImage extends Point {
  /** Metres from the first column to the last. */
  extent: number;
  /** Metres from the first row to the last. */
  depth: number;
  /** Its lowest and highest height. */
  min: number;
  max: number;
  columns: number;
  rows: number;
  /** What was found in the file, for people. */
  description: string;
}
