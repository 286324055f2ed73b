// In Chromium: routes through `World`.
import { median, percentile, table, withBrowser } from './support/index.js';

/** Runs in the page: milliseconds for each route that is found and refused, and for a strip of heights as long. */
async function timeRoutes([preset, metres]) {
  const { World } = await import('endless-terrain/world');
  const world = await World.create({ preset, seed: 2027 }, { workers: 1 });
  const timed = async (work) => {
    const start = performance.now();
    return [await work(), performance.now() - start];
  };
  const [found, refused] = [[], []];
  for (let index = 0; index < 1500 && found.length + refused.length < 8; index++) {
    const from = { x: (index % 37) * 1700, z: (index % 41) * 1300 };
    const to = { x: from.x + Math.sin(index) * metres, z: from.z + Math.cos(index) * metres };
    if (!(await world.route(from, from)) || !(await world.route(to, to))) continue;
    const [route, ms] = await timed(() => world.route(from, to));
    (route ? found : refused).push(ms);
  }
  const size = Math.round(Math.sqrt(metres * 2));
  const floors = [];
  for (let run = 0; run < 5; run++)
    floors.push((await timed(() => world.heightmap({ x: run * 1e4, z: 0, size, spacing: 4 })))[1]);
  world.dispose();
  return { found, refused, floors };
}

await withBrowser(async ({ open }) => {
  const blank = await open('');
  const routes = [];
  for (const preset of ['alpine', 'dunes']) {
    for (const metres of [1000, 20_000]) {
      const { found, refused, floors } = await blank.evaluate(timeRoutes, [preset, metres]);
      const worst = (samples) => percentile(samples, 1) ?? '';
      routes.push([
        preset,
        metres / 1000,
        found.length,
        median(found) ?? '',
        worst(found),
        worst(refused),
        median(floors),
      ]);
    }
  }
  const columns = ['World', 'km', 'Found', 'Median ms', 'Worst ms', 'Refused: worst ms'];
  table('World.route between 8 pairs of places, one worker', [...columns, 'Floor: heights of a 32 m strip'], routes);
});
