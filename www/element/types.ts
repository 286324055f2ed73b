// The types of the element's public interface. Units are metres and degrees.

export type Controls = 'fly' | 'walk' | 'orbit' | 'none';
export type Draw = 'shaded' | 'noise' | 'color' | 'mesh' | 'lod';
export type Gestures = 'cooperative' | 'greedy';
export type Quality = 'auto' | 'low' | 'medium' | 'high';
export type Threading = 'single' | 'net' | 'split';

/** Interface text by name, such as `{ reset: 'Ansicht zurücksetzen' }`. */
export type Labels = Record<string, string>;

/** New values for settings by path, such as `{ 'layers.0.octaves': 3 }`. */
export type Changes = Record<string, unknown>;

/** `x` is east, `y` up and `z` south. */
export interface Position {
  x: number;
  y: number;
  z: number;
}

/** A place on the map. Without `y` it lies on the ground or the water. */
export interface Place {
  x: number;
  y?: number;
  z: number;
}

/** A point of the viewport, as `clientX` and `clientY` give it. */
export interface Projection {
  x: number;
  y: number;
  /** Whether it is inside the picture, and no hill hides it. */
  visible: boolean;
}

export interface FlyOptions {
  /** Seconds; by default, a time that suits the distance. */
  duration?: number;
}

/** Where the eye is, and where it looks. */
export interface View {
  x: number;
  z: number;
  /** Above the ground or the water. */
  height?: number;
  /** Absolute, in place of `height`. */
  y?: number;
  /** Clockwise from north. */
  heading?: number;
  /** Negative looks down. */
  pitch?: number;
}

export interface Stats {
  /** What computes the terrain; null until the element has loaded. */
  pool: 'rayon' | 'workers' | 'inline' | null;
  /** Why it is that pool. */
  poolReason: string;
  workers: number;
  /** Drawn so far. */
  frames: number;
  /** Resident. */
  chunks: number;
  /** Chunks asked for that have not arrived. */
  pending: number;
  triangles: number;
  drawCalls: number;
  /** Wasm and GPU memory. */
  bytes: number;
  /** Script time of the last frame. */
  frameMs: number;
  /** The size of the last frame in pixels. */
  width: number;
  height: number;
}

export interface Problem {
  /** A stable name for the kind of problem, such as `settings` or `webgl`. */
  code: string;
  message: string;
}

export interface TerrainEventMap {
  /** The first terrain is drawn. */
  load: CustomEvent<null>;
  /** `progress` is the share of the view that has arrived, from 0 to 1. */
  progress: CustomEvent<{ progress: number }>;
  /** `world` and `settings` are new. */
  worldchange: CustomEvent<null>;
  viewchange: CustomEvent<{ source: 'user' | 'script' | 'tour'; view: Required<View> }>;
  tourstop: CustomEvent<{ index: number }>;
  /** The reader clicked or tapped this place. No drag or button sends it. */
  groundclick: CustomEvent<Position>;
  /** The reader asked to walk to this place. Cancel the event to do something else with it. */
  walkrequest: CustomEvent<Position>;
  error: CustomEvent<Problem>;
}
