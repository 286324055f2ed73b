// Everything that decides heights: the layer stack, the curve, erosion and imported heightmaps.
import type { LayerSettings } from '#settings';
import type { Files } from '../files.ts';
import { imageName, isLocal } from '../state/images.ts';
import { jumpTo, overviewOfImage, takeOff } from '../state/terrain.ts';
import { type Option, row, textBox } from '../ui/controls.ts';
import { button, h, live, liveText } from '../ui/dom.ts';
import type { Form } from '../ui/form.ts';
import { describeImage, distance } from '../ui/format.ts';
import { freshName, list } from '../ui/list.ts';
import { inPanelWords } from '../ui/messages.ts';
import { labelOf } from '../ui/schema.ts';
import { foldedGroup, foldedSection, section } from '../ui/sections.ts';

const LAYER_BASICS = ['name', 'noise', 'fractal', 'amplitude', 'scale', 'octaves', 'persistence', 'lacunarity'];
const LAYER_GROUPS = ['warp', 'curve', 'terraces'];
const IMAGE_BASICS = ['x', 'z', 'extent', 'depth', 'blend', 'exaggeration', 'range'];

const layerTitle = (layer: LayerSettings, index: number) => layer.name || `Layer ${index + 1}`;

/** Masks follow their layers to their new places. One whose layer is gone masks nothing. */
function relinkMasks(layers: LayerSettings[], order: number[]): LayerSettings[] {
  return layers.map((layer) => {
    if (layer.mask.by !== 'layer') return layer;
    const source = order.indexOf(layer.mask.layer);
    return { ...layer, mask: source < 0 ? { ...layer.mask, by: 'none', layer: 0 } : { ...layer.mask, layer: source } };
  });
}

function maskFields(form: Form, path: string, index: number): HTMLElement[] {
  const source = form.bind<number>(`${path}.layer`);
  const above = () => form.store.settings.layers.slice(0, index);
  const layers = () => above().map((layer, at): Option => [String(at), layerTitle(layer, at)]);
  const binding = { get: () => String(source.get()), set: (position: string) => source.set(Number(position)) };
  return [
    form.field(`${path}.by`),
    form.reference(`${path}.layer`, 'Layer', layers, binding),
    ...form.fields(path, form.otherKeys(path, ['by', 'layer'])),
  ];
}

function layerStack(form: Form): HTMLElement {
  return list(form, 'layers', {
    noun: 'layer',
    title: layerTitle,
    summary: ({ amplitude, scale }) => `${amplitude ? `±${distance(amplitude)}` : 'mask'} · ${distance(scale)}`,
    lead: (_, index) => h('span', { class: 'ordinal', 'aria-hidden': 'true' }, String(index + 1)),
    body: (path, index) => [
      ...form.fields(path, LAYER_BASICS),
      ...form.fields(path, LAYER_GROUPS),
      foldedGroup('Mask', () => maskFields(form, `${path}.mask`, index)),
      foldedGroup('More', () => form.fields(path, form.otherKeys(path, [...LAYER_BASICS, ...LAYER_GROUPS, 'mask']))),
    ],
    create: ({ layers }) => ({ name: freshName('hills', layers), scale: 1000, amplitude: 150 }),
    copy: (layer, { layers }) => ({ ...layer, name: layer.name && freshName(layer.name, layers) }),
    relink: (layers, order) => ({ layers: relinkMasks(layers, order) }),
  });
}

function imageFields(form: Form, path: string, index: number): HTMLElement[] {
  const { store } = form;
  const src = form.bind<string>(`${path}.src`);
  const url = textBox({ get: () => (isLocal(src.get()) ? '' : src.get()), set: (text) => src.set(text || src.get()) });
  url.placeholder = 'In this browser only';
  const show = () => {
    const image = store.placed(index);
    if (!image) return;
    takeOff(store.terrain);
    jumpTo(store.terrain, overviewOfImage(store.world, image));
  };
  const failure = () => store.absent.get(src.get())?.error;
  const status = () => {
    if (failure()) return inPanelWords(failure(), store.settings);
    return store.absent.has(src.get()) ? 'Waiting for its server.' : describeImage(store.placed(index));
  };
  const retry = () => {
    form.notices.clear();
    form.attempt(store.retry(src.get()));
  };
  return [
    liveText('p', 'note', status),
    live(button('Try again', retry, { icon: 'redo' }), (node) => {
      node.hidden = !failure();
    }),
    form.mark(
      `${path}.src`,
      row('URL', 'Where the file is hosted. Links and snippets can show it only from a URL.', url),
    ),
    ...form.fields(path, IMAGE_BASICS),
    ...['extent', 'range'].map((key) =>
      h('p', { class: 'note' }, `${labelOf(key)}: ${form.schema(`${path}.${key}`).description}`),
    ),
    foldedGroup('File format', () => form.fields(path, form.otherKeys(path, ['src', ...IMAGE_BASICS]))),
    button('Show it', show, { icon: 'eye' }),
  ];
}

function heightmaps(form: Form, files: Files): HTMLElement {
  const images = list(form, 'images', {
    noun: 'heightmap',
    title: ({ src }) => imageName(src).slice(0, 80),
    summary(_, index) {
      const placed = form.store.placed(index);
      return placed ? distance(placed.extent) : 'not shown';
    },
    body: (path, index) => imageFields(form, path, index),
  });
  const note = live(
    h('p', { class: 'note' }, 'Or drop a GeoTIFF, SRTM tile, picture or RAW file anywhere on the page.'),
    (node) => {
      node.hidden = form.store.settings.images.length > 0;
    },
  );
  return section(
    'Heightmaps',
    images,
    button('Import a heightmap', () => files.chooseImages(), { icon: 'image' }),
    note,
  );
}

export function shapeTab(form: Form, files: Files): HTMLElement[] {
  const reach = () => form.store.settings.layers.reduce((sum, layer) => sum + layer.amplitude, 0);
  /** A record that is off while its first setting is zero. */
  const effect = (path: string, title = labelOf(path)) => {
    const amount = form.bind<number>(`${path}.${form.otherKeys(path, [])[0]}`);
    const status = liveText('span', 'summary', () => (amount.get() ? 'On' : 'Off'));
    return foldedSection(title, () => form.fields(path), status);
  };
  return [
    section('Layers', layerStack(form)),
    section('Height curve', form.curve('curve', 'Height curve', reach), form.field('multiplier')),
    effect('erosion'),
    effect('terraces'),
    effect('falloff', 'Island'),
    foldedSection(
      'Repeat',
      () => [form.field('period')],
      liveText('span', 'summary', () => (form.store.settings.period ? 'On' : 'Off')),
    ),
    heightmaps(form, files),
  ];
}
