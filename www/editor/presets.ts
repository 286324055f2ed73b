// The presets, spelled out by the engine.
import type { ExpandedSettings } from '#settings';
import { World } from '../world.ts';
import { sameSettings } from './state/history.ts';
import { type Schema, schemaAt } from './ui/schema.ts';

export type Presets = Map<string, ExpandedSettings>;

export async function loadPresets(schema: Schema): Promise<Presets> {
  const names = schemaAt(schema, 'preset').enum ?? [];
  const expand = async (preset: string) => [preset, await World.expand(JSON.stringify({ preset }))] as const;
  return new Map(await Promise.all(names.map(expand)));
}

/** Whether two worlds differ in nothing but their seeds. */
export function sameWorld(a: ExpandedSettings, b: ExpandedSettings): boolean {
  return sameSettings({ ...a, seed: 0 }, { ...b, seed: 0 });
}
