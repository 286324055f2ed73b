// The link and the embed snippet of the present scene.
import type { ExpandedSettings } from '#settings';
import { type Presets, sameWorld } from './presets.ts';
import type { Address } from './state/address.ts';
import { imageName, isLocal, mapImages } from './state/images.ts';
import { type Scene, viewNumbers } from './state/link.ts';
import { showDialog } from './ui/dialog.ts';
import { button, h, icon, uniqueId } from './ui/dom.ts';

/** It shows only where the script does not run. */
const FALLBACK = 'This 3D landscape needs its script, from a web server.';
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Single quotes leave JSON readable. The value stays on one line, as Markdown needs a start tag to. */
function attribute(name: string, value: string): string {
  const quote = value.includes('"') ? "'" : '"';
  const escaped = value.replace(new RegExp(`[&<>\\r\\n${quote}]`, 'g'), (char) => `&#${char.charCodeAt(0)};`);
  return ` ${name}=${quote}${escaped}${quote}`;
}

async function snippetOf(scene: Scene<ExpandedSettings>, presets: Presets): Promise<string> {
  const { settings, view, draw, controls } = scene;
  const [preset] = [...presets].find(([, known]) => sameWorld(known, settings)) ?? [];
  const hosted = await mapImages(settings, (src) =>
    isLocal(src) ? encodeURIComponent(imageName(src)) : new URL(src, document.baseURI).href,
  );
  const attributes = {
    // An empty `seed` attribute would mean the preset's own.
    ...(preset && settings.seed !== ''
      ? { preset, seed: String(settings.seed) }
      : { settings: JSON.stringify(hosted) }),
    ...(view && { view: viewNumbers(view).join(' ') }),
    ...(draw !== 'shaded' && { draw }),
    ...(controls !== 'fly' && { controls }),
    alt: 'A 3D landscape',
  };
  const written = Object.entries(attributes).map(([name, value]) => attribute(name, String(value)));
  const script = attribute('src', new URL('./endless-terrain.js', import.meta.url).href);
  return `<script type="module"${script}></script>\n<endless-terrain${written.join('')}>${FALLBACK}</endless-terrain>`;
}

export function copyable(label: string, about: string, field: HTMLInputElement | HTMLTextAreaElement, text: string) {
  const outcome = h('span', { class: 'note', role: 'status' });
  const copy = async () => {
    field.select();
    try {
      await navigator.clipboard.writeText(text);
      outcome.replaceChildren(icon('check'), 'Copied');
    } catch {
      outcome.replaceChildren('This browser keeps its clipboard to itself. The text is selected for you to copy.');
    }
  };
  Object.assign(field, { id: uniqueId(), className: 'box code', readOnly: true, value: text });
  const copyButton = button(`Copy ${label.toLowerCase()}`, copy, {
    icon: 'copy',
    primary: field.localName === 'input',
  });
  copyButton.autofocus = field.localName === 'input';
  return h(
    'div',
    { class: 'copyable' },
    h('label', { for: field.id }, label),
    h('p', { class: 'note' }, about),
    field,
    h('div', { class: 'outcome' }, copyButton, outcome),
  );
}

export async function showShare(address: Address, presets: Presets): Promise<void> {
  const scene = address.scene();
  const [link, snippet] = await Promise.all([address.link(), snippetOf(scene, presets)]);
  const local = scene.settings.images.filter(({ src }) => isLocal(src)).map(({ src }) => imageName(src));
  const hosting =
    `${new Intl.ListFormat('en').format(local)} ${local.length > 1 ? 'are' : 'is'} only in this browser, and ` +
    'a heightmap needs hosting before others can see it. Put the file online and enter its URL under ' +
    'Shape › Heightmaps, or save the world, which embeds it.';
  showDialog(
    'Share this world',
    local.length > 0 && h('p', { class: 'warning' }, hosting),
    copyable('Link', 'Opens this world at this view.', h('input', { type: 'text' }), link),
    copyable('Snippet', 'Shows it in any HTML or Markdown page.', h('textarea', { rows: 5 }), snippet),
    LOOPBACK.test(location.hostname) &&
      h('p', { class: 'note' }, 'Both point at this computer. For others to use them, put dist/ on any web host.'),
  );
}
