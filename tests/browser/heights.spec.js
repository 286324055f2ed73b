// The built package gives the heights that the native tests froze, on every pool.
import { readFileSync } from 'node:fs';
import { expect, test } from '../support/index.js';

const frozen = JSON.parse(readFileSync(new URL('../terrain/fixtures/preset-hashes.json', import.meta.url), 'utf8'));

// As in tests/terrain/frozen.rs.
const REGIONS = [
  { x: -16, z: -16, size: 33, spacing: 1 },
  { x: -30000.5, z: -20000, size: 65, spacing: 777.7 },
  { x: 999e6, z: -1e9, size: 33, spacing: 301 },
];

for (const [pool, isolated, workers] of [
  ['inline', false, 0],
  ['plain workers', false, 3],
  ['rayon', true, 2],
]) {
  test(`each preset has its frozen heights: ${pool}`, async ({ open, page }) => {
    await open('', { isolated });
    const hashes = await page.evaluate(
      async ({ presets, regions, workers }) => {
        const { World } = await import('endless-terrain/world');
        const hashes = {};
        for (const preset of presets) {
          const world = await World.create({ preset, seed: 7 }, { workers });
          let hash = 0x811c9dc5;
          for (const region of regions) {
            const { buffer, byteOffset, length } = await world.heightmap(region);
            for (const word of new Uint32Array(buffer, byteOffset, length)) hash = Math.imul(hash ^ word, 0x01000193);
          }
          hashes[preset] = hash >>> 0;
          world.dispose();
        }
        return hashes;
      },
      { presets: Object.keys(frozen), regions: REGIONS, workers },
    );
    expect(hashes).toEqual(frozen);
  });
}
