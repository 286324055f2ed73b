// Rivers, lakes and the sea.
import { checkbox, row } from '../ui/controls.ts';
import { h, live } from '../ui/dom.ts';
import type { Form } from '../ui/form.ts';
import { foldedGroup, section } from '../ui/sections.ts';

const RIVER_BASICS = ['spacing', 'density', 'source', 'width', 'winding', 'lakes'];

/** Valleys lie this share of the largest landform apart when rivers are first turned on. */
const FIRST_SPACING = 1 / 6;

export function waterTab(form: Form): HTMLElement[] {
  const spacing = form.bind<number>('rivers.spacing');
  let last = spacing.get();
  const suitable = () => {
    const [tallest] = form.store.settings.layers.toSorted((a, b) => b.amplitude - a.amplitude);
    return Math.round(Math.min(Math.max((tallest?.scale ?? 0) * FIRST_SPACING, 400), 3000));
  };
  const set = (isOn: boolean) => {
    last = spacing.get() || last;
    spacing.set(isOn ? last || suitable() : 0);
  };
  const toggle = checkbox({ get: () => spacing.get() > 0, set }, 'switch');
  const fields = h(
    'div',
    { class: 'fields' },
    ...form.fields('rivers', RIVER_BASICS),
    foldedGroup('Valleys', () => form.fields('rivers', form.otherKeys('rivers', RIVER_BASICS))),
  );
  return [
    section(
      'Rivers and lakes',
      row('Rivers', 'Cuts valleys into the land, with rivers that run down to the sea or a lake.', toggle),
      live(fields, () => fields.toggleAttribute('hidden', spacing.get() === 0)),
    ),
    section('Sea', form.field('water.enabled', 'Sea'), form.field('seaLevel')),
    section('Look', ...form.fields('water', form.otherKeys('water', ['enabled']))),
  ];
}
