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

for (const [name, settings] of Object.entries(SCENES)) {
  test(`${name} opens on its reference picture`, async ({ open, page }, info) => {
    await open(widget(`quality="medium" settings='${JSON.stringify(settings)}'`, [240, 135]));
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
