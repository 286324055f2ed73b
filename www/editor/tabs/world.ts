// The first tab: presets, the seed, and how the world is drawn and moved through.
import { type Presets, sameWorld } from '../presets.ts';
import { CONTROLS, DRAW_MODES } from '../state/link.ts';
import { firstSight, scenic } from '../state/store.ts';
import { optionsOf, segmented, textBox } from '../ui/controls.ts';
import { h, icon, iconButton, live } from '../ui/dom.ts';
import type { Form } from '../ui/form.ts';
import { labelOf } from '../ui/schema.ts';
import { section } from '../ui/sections.ts';
import { drawThumbnails } from './thumbnails.ts';

/** The dice roll seeds that are short enough to say aloud. */
const DICE_SIDES = 1_000_000;

const QUALITIES = ['auto', 'low', 'medium', 'high'];

type Legend = Record<string, [keys: string[], effect: string][]>;

const KEYS: Legend = {
  fly: [
    [['W', 'A', 'S', 'D'], 'Fly'],
    [['E', 'Q'], 'Up, down'],
    [['Drag'], 'Look'],
    [['Shift'], 'Faster'],
    [['Double-click'], 'Walk there'],
  ],
  walk: [
    [['W', 'A', 'S', 'D'], 'Walk'],
    [['Shift'], 'Faster'],
    [['Drag'], 'Look'],
    [['Double-click'], 'Walk there'],
  ],
  orbit: [
    [['Drag'], 'Orbit'],
    [['Scroll'], 'Zoom'],
  ],
};

const TOUCHES: Legend = {
  fly: [
    [['Stick'], 'Fly'],
    [['Drag'], 'Look'],
    [['Pinch'], 'Closer, further'],
    [['Double-tap'], 'Walk there'],
  ],
  walk: [
    [['Stick'], 'Walk'],
    [['Drag'], 'Look'],
    [['Double-tap'], 'Walk there'],
  ],
  orbit: [
    [['Drag'], 'Orbit'],
    [['Pinch'], 'Zoom'],
    [['Stick'], 'Move'],
  ],
};

function presetGrid(form: Form, presets: Presets): HTMLElement {
  const { store } = form;
  const frames = new Map<string, HTMLElement>();
  const buttons = [...presets].map(([name, settings]) => {
    const frame = h('span', { class: 'thumbnail' }, icon('logo'));
    frames.set(name, frame);
    const choose = async () => {
      await store.rewrite(({ seed, images }) => ({ ...settings, seed, images }), { viewpoint: firstSight });
      const { length } = store.settings.images;
      if (length > 0) form.notices.tell(`Kept your ${length > 1 ? 'heightmaps' : 'heightmap'}, listed under Shape`);
    };
    const onclick = () => form.attempt(choose());
    return live(h('button', { type: 'button', class: 'preset', onclick }, frame, labelOf(name)), (node) =>
      node.setAttribute('aria-pressed', String(sameWorld(settings, { ...store.settings, images: [] }))),
    );
  });
  const grid = h('div', { class: 'presets' }, ...buttons);
  const show = (name: string, picture: Blob) =>
    frames.get(name)?.append(h('img', { src: URL.createObjectURL(picture), alt: '' }));
  const seen = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    seen.disconnect();
    // The presets work without their pictures, and the main view reports what is wrong with drawing.
    drawThumbnails(store.terrain, [...presets.keys()], show).catch(() => {});
  });
  seen.observe(grid);
  return grid;
}

function seedRow(form: Form): HTMLElement {
  const set = (seed: string | number) => form.attempt(form.store.rewrite(() => ({ seed }), { viewpoint: scenic }));
  const box = textBox({ get: () => String(form.store.settings.seed), set }, 'Seed');
  const dice = iconButton('Roll a new seed', 'dice', () => set(Math.floor(Math.random() * DICE_SIDES)));
  return form.mark('seed', h('div', { class: 'seed', 'data-help': form.schema('seed').description }, box, dice));
}

export function worldTab(form: Form, presets: Presets): HTMLElement[] {
  const { terrain } = form.store;
  const attribute = (name: 'draw' | 'controls' | 'quality') => ({
    get: () => terrain[name],
    set: (value: string) => terrain.setAttribute(name, value),
  });
  const legend = live(h('dl', { class: 'keys' }), (node) => {
    const entries = ((matchMedia('(pointer: coarse)').matches ? TOUCHES : KEYS)[terrain.controls] ?? []).map(
      ([keys, effect]) => h('div', {}, h('dt', {}, ...keys.map((key) => h('kbd', {}, key))), h('dd', {}, effect)),
    );
    node.replaceChildren(...entries);
  });
  return [
    section('Presets', presetGrid(form, presets)),
    section('Seed', seedRow(form)),
    section('Draw mode', segmented('Draw mode', optionsOf(DRAW_MODES), attribute('draw'))),
    section('Quality', segmented('Quality', optionsOf(QUALITIES), attribute('quality'))),
    section('Movement', segmented('Movement', optionsOf(CONTROLS), attribute('controls')), legend),
  ];
}
