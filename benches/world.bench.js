// World's queries and requests in a page and in Node, and how its pools scale.
import { median, table, times, withBrowser } from './support/index.js';
import { inNode, inPage } from './world/processes.js';

const ROUNDS = 7;

/** Runs in a page, and returns a function that times one heightmap there. */
async function prepare(workers) {
  const { World } = await import('endless-terrain/world');
  const world = await World.create({ preset: 'alpine', seed: 'survey' }, { workers });
  const { poolStats } = await import('/dist/wasm/view.js');
  return async (round) => {
    const start = performance.now();
    await world.heightmap({ x: round * 5000, z: 0, size: 2049 });
    return { ms: performance.now() - start, pool: poolStats().pool };
  };
}

/** One and two workers take turns, so that a slow spell of the machine falls on both. */
async function scaling(open, isolated) {
  const pages = [await open('', { isolated }), await open('', { isolated })];
  const timers = await Promise.all(pages.map((page, index) => page.evaluateHandle(prepare, index + 1)));
  const runs = [[], []];
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, timer] of timers.entries())
      runs[index].push(await timer.evaluate((time, round) => time(round), round));
  }
  await Promise.all(pages.map((page) => page.close()));
  const [one, two] = runs.map((results) => median(results.slice(1).map(({ ms }) => ms)));
  return [runs[1][0].pool, one, two, times(one / two), '1.7×'];
}

await withBrowser(async (context) => {
  const pools = [await scaling(context.open, false), await scaling(context.open, true)];
  table('World.heightmap of alpine, 2049²', ['Pool', '1 worker, ms', '2 workers, ms', 'Gain', 'Target'], pools);

  for (const [name, preset, unit] of [
    ['queries', 'fjords', 'µs'],
    ['queries', 'canyon', 'µs'],
    ['requests', 'canyon', 'ms'],
  ]) {
    const [page, node] = [(await inPage(context, name, preset)).value, (await inNode(name, preset)).value];
    table(
      `World's ${name}, on ${preset}`,
      ['Call', 'Floor', `Page, ${unit}`, 'Over floor', `Node, ${unit}`, 'Over floor'],
      page.map(([call, time, floor, least], at) => [
        call,
        floor,
        time,
        times(time / least),
        node[at][1],
        times(node[at][1] / node[at][3]),
      ]),
    );
  }
});

const growth = [];
for (const [method, count] of Object.entries({ heightsAt: 2e5, heightmap: 2e6, mesh: 5e5, props: 2e5 })) {
  const [small, large] = [await inNode('scaled', method, count), await inNode('scaled', method, 10 * count)];
  const { peak: idle } = await inNode('scaled', method, 4);
  const memory = [small, large].map(({ peak }) => peak - idle);
  growth.push([
    method,
    count,
    small.value,
    large.value,
    times(large.value / small.value),
    ...memory,
    times(memory[1] / memory[0]),
  ]);
}
table(
  'Ten times the work, in Node, on islands. Memory is the peak above that of a tiny call',
  ['Call', 'Samples', 'ms', 'Ten times: ms', 'Ratio', 'MB', 'Ten times: MB', 'Ratio'],
  growth,
);
