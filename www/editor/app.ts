// Puts the editor together around the element.
import type { WorldSettings } from '#settings';
import { loadEngine } from '../engine/index.ts';
import { Files } from './files.ts';
import { Hood } from './hood/hood.ts';
import { Minimap } from './minimap.ts';
import { Panel, type Tab } from './panel.ts';
import { loadPresets } from './presets.ts';
import { showShare } from './share.ts';
import { Address } from './state/address.ts';
import { imageName, localizeImages } from './state/images.ts';
import { recall, remember } from './state/memory.ts';
import { Store } from './state/store.ts';
import { type Terrain, WORLD_ERRORS, worldOf } from './state/terrain.ts';
import { addStyles } from './styles/index.ts';
import { colourTab } from './tabs/colour.ts';
import { exportTab, type Square } from './tabs/export.ts';
import { lightTab } from './tabs/light.ts';
import { shapeTab } from './tabs/shape.ts';
import { waterTab } from './tabs/water.ts';
import { worldTab } from './tabs/world.ts';
import { toolbar } from './toolbar.ts';
import { h, refresh } from './ui/dom.ts';
import { Form } from './ui/form.ts';
import { helpTip } from './ui/help.ts';
import { inPanelWords } from './ui/messages.ts';
import { Notices } from './ui/notices.ts';
import { loadSchema } from './ui/schema.ts';

/** What the element has made of the address before the editor starts. */
export interface Opening {
  /** Whether it shows the address's scene. */
  opened: boolean;
  /** That scene's settings, if it shows them without their images. */
  whole?: WorldSettings | undefined;
}

/** Says which heightmaps are on their way, and why one is missing. */
function reportImages({ store, notices }: Form): void {
  store.addEventListener('imageerror', (event) => {
    const why = `${inPanelWords((event as CustomEvent).detail, store.settings)} It stays in the settings, and Shape › Heightmaps can try again.`;
    notices.fail('A heightmap is not shown', why);
  });
  const waits = new Map<string, () => void>();
  store.addEventListener('idle', () => {
    const awaited = [...store.absent].filter(([, { error }]) => !error).map(([src]) => src);
    for (const [src, end] of waits) if (!awaited.includes(src) && waits.delete(src)) end();
    for (const src of awaited) if (!waits.has(src)) waits.set(src, notices.wait(`Waiting for ${imageName(src)}`));
  });
}

/** Choices about this computer, which a reload keeps and a link does not carry. */
function keepTuning(terrain: Terrain): void {
  for (const name of ['quality', 'threading']) {
    const value = recall<string>(name);
    if (value) terrain.setAttribute(name, value);
    remember(name, () => terrain.getAttribute(name));
  }
}

async function assemble(terrain: Terrain, root: HTMLElement, notices: Notices, { whole }: Opening): Promise<Address> {
  const [schema, engine] = await Promise.all([loadSchema(), loadEngine()]);
  const presets = await loadPresets(schema);
  const settings = whole ? engine.expandSettings(whole, []) : await localizeImages(worldOf(terrain).settings);
  const store = new Store(terrain, engine, settings);
  const form = new Form(store, notices, schema);
  reportImages(form);
  if (whole) form.attempt(store.reload());
  const address = new Address(store, notices);
  const files = new Files(form);
  const minimap = new Minimap(store);
  const hood = new Hood(form, engine);

  let outlined: Square | null = null;
  const showRegion = (region: Square | null) => {
    outlined = region;
    minimap.showRegion(region);
    notices.guard('The region could not be outlined', terrain.outline(region));
  };
  const screenshot = async () => {
    await terrain.outline(null);
    try {
      await terrain.settled();
      return await terrain.toBlob();
    } finally {
      showRegion(outlined);
    }
  };
  const shape: Tab = { label: 'Shape', icon: 'layers', content: () => shapeTab(form, files) };
  const tabs: Tab[] = [
    { label: 'World', icon: 'globe', content: () => worldTab(form, presets) },
    shape,
    { label: 'Water', icon: 'waves', content: () => waterTab(form) },
    { label: 'Colour', icon: 'drop', content: () => colourTab(form) },
    { label: 'Light', icon: 'sun', content: () => lightTab(form) },
    { label: 'Export', icon: 'package', content: () => exportTab(form, showRegion) },
  ];
  const panel = new Panel(tabs);
  const actions = toolbar(form, files, { screenshot, share: () => showShare(address, presets) });
  root.prepend(panel.element, actions, hood.element, minimap.element, helpTip(panel.element), files.dropZone);

  const crowded = matchMedia('(width < 1200px)');
  panel.addEventListener('toggle', () => crowded.matches && panel.open && hood.setOpen(false));
  hood.addEventListener('toggle', () => crowded.matches && hood.open && panel.close());
  crowded.addEventListener('change', () => crowded.matches && panel.open && hood.setOpen(false));
  files.addEventListener('image', async () => {
    await store.flushed();
    panel.show(tabs.indexOf(shape));
    const card = root.querySelector(`[data-path="images.${store.settings.images.length - 1}"]`);
    card?.querySelector<HTMLElement>('[aria-expanded="false"]')?.click();
    card?.scrollIntoView({ block: 'center' });
  });

  store.addEventListener('idle', () => refresh(root));
  new MutationObserver(() => refresh(root)).observe(terrain, { attributes: true });
  addEventListener('pointerdown', () => store.beginGesture(), { capture: true });
  addEventListener('keydown', ({ repeat }) => repeat || store.beginGesture(), { capture: true });
  terrain.addEventListener('viewchange', ({ detail }) => {
    if (detail.source === 'user') document.body.toggleAttribute('data-moved', true);
  });
  return address;
}

export async function startEditor(terrain: Terrain, opening: Opening): Promise<void> {
  addStyles();
  const bench = new URLSearchParams(location.search).get('bench');
  // The editor's own work would be timed too.
  if (bench !== null) return (await import('./bench.ts')).runBench(terrain, bench);
  keepTuning(terrain);
  const notices = new Notices();
  const root = h('div', { class: 'editor' }, notices.element);
  terrain.after(root);
  terrain.addEventListener('error', ({ detail }) => {
    // The store reports a refused world, and the element itself a place that cannot be walked to.
    if (![...WORLD_ERRORS, 'route'].includes(detail.code)) notices.fail('The view reports a problem', detail);
  });
  try {
    const address = await assemble(terrain, root, notices, opening);
    if (!opening.opened) await address.open();
  } catch (error) {
    notices.fail('The editor could not be loaded', error);
  }
}
