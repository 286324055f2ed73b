// Exports a square of the world, which is outlined on the ground while this tab shows.
import { UNITY_SIZES, UNREAL_SIZES } from '#formats';
import type { ExportFormat, ExportOptions, GameEngine, MapFormat } from '../../world.ts';
import { recall, remember } from '../state/memory.ts';
import { groundAhead, overview, takeOff, viewOf } from '../state/terrain.ts';
import {
  type Binding,
  checkbox,
  control,
  type Option,
  optionsOf,
  pair,
  row,
  segmented,
  select,
} from '../ui/controls.ts';
import { button, h, live, liveText, refresh } from '../ui/dom.ts';
import type { Form } from '../ui/form.ts';
import { distance } from '../ui/format.ts';
import { section } from '../ui/sections.ts';
import { exportRunner } from './export-run.ts';

/** A square of ground, by its north-west corner. */
export interface Square {
  x: number;
  z: number;
  extent: number;
}

interface Choices {
  target: GameEngine | 'any';
  format: ExportFormat;
  size: number;
  tiles: number;
  x: number;
  z: number;
  /** Of all the tiles together. */
  extent: number;
  maps: MapFormat[];
  /** Whether the centre was typed. Otherwise the region goes where the camera goes. */
  isPinned?: boolean;
}

/** The sizes on offer. Godot takes any, but pads a map to a power of two. */
const SIZES: Record<Choices['target'], number[]> = {
  any: [129, 257, 513, 1025, 2049, 4097, 8193],
  unity: UNITY_SIZES,
  unreal: UNREAL_SIZES,
  godot: [256, 512, 1024, 2048, 4096, 8192],
};

const FORMATS: [ExportFormat, string][] = [
  ['png16', 'Heights · 16-bit PNG'],
  ['r16', 'Heights · 16-bit RAW'],
  ['f32', 'Heights · float RAW'],
  ['tiff', 'Heights · float TIFF'],
  ['glb', 'Mesh · GLB'],
  ['obj', 'Mesh · OBJ'],
  ['color', 'Colour map'],
  ['normal', 'Normal map'],
  ['splat', 'Splat maps'],
  ['props', 'Trees and rocks'],
  ['map', 'Shaded map'],
  ['water', 'Water depth'],
  ['flow', 'Flow map'],
  ['slope', 'Slope map'],
  ['moisture', 'Moisture map'],
  ['rivers', 'Rivers · GeoJSON'],
];
const MAPS: MapFormat[] = ['color', 'normal', 'splat', 'props', 'map', 'water', 'flow', 'slope', 'moisture', 'rivers'];
const TILES = [1, 2, 3, 4, 6, 8];

const WIDTH = { type: 'number', minimum: 16, maximum: 262_144, description: 'The side of the region, in metres.' };
const CENTRE = { type: 'array', description: 'The middle of the region: x and z in metres.' };
/** The region starts no further ahead than this, in metres. */
const REACH = 4000;

const squares = (sides: number[]): Option[] => sides.map((side) => [String(side), `${side} × ${side}`]);

function exportOptions({ target, format, size, tiles, x, z, extent, maps }: Choices): ExportOptions {
  return {
    ...(target === 'any' ? { format } : { for: target }),
    ...(tiles > 1 && { tiles: [tiles, tiles] }),
    size,
    extent: extent / tiles,
    center: [x, z],
    maps,
  };
}

/** `onRegion` is told the square while the tab shows, and null otherwise. */
export function exportTab(form: Form, onRegion: (region: Square | null) => void): HTMLElement[] {
  const { store } = form;
  const { terrain } = store;
  const choices = recall<Choices>('export') ?? {
    ...groundAhead(terrain, REACH),
    target: 'any',
    format: 'png16',
    size: 1025,
    tiles: 1,
    extent: 2048,
    maps: [],
  };
  remember('export', () => choices);
  const root = h('div');
  let visible = false;

  const outline = () => {
    const { x, z, extent } = choices;
    onRegion(visible ? { x: x - extent / 2, z: z - extent / 2, extent } : null);
  };
  const choose = (changes: Partial<Choices>) => {
    const { x, z, extent } = { ...choices, ...changes };
    if (extent > 0 && Number.isFinite(x + z + extent)) Object.assign(choices, changes);
    else form.notices.fail('That change was not made', 'The region needs numbers for its centre, and a width above 0.');
    const offset = (size: number) => Math.abs(size - choices.size);
    choices.size = SIZES[choices.target].reduce((best, size) => (offset(size) < offset(best) ? size : best));
    refresh(root);
    outline();
  };
  const bind = <Key extends keyof Choices>(key: Key): Binding<Choices[Key]> => ({
    get: () => choices[key],
    set: (value) => choose({ [key]: value }),
  });
  const centreOnView = () => choose({ ...groundAhead(terrain, Math.max(REACH, 2 * choices.extent)), isPinned: false });
  const coordinate = (axis: 'x' | 'z'): Binding<number> => ({
    get: () => choices[axis],
    set: (value) => choose({ [axis]: value, isPinned: true }),
  });
  const numberList = (key: 'size' | 'tiles', sides: () => number[]) =>
    select(() => squares(sides()), { get: () => String(choices[key]), set: (side) => choose({ [key]: Number(side) }) });
  const mapChip = ([value, label]: Option) => {
    const map = value as MapFormat;
    const set = (wanted: boolean) =>
      choose({ maps: MAPS.filter((m) => (m === map ? wanted : choices.maps.includes(m))) });
    return h('label', {}, checkbox({ get: () => choices.maps.includes(map), set }), h('span', {}, label));
  };

  const lookAtRegion = () => {
    takeOff(terrain);
    terrain.flyTo(overview(store.world, choices, choices.extent, viewOf(terrain).heading)).catch((error) => {
      form.notices.fail('The region is out of reach', error);
    });
  };
  const format = live(
    row(
      'Format',
      undefined,
      select(() => FORMATS, bind('format')),
    ),
    (node) => {
      node.hidden = choices.target !== 'any';
    },
  );
  const spacing = () => choices.extent / choices.tiles / (choices.size - 1);
  root.append(
    section(
      'Region',
      control('Width', WIDTH, bind('extent')),
      pair('Centre', CENTRE, [coordinate('x'), coordinate('z')]),
      h(
        'div',
        { class: 'buttons' },
        button('Centre on view', centreOnView, { icon: 'target' }),
        button('Look at it', lookAtRegion, { icon: 'eye' }),
      ),
    ),
    section(
      'Files',
      segmented('Engine', optionsOf(Object.keys(SIZES)), bind('target')),
      format,
      row(
        'Samples',
        'Samples along the sides of each tile.',
        numberList('size', () => SIZES[choices.target]),
      ),
      row(
        'Tiles',
        'Neighbouring tiles share their edges and one height range.',
        numberList('tiles', () => TILES),
      ),
      liveText('p', 'note', () => `One sample every ${distance(spacing())}.`),
    ),
    section(
      'Further maps',
      h('div', { class: 'chips', role: 'group', 'aria-label': 'Further maps' }, ...optionsOf(MAPS).map(mapChip)),
    ),
    exportRunner(form, () => exportOptions(choices)),
  );
  new ResizeObserver(() => {
    const [eye, wasVisible] = [viewOf(terrain), visible];
    const isLeftBehind = Math.hypot(choices.x - eye.x, choices.z - eye.z) > 2 * Math.max(REACH, 2 * choices.extent);
    visible = root.offsetWidth > 0;
    if (visible && !wasVisible && isLeftBehind && !choices.isPinned) centreOnView();
    outline();
  }).observe(root);
  store.addEventListener('jump', () => choices.isPinned || centreOnView());
  return [root];
}
