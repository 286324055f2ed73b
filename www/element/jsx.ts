import type { WorldSettings } from '#settings';
import type { Controls, Draw, Labels, Quality, Threading, View } from './types.ts';

type Numeric = number | `${number}`;

export interface TerrainAttributes {
  src?: string;
  settings?: string | WorldSettings;
  preset?: string;
  seed?: string | number;
  view?: string | View;
  controls?: Controls;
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

/** Each JSX runtime has its own types for `ref`, `style`, children and handlers, so those are left open. */
export type TagProps<Attributes> = Attributes & { [name: string]: unknown };
