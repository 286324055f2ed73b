// The types of a session's public interface. Units are metres, degrees and seconds.
import type { Place } from '../element/types.ts';

export interface NewTraveller extends Place {
  /** Metres a second, from 0.1 to 500; 5 by default. */
  speed?: number;
  /** `#rgb` or `#rrggbb`. */
  color?: string;
}

export interface Traveller extends Place {
  id: number;
  heading: number;
  color: string;
  /** How many it has left. */
  tasks: number;
  /** Where its last walk ends, if it has one left. */
  goal: Place | null;
}

export interface Flag extends Place {
  color: string;
}

/** Walk somewhere by a route that is found now, follow given points straight, stand still, or plant a flag. */
export type Task = { walk: Place } | { path: Place[] } | { wait: number } | { flag: true };

export interface Person {
  id: number;
  name: string;
  color: string;
  view: { x: number; y: number; z: number; heading: number; pitch: number };
  /** The index of the tour's stop that they are at or heading for. */
  stop: number | null;
  /** Whether they have reached it. */
  arrived: boolean;
  /** Whether it is this page. */
  self: boolean;
  presenting: boolean;
}

/** `refused` is final; from `offline` the session connects again by itself. */
export type Status = 'starting' | 'local' | 'replaying' | 'online' | 'offline' | 'refused';

/** The hash of the state after a tick. */
export interface Checkpoint {
  tick: number;
  hash: string;
}

export interface ReplayOptions {
  /** A multiple of real time, from 0.01 to `Infinity`; 1 by default. */
  speed?: number;
  /** Holds each message between layers back for up to this many milliseconds, to show that timing does not matter. */
  maxDelay?: number;
}
