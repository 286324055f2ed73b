// Between places in the world and points of the viewport.
import { checkFields, checkNumbers } from './fields.ts';
import type { FlyOptions, Place, Position, Projection } from './types.ts';
import type { WidgetContext } from './widget.ts';

export interface PlaceCommands {
  pick(clientX: number, clientY: number): Position | null;
  project(place: Place): Projection | null;
  lookAt(place: Place, options?: FlyOptions): Promise<boolean>;
  outline(region: { x: number; z: number; extent: number } | null): void;
}

const degrees = (rise: number, run: number) => (Math.atan2(rise, run) * 180) / Math.PI;

export function places(widget: WidgetContext): PlaceCommands {
  const { viewer, surface, picture, pilot, source } = widget;

  function grounded(place: Place): Position {
    checkNumbers('place', place, ['x', 'z'], ['y']);
    const { x, z, y = source.floorAt(x, z) } = place;
    return { x, y, z };
  }

  return {
    pick(clientX, clientY) {
      const box = surface.getBoundingClientRect();
      const [across, down] = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
      if (!(across >= 0 && across <= 1 && down >= 0 && down <= 1)) return null;
      const hit = viewer.pick(across * picture.width, down * picture.height);
      if (!hit) return null;
      const [x = 0, y = 0, z = 0] = hit;
      return { x, y, z };
    },
    project(place) {
      const { x, y, z } = grounded(place);
      const [left = Number.NaN, top = 0] = viewer.project(Float64Array.of(x, y, z));
      if (Number.isNaN(left)) return null;
      const box = surface.getBoundingClientRect();
      return {
        x: box.left + (left / picture.width) * box.width,
        y: box.top + (top / picture.height) * box.height,
        visible: picture.contains(left, top) && viewer.isInSight(x, y, z),
      };
    },
    lookAt(place, options) {
      const [target, eye] = [grounded(place), pilot.view() as Position];
      const [east, up, north] = [target.x - eye.x, target.y - eye.y, eye.z - target.z];
      const run = Math.hypot(east, north);
      const heading = run > 0 ? { heading: degrees(east, north) } : {};
      return widget.commands.flyTo({ ...heading, pitch: degrees(up, run) }, options);
    },
    outline(region) {
      if (!region) return viewer.setOutline(0, 0, 0);
      checkFields('region', region, ['x', 'z', 'extent']);
      if (region.extent < 0) throw new RangeError(`region.extent must not be negative, but is ${region.extent}`);
      viewer.setOutline(region.x, region.z, region.extent);
    },
  };
}
