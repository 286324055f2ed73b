// What the editor asks of the element.
import type { EndlessTerrainElement } from '../../element/element.ts';
import type { Controls, Draw, Problem, View } from '../../element/types.ts';
import type { PlacedImage, Point, World } from '../../world.ts';

export type Terrain = EndlessTerrainElement;

/** How a world is shown. */
export interface Look {
  draw?: Draw | undefined;
  controls?: Controls | undefined;
}

/** The codes of the errors that leave the world as it was. */
export const WORLD_ERRORS = ['settings', 'image'];

/** Seen whole, a wider heightmap would be lost in haze. */
const WIDEST_OVERVIEW = 20_000;

export const radians = (degrees: number): number => (degrees * Math.PI) / 180;

/** Settles when the element has taken, or refused, the settings that were last written. */
export function nextWorld(terrain: Terrain): Promise<void> {
  const done = new AbortController();
  return new Promise<void>((resolve, reject) => {
    terrain.addEventListener('worldchange', () => resolve(), done);
    terrain.addEventListener('error', ({ detail }) => WORLD_ERRORS.includes(detail.code) && reject(detail), done);
  }).finally(() => done.abort());
}

/** Jumps to a view, even to the one that was last written, which the element would otherwise take for a repeat. */
export function jumpTo(terrain: Terrain, view: View): void {
  // An empty view leaves the eye where it is.
  terrain.view = {} as View;
  terrain.view = view;
}

/** An overview is seen from the air, so a walker takes off for it. */
export function takeOff(terrain: Terrain): void {
  if (terrain.controls === 'walk') terrain.controls = 'fly';
}

/** Jumps to a view, and rejects with the element's reason if it refuses that. */
export async function showView(terrain: Terrain, view: View): Promise<void> {
  const done = new AbortController();
  let refusal: Problem | undefined;
  const note = ({ detail }: CustomEvent<Problem>) => {
    refusal = detail;
  };
  terrain.addEventListener('error', note, done);
  jumpTo(terrain, view);
  // The element reports in a microtask.
  await Promise.resolve();
  done.abort();
  if (refusal) throw refusal;
}

export function applyLook(terrain: Terrain, { draw = 'shaded', controls = 'fly' }: Look): void {
  if (terrain.draw !== draw) terrain.draw = draw;
  if (terrain.controls !== controls) terrain.controls = controls;
}

/** The editor starts only once there is a world, and a refused change leaves that one in place. */
export const worldOf = (terrain: Terrain): World => terrain.world as World;

/** The eye, by its height above the ground. */
export function viewOf(terrain: Terrain): Required<Omit<View, 'y'>> {
  const { x = 0, z = 0, height = 0, heading = 0, pitch = 0 } = terrain.view ?? {};
  return { x, z, height, heading, pitch };
}

/** The ground in the middle of the picture, or straight ahead if that is sky or more than `reach` metres away. */
export function groundAhead(terrain: Terrain, reach: number): Point {
  // Not by `pick`, which goes by the last picture, and that is still the old one just after a jump.
  const { x = 0, y = 0, z = 0, heading = 0, pitch = 0 } = terrain.view ?? {};
  const [world, slope] = [worldOf(terrain), Math.tan(radians(pitch))];
  const hit = world.raycast([x, y, z], [Math.sin(radians(heading)), slope, -Math.cos(radians(heading))]);
  const toSea = ((world.seaLevel ?? -Infinity) - y) / slope;
  const distance = Math.min(hit ? Math.hypot(hit.x - x, hit.z - z) : reach, toSea > 0 ? toSea : reach, reach);
  return {
    x: Math.round(x + Math.sin(radians(heading)) * distance),
    z: Math.round(z - Math.cos(radians(heading)) * distance),
  };
}

/** A view down on to a square of `extent` metres about `center`. */
export function overview(world: World, center: Point, extent: number, heading = 0): View {
  const [back, up] = [extent * 1.35, extent * 1.35];
  return {
    x: center.x - Math.sin(radians(heading)) * back,
    z: center.z + Math.cos(radians(heading)) * back,
    y: (world.waterAt(center.x, center.z)?.level ?? world.heightAt(center.x, center.z)) + up,
    heading,
    pitch: -46,
  };
}

export function overviewOfImage(world: World, { x, z, extent, depth }: PlacedImage): View {
  return overview(world, { x: x + extent / 2, z: z + depth / 2 }, Math.min(Math.max(extent, depth), WIDEST_OVERVIEW));
}
