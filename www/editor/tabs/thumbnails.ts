// Pictures of the presets, drawn by a second, unseen widget.
import type { Terrain } from '../state/terrain.ts';
import { h } from '../ui/dom.ts';

/** In CSS pixels: half as large again as a thumbnail, which smooths its edges. */
const SIZE = { width: '150px', height: '108px' };

/** Draws each preset in turn, and each only once the main view has all that it needs. */
export async function drawThumbnails(
  main: Terrain,
  presets: string[],
  onPicture: (preset: string, picture: Blob) => void,
): Promise<void> {
  await main.settled();
  const studio = h('div', { class: 'studio', inert: true });
  const widget = h('endless-terrain', { controls: 'none', quality: 'medium', preset: presets[0] });
  Object.assign(widget.style, SIZE);
  // Out of reach of the page's styles and selectors, which mean the main view.
  studio.attachShadow({ mode: 'closed' }).append(widget);
  document.body.append(studio);
  try {
    for (const preset of presets) {
      await main.settled();
      widget.preset = preset;
      await widget.settled();
      onPicture(preset, await widget.toBlob());
    }
  } finally {
    studio.remove();
  }
}
