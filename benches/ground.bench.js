// Near the ground: frame rate and the time to settle beside the first release, and each pass's share of a frame.
import { median, table, times, withBrowser } from './support/index.js';
import { timePasses } from './support/passes.js';
import { buildRelease, releasedAlpine } from './support/release.js';

const MOVE_MS = 8000;
const SEEDS = [6101, 6102, 6103];
const BUILDS = [buildRelease(), '/dist'];

/** Runs in the page: the first place near the scenic view from which a forest runs on for 500 m to the north. */
async function findForest(settings) {
  const world = await (await import('endless-terrain/world')).World.create(settings);
  const start = world.scenicView();
  for (let step = 0; ; step++) {
    const [x, z] = [
      start.x + 50 * Math.sqrt(step) * Math.cos(step * 2.4),
      start.z + 50 * Math.sqrt(step) * Math.sin(step * 2.4),
    ];
    const way = [0, 10, 20, 40, 80, 160, 320, 500].map((ahead) => world.surfaceAt(x, z - ahead));
    if (way.every(({ material, slope }) => material === 'forest' && slope < 25))
      return `${Math.round(x)} ${Math.round(z)}`;
  }
}

/** A full-window widget of one build, settled. */
async function show(open, dist, attributes, { viewport, before } = {}) {
  const page = await open('', { viewport });
  if (before) await page.evaluate(before);
  await page.evaluate(
    async ({ dist, attributes }) => {
      await import(`${dist}/endless-terrain.js`);
      window.terrain = document.createElement('endless-terrain');
      for (const entry of Object.entries({ ...attributes, style: 'position:fixed;inset:0;width:100%;height:100%' })) {
        terrain.setAttribute(...entry);
      }
      document.body.append(terrain);
      await terrain.settled();
      window.loadedMs = performance.now();
    },
    { dist, attributes },
  );
  return page;
}

/** Runs in the page: the time to settle after a small turn, and then the frame rate of a cruise. */
async function measure(moveMs) {
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const turned = performance.now();
  terrain.view = { ...terrain.view, y: undefined, heading: 0.01 };
  await terrain.settled();
  const settleMs = performance.now() - turned;
  terrain.setAttribute('autoplay', '');
  await pause(2500);
  const [start, frames] = [performance.now(), terrain.stats.frames];
  await pause(moveMs);
  const rate = ((terrain.stats.frames - frames) * 1000) / (performance.now() - start);
  return { loadedMs, settleMs, rate, width: terrain.stats.width };
}

/** Runs in the page: the milliseconds of each pass in one frame, and that frame's figures. */
async function profile() {
  window.passes = new Map();
  terrain.view = { ...terrain.view, y: undefined, heading: 0.01 };
  await terrain.settled();
  return { passes: [...passes], ...terrain.stats };
}

await withBrowser(async ({ open }) => {
  const [finder, scenes] = [await open(''), []];
  for (const seed of SEEDS) {
    const settings = { ...releasedAlpine, seed };
    scenes.push({ settings: JSON.stringify(settings), at: await finder.evaluate(findForest, settings) });
  }
  await finder.close();

  const rows = [];
  for (const [name, eye, motion] of [
    ['A walk through forest', '1.8 0 0', { controls: 'walk', speed: 5 }],
    ['A flight 40 m over it, at 50 m/s', '40 0 -10', { speed: 50 }],
  ]) {
    const results = BUILDS.map(() => []);
    for (const { settings, at } of scenes) {
      for (const [index, dist] of BUILDS.entries()) {
        const page = await show(open, dist, { settings, view: `${at} ${eye}`, ...motion });
        results[index].push(await page.evaluate(measure, MOVE_MS));
        await page.close();
      }
    }
    const [then, now] = results;
    const middle = (runs, key) => median(runs.map((run) => run[key]));
    const against = (key) => [middle(now, key), times(middle(now, key) / middle(then, key))];
    const rates = now.map(({ rate, width }) => `${rate.toFixed(1)} (${width})`).join(', ');
    rows.push([name, rates, middle(then, 'rate'), ...against('settleMs'), ...against('loadedMs')]);
  }
  table(
    `1280×720, quality="auto", on ${SEEDS.length} seeds (targets: 15 frames a second, and settling within 2× the release's time)`,
    [
      'View',
      'Frames a second (width drawn)',
      "The release's",
      'Settles, ms',
      'Against it',
      'From a cold load, ms',
      'Against it',
    ],
    rows,
  );

  const [{ settings, at }] = scenes;
  const options = { viewport: { width: 1920, height: 1080 }, before: timePasses };
  const page = await show(open, '/dist', { settings, view: `${at} 1.8 0 0`, quality: 'medium' }, options);
  const { passes, triangles, drawCalls, bytes } = await page.evaluate(profile);
  const total = passes.reduce((sum, [, ms]) => sum + ms, 0);
  table(
    `In that forest at 1920×1080, quality="medium": ${triangles} triangles, ${drawCalls} draw calls and ${Math.round(bytes / 1e6)} MB`,
    ['Pass', 'ms', 'Share of the frame, %'],
    passes.toSorted((a, b) => b[1] - a[1]).map(([name, ms]) => [name, ms, (ms / total) * 100]),
  );
});
