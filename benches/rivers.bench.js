// What rivers cost: `alpine` beside the first release's, which has none, and each call that tells of water.
import { median, table, times, withBrowser } from './support/index.js';
import { releasedAlpine as released } from './support/release.js';

/** Runs in the page. Nanoseconds a sample for each world, which take turns, each on ground that it has not seen. */
async function sample({ worlds, spacing }) {
  const { World } = await import('endless-terrain/world');
  const [size, results] = [256, worlds.map(() => [])];
  const into = new Float32Array(size * size);
  for (let turn = -2; turn < 15; turn++) {
    for (const [index, settings] of worlds.entries()) {
      const world = await World.create({ ...settings, seed: 5000 + turn }, { workers: 0 });
      const start = performance.now();
      for (let tile = 0; tile < 8; tile++) await world.heightmap({ x: tile * size * spacing, size, spacing, into });
      if (turn >= 0) results[index].push(((performance.now() - start) * 1e6) / (8 * size * size));
      world.dispose();
    }
  }
  return results;
}

/** Runs in the page. Milliseconds for the first height at places far from each other. */
async function firstHeights(preset) {
  const { World } = await import('endless-terrain/world');
  const world = await World.create({ preset, seed: 'estuary' }, { workers: 0 });
  return Array.from({ length: 500 }, (_, place) => {
    const start = performance.now();
    world.heightAt(place * 1_234_567.1, place * -876_543.7);
    return performance.now() - start;
  });
}

/** Runs in the page. Each call at two sizes, beside the heights of the same samples. */
async function calls() {
  const { World } = await import('endless-terrain/world');
  const world = await World.create({ preset: 'alpine', seed: 'delta' }, { workers: 0 });
  const time = async (call) => {
    const runs = [];
    for (let run = 0; run < 5; run++) {
      const start = performance.now();
      await call(run * 300_000);
      runs.push(performance.now() - start);
    }
    return runs.sort((a, b) => a - b)[2];
  };
  const each = (name, count) => (x) => Array.from({ length: count }, (_, at) => world[name](x + at * 3, at));
  const heights = (size, spacing) => (x) => world.heightmap({ x, size, spacing });
  const rows = [];
  for (const scale of [1, Math.sqrt(10)]) {
    const [count, size, extent] = [1000 * scale ** 2, 256 * scale, 20_000 * scale].map(Math.round);
    for (const [name, call, floor] of [
      [`waterAt, ${count} points`, each('waterAt', count), each('heightAt', count)],
      [`surfaceAt, ${count} points`, each('surfaceAt', count), each('heightAt', count)],
      [`map, ${size}²`, (x) => world.map({ x, size, spacing: 30 }), heights(size, 30)],
      [`mesh with water, ${size}²`, (x) => world.mesh({ x, size, spacing: 8, water: true }), heights(size, 8)],
      [`rivers, ${extent} m`, (x) => world.rivers({ x, extent }), heights(size, extent / size)],
      [
        `find, within ${Math.round(extent / 4)} m`,
        (x) => world.find({ near: { x, z: 0 }, within: extent / 4, nearWater: true, count: 5 }),
        heights(size, extent / 2 / size),
      ],
    ])
      rows.push([name, await time(call), await time(floor)]);
  }
  return rows;
}

await withBrowser(async ({ open }) => {
  const page = await open('', { isolated: true, element: false });
  const samples = [];
  for (const spacing of [1, 16, 256]) {
    const [ours, theirs] = await page.evaluate(sample, { worlds: [{ preset: 'alpine' }, released], spacing });
    samples.push([spacing, median(ours), median(theirs), times(median(ours.map((ns, at) => ns / theirs[at])))]);
  }
  table(
    "alpine beside the first release's, on one thread (ns a sample; target: at most 1.5×)",
    ['Spacing, m', 'With rivers', "The release's", 'Ratio'],
    samples,
  );

  const firsts = [];
  for (const preset of ['alpine', 'canyon', 'fjords', 'islands']) {
    const sorted = (await page.evaluate(firstHeights, preset)).sort((a, b) => a - b);
    firsts.push([preset, sorted[250], sorted[495], sorted[499]]);
  }
  table(
    'The first heightAt in 500 new places (ms; target: at most 3)',
    ['Preset', 'Median', '99th percentile', 'Longest'],
    firsts,
  );

  table(
    'Calls on alpine, on one thread',
    ['Call', 'ms', 'Heights alone, ms', 'Ratio'],
    (await page.evaluate(calls)).map(([name, ours, floor]) => [name, ours, floor, times(ours / floor)]),
  );
});
