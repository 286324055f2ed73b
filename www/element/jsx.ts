import type { WorldSettings } from '#settings';
import type { Controls, Draw, Gestures, Labels, Quality, TerrainEventMap, Threading, View } from './types.ts';

type Numeric = number | `${number}`;

/** React 19 listens to a custom element's event by `on` and its exact name, as in `onviewchange`. */
type Handlers = { [Type in keyof TerrainEventMap as `on${Type}`]?: (event: TerrainEventMap[Type]) => void };

export interface TerrainAttributes extends Handlers {
  src?: string;
  settings?: string | WorldSettings;
  preset?: string;
  seed?: string | number;
  view?: string | View;
  controls?: Controls;
  gestures?: Gestures;
  fov?: Numeric;
  draw?: Draw;
  quality?: Quality;
  detail?: Numeric;
  'max-fps'?: Numeric;
  speed?: Numeric;
  autoplay?: boolean;
  loading?: 'lazy' | 'eager';
  poster?: string;
  alt?: string;
  workers?: Numeric;
  threading?: Threading;
  room?: string;
  labels?: string | Labels;
}

export interface StopAttributes {
  view?: string;
  fly?: Numeric;
  hold?: Numeric;
  time?: Numeric;
  settings?: string;
  draw?: Draw;
}

/** Each JSX runtime has its own types for `ref`, `style`, children and other handlers, so those are left open. */
export type TagProps<Attributes> = Attributes & { [name: string]: unknown };
