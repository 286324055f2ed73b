// The engine's errors name settings by their paths. These say the same in the words that the panel shows.
import type { ExpandedSettings } from '#settings';
import { valueAt } from '../../element/fields.ts';
import { imageName, nameImagesIn } from '../state/images.ts';
import { labelOf } from './schema.ts';

/** What the panel calls an item of each list. */
const ITEMS: Record<string, string> = {
  layers: 'Layer',
  materials: 'Material',
  biomes: 'Biome',
  props: 'Prop',
  images: 'Heightmap',
  curve: 'Point',
};
const HEADINGS: Record<string, string> = { falloff: 'Island', src: 'URL' };

/** An error's message, or the text itself. */
export function messageOf(error: unknown): string {
  return nameImagesIn(String((error as Partial<Error> | undefined)?.message ?? error));
}

/** What is wrong with an image, without its place in the settings. */
export const causeOf = (error: unknown): string => messageOf(error).replace(/^images\.\d+\.(src \(.*?\): )?/, '');

/** `layers.0.mask` as "Layer 1 (hills) › Mask". */
function placeOf(path: string, settings: ExpandedSettings): string {
  const steps = path.split('.');
  const words = steps.map((step, at) => {
    const noun = ITEMS[steps[at - 1] ?? ''];
    // An item stands for its list, and the two ends of a range share a line.
    if (!/^\d+$/.test(step)) return ITEMS[step] && at + 1 < steps.length ? '' : (HEADINGS[step] ?? labelOf(step));
    const name = valueAt(settings, [...steps.slice(0, at + 1), 'name'].join('.'));
    return noun && `${noun} ${Number(step) + 1}${name ? ` (${name})` : ''}`;
  });
  return words.filter(Boolean).join(' › ');
}

/** A refusal of a change to `settings`, as a sentence. */
export function inPanelWords(error: unknown, settings: ExpandedSettings): string {
  const [{ code, path }, message] = [Object(error), messageOf(error)];
  const sentence = (text: string) => text.replace(/\.?$/, '.');
  if (code === 'image') {
    const [, src] = /^images\.\d+\.src \((.*?)\): /.exec(message) ?? [];
    return sentence(src ? `${imageName(src)} could not be loaded: ${causeOf(error)}` : message);
  }
  if (code !== 'settings' || !path) return sentence(message);
  if (/^layers\.\d+\.mask\.layer$/.test(path)) {
    return 'A layer must stay below the one that masks it, and may not be applied before it.';
  }
  const [place, why] = [placeOf(path, settings), message.slice(path.length + 2)];
  const [, expected, got] = /^expected (.*?)(?:, got (.*))?$/.exec(why) ?? [];
  if (!expected) return sentence(`${place}: ${why}`);
  return `${place} takes ${expected}${got && !got.includes('NaN') ? `, not ${got}` : ''}.`;
}
