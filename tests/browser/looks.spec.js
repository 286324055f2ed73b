// Small reference pictures of the presets and styles. After an intended change of look, renew them with
// `./build.sh test browser looks --update-snapshots` and look at the new ones.
import { readFileSync, writeFileSync } from 'node:fs';
import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';
import { expect, settled, test } from '../support/index.js';
import { difference, picture, widget } from './pictures.js';

/** Graphics drivers differ a little in rounding and along edges, and in nothing that the eye would notice. */
const MOST_CHANGED_PIXELS = 0.01;
const MOST_MEAN_DIFFERENCE = 2;

const SCENES = {
  alpine: { seed: 7 },
  islands: { preset: 'islands', seed: 7 },
  canyon: { preset: 'canyon', seed: 7 },
  dunes: { preset: 'dunes', seed: 7 },
  fjords: { preset: 'fjords', seed: 7 },
  classic: { preset: 'classic', seed: 7 },
  'low-poly-at-dusk': { preset: 'islands', seed: 7, style: 'low-poly', light: { time: 17.5 } },
};

/** At eye height, and at the top grade. */
const ON_FOOT = {
  meadow: [{ seed: 4402, light: { time: 16.5 } }, '-29280 33480 1.8 7 5'],
  wood: [{ preset: 'islands', seed: 5103, light: { time: 12 } }, '9786 -10887 1.8 -70 -5'],
  'snow-and-stones': [{ seed: 5101, light: { time: 17.3 } }, '-8084 31069 1.8 14 -10'],
  cliff: [{ preset: 'canyon', seed: 5104, light: { time: 12 } }, '-36838 27909 1.8 -70 15'],
  'shore-by-moonlight': [{ preset: 'islands', seed: 5103, light: { time: 5.2 } }, '6988 -13335 1.8 -83 3'],
};

const html = (settings, attributes, size) => widget(`${attributes} settings='${JSON.stringify(settings)}'`, size);
const PAGES = [
  ...Object.entries(SCENES).map(([name, settings]) => [name, html(settings, 'quality="medium"', [240, 135])]),
  ...Object.entries(ON_FOOT).map(([name, [settings, view]]) => [name, html(settings, `view="${view}"`, [400, 225])]),
];

for (const [name, body] of PAGES) {
  test(`${name} opens on its reference picture`, async ({ open, page }, info) => {
    await open(body);
    const actual = await picture(await settled(page));
    const file = new URL(`fixtures/looks/${name}.png`, import.meta.url);
    if (['all', 'changed'].includes(info.config.updateSnapshots)) {
      writeFileSync(file, PNG.sync.write(actual, { colorType: 2 }));
    }
    writeFileSync(info.outputPath('actual.png'), PNG.sync.write(actual));

    const expected = PNG.sync.read(readFileSync(file));
    expect(difference(actual, expected)).toBeLessThan(MOST_MEAN_DIFFERENCE);
    const changed = pixelmatch(actual.data, expected.data, undefined, expected.width, expected.height);
    expect(changed / (expected.width * expected.height)).toBeLessThan(MOST_CHANGED_PIXELS);
  });
}
