// What covers the ground: materials, trees and rocks, and the climate that places them.
import type { ExpandedSettings } from '#settings';
import type { Changes } from '../../element/types.ts';
import { type Option, optionsOf, row, segmented, swatch, textBox } from '../ui/controls.ts';
import type { Form } from '../ui/form.ts';
import { distance } from '../ui/format.ts';
import { freshName, list } from '../ui/list.ts';
import { labelOf } from '../ui/schema.ts';
import { foldedGroup, foldedSection, section } from '../ui/sections.ts';

const MATERIAL_BASICS = ['color', 'accent', 'variation', 'detail', 'height', 'heightBlend', 'slope', 'slopeBlend'];

const sameName = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();
const named = (items: { name: string }[], name: string) => items.find((item) => sameName(item.name, name));

/** The box for the name of a material or biome. `follow` renames what refers to it. */
function nameRow(form: Form, path: string, follow: (settings: ExpandedSettings, from: string, to: string) => Changes) {
  const { get } = form.bind<string>(`${path}.name`);
  const [list, position] = path.split('.') as ['materials' | 'biomes', string];
  const rename = (settings: ExpandedSettings, name: string) => {
    const others = (settings[list] as { name: string }[]).toSpliced(Number(position), 1);
    if (!name) throw new Error('It needs a name');
    if (named(others, name)) throw new Error(`Another of the ${list} is called "${name}"`);
    return { [`${path}.name`]: name, ...follow(settings, get(), name) };
  };
  const set = (name: string) => form.attempt(form.store.rewrite((settings) => rename(settings, name.trim())));
  return form.mark(`${path}.name`, row('Name', form.schema(`${path}.name`).description, textBox({ get, set })));
}

/** A drop-down list of the names in another list. */
function nameChooser(form: Form, path: string, label: string, source: 'materials' | 'biomes', none: Option[] = []) {
  const { get, set } = form.bind<string>(path);
  const items = () => form.store.settings[source];
  const options = () => [...none, ...items().map(({ name }): Option => [name, name])];
  return form.reference(path, label, options, { get: () => named(items(), get())?.name ?? '', set });
}

function materials(form: Form): HTMLElement {
  const limit = form.schema('materials.0.height.0').maximum ?? Infinity;
  return list(form, 'materials', {
    noun: 'material',
    title: ({ name }, index) => name || `Material ${index + 1}`,
    summary({ biome, height: [low, high], slope: [gentlest] }) {
      if (biome) return biome;
      if (gentlest > 0) return `from ${gentlest}°`;
      if (high < limit) return `below ${distance(high)}`;
      return low > -limit ? `above ${distance(low)}` : '';
    },
    lead: (path, index) => swatch(form.bind(`${path}.color`), `Colour of material ${index + 1}`),
    body: (path) => [
      nameRow(form, path, ({ props }, from, to) => ({
        props: props.map((prop) => (sameName(prop.material, from) ? { ...prop, material: to } : prop)),
      })),
      ...form.fields(path, MATERIAL_BASICS),
      nameChooser(form, `${path}.biome`, 'Biome', 'biomes', [['', 'Any']]),
      foldedGroup('More', () => form.fields(path, form.otherKeys(path, ['name', 'biome', ...MATERIAL_BASICS]))),
    ],
    // In patches, since it would otherwise paint over all the others.
    create: ({ materials }) => ({ name: freshName('heath', materials), color: '#8a6a5c', coverage: 0.25 }),
    copy: (material, { materials }) => ({ ...material, name: freshName(material.name, materials) }),
    relink: (materials, _, { props }) => ({ props: props.filter(({ material }) => named(materials, material)) }),
  });
}

function props(form: Form): HTMLElement {
  return list(form, 'props', {
    noun: 'prop',
    title: ({ kind }) => labelOf(kind),
    summary: ({ material }) => `on ${material}`,
    lead: (path, index) => swatch(form.bind(`${path}.color`), `Colour of prop ${index + 1}`),
    body: (path) => [
      nameChooser(form, `${path}.material`, 'Material', 'materials'),
      ...form.fields(path, form.otherKeys(path, ['material'])),
    ],
    create: ({ materials }) => ({ material: (materials[1] ?? materials[0])?.name, density: 0.1 }),
  });
}

function biomes(form: Form): HTMLElement {
  return list(form, 'biomes', {
    noun: 'biome',
    title: ({ name }, index) => name || `Biome ${index + 1}`,
    summary: () => '',
    body: (path) => [
      nameRow(form, path, ({ materials }, from, to) => ({
        materials: materials.map((item) => (from && sameName(item.biome, from) ? { ...item, biome: to } : item)),
      })),
      ...form.fields(path, form.otherKeys(path, ['name'])),
    ],
    create: ({ biomes }) => ({ name: freshName('biome', biomes) }),
    copy: (biome, { biomes }) => ({ ...biome, name: freshName(biome.name, biomes) }),
    relink: (biomes, _, { materials }) => ({
      materials: materials.map((material) => (named(biomes, material.biome) ? material : { ...material, biome: '' })),
    }),
  });
}

export function colourTab(form: Form): HTMLElement[] {
  const styles = segmented('Style', optionsOf(form.schema('style').enum ?? []), form.bind('style'));
  return [
    section('Style', form.mark('style', styles)),
    section('Materials', materials(form)),
    foldedSection('Trees and rocks', () => [props(form)]),
    foldedSection('Climate', () => form.fields('climate')),
    foldedSection('Biomes', () => [biomes(form)]),
    foldedSection('Mottle', () => form.fields('mottle')),
  ];
}
