// Sun, sky and weather.
import { type Option, segmented } from '../ui/controls.ts';
import type { Form } from '../ui/form.ts';
import { section } from '../ui/sections.ts';

const HOURS: Option[] = [
  ['6.4', 'Dawn'],
  ['9', 'Morning'],
  ['12', 'Noon'],
  ['17', 'Evening'],
  ['17.9', 'Dusk'],
  ['21', 'Night'],
];

const WEATHER = ['clouds', 'cloudBase', 'cloudDepth', 'wind'];

export function lightTab(form: Form): HTMLElement[] {
  const time = form.bind<number>('light.time');
  const hours = segmented('Time of day', HOURS, {
    get: () => String(time.get()),
    set: (hour) => time.set(Number(hour)),
  });
  return [
    section('Sun and sky', hours, ...form.fields('light', form.otherKeys('light', WEATHER))),
    section('Weather', ...form.fields('light', WEATHER)),
  ];
}
