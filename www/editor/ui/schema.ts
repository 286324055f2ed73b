// world.schema.json, from which the controls take their kinds, ranges, units and help.
import { request } from '../../engine/request.ts';

/** As much of JSON Schema as the settings use. */
export interface Schema {
  type: string | string[];
  description?: string | undefined;
  default?: unknown;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  pattern?: string;
  enum?: string[];
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  properties?: Record<string, Schema>;
}

const UNITS: [RegExp, string][] = [
  [/°C per kilometre/, '°C/km'],
  [/in °C/, '°C'],
  [/square kilometres/, 'km²'],
  [/in degrees/, '°'],
  [/^The hour/, 'h'],
  [/in metres a second/, 'm/s'],
  [/^Metres|(, in|many) metres|x and z in metres/, 'm'],
];

const SPELLINGS: Record<string, string> = { fbm: 'fBm', lod: 'LOD', 'terrain-rgb': 'Terrain-RGB' };

export async function loadSchema(): Promise<Schema> {
  return (await request(new URL('./world.schema.json', import.meta.url))).json();
}

/** The description of the setting at a dotted path. */
export function schemaAt(root: Schema, path: string): Schema {
  return path.split('.').reduce((parent, key) => {
    const child = parent.items ?? parent.properties?.[key];
    if (!child) throw new Error(`world.schema.json has no ${path}`);
    return child;
  }, root);
}

export function unitOf({ description = '' }: Schema): string {
  return UNITS.find(([words]) => words.test(description))?.[1] ?? '';
}

/** `afterErosion` and `low-poly` as "After erosion" and "Low poly". */
export function labelOf(name: string): string {
  if (name in SPELLINGS) return SPELLINGS[name] as string;
  const plain = name.replace(/[A-Z]/g, ' $&').replaceAll('-', ' ').toLowerCase();
  const words = plain.replace('color', 'colour').replace('center', 'centre');
  return words.charAt(0).toUpperCase() + words.slice(1);
}
