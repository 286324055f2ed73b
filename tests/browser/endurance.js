// A long, seeded flight through every kind of upset. The tests fly a short one, and `./build.sh soak` a long one.
import { expect, settled } from '../support/index.js';
import { difference, exposeContexts, picture, widget } from './pictures.js';

export const POOLS = {
  rayon: { isolated: true, workers: 2 },
  workers: { isolated: false, workers: 2 },
  inline: { isolated: false, workers: 0 },
};

function exposeWorkers() {
  window.workers = [];
  window.Worker = class extends Worker {
    constructor(...source) {
      super(...source);
      window.workers.push(this);
    }
  };
}

/** Runs in the page. Flies one leg in steps of 250 m, each drawn, with one upset on the way. */
async function flyLeg(terrain, { leg, kilometres }) {
  let state = Math.imul(leg + 1, 0x9e3779b1);
  const random = () => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x6d2b79f5;
    return (state >>> 0) / 2 ** 32;
  };
  const oneOf = (choices) => choices[Math.floor(random() * choices.length)];
  let { x, z } = terrain.view;
  const upsets = [
    () => {
      [x, z] = [(random() - 0.5) * 1.9e9, (random() - 0.5) * 1.9e9];
    },
    () => terrain.setAttribute('preset', oneOf(['islands', 'canyon', 'dunes', 'fjords', 'classic', 'alpine'])),
    () => Object.assign(terrain.style, { width: `${oneOf([200, 260, 320])}px`, height: `${oneOf([120, 180])}px` }),
    () => window.contexts[0].getExtension('WEBGL_lose_context')?.loseContext(),
    () => window.workers.at(-1)?.terminate(),
    () => terrain.update({ seed: leg, 'light.time': 7 + random() * 10 }),
  ];
  const [steps, heading, height] = [kilometres * 4, random() * 360, oneOf([3, 80, 600])];
  const promises = [];
  for (let step = 0; step < steps; step++) {
    if (step === steps >> 1) {
      promises.push(terrain.world.heightmap({ x, z, size: 129, spacing: 4 }), terrain.settled());
      upsets[leg % upsets.length]();
    }
    x += 250 * Math.sin((heading * Math.PI) / 180);
    z -= 250 * Math.cos((heading * Math.PI) / 180);
    const { frames } = terrain.stats;
    terrain.view = { x, z, height, heading, pitch: -10 };
    while (terrain.stats.frames === frames) await new Promise(requestAnimationFrame);
  }
  await terrain.settled();
  await Promise.allSettled(promises);
  return terrain.stats.bytes;
}

export async function endure({ open, page }, pool, { legs, kilometres }) {
  const { isolated, workers } = POOLS[pool];
  await exposeContexts(page);
  await page.addInitScript(exposeWorkers);
  await open(widget(`quality="low" workers="${workers}"`, [320, 180]), { isolated });
  const terrain = await settled(page);
  expect(await terrain.evaluate((terrain) => terrain.stats.pool)).toBe(pool);

  const devtools = await page.context().newCDPSession(page);
  const memory = [];
  for (let leg = 0; leg < legs; leg++) {
    const bytes = await terrain.evaluate(flyLeg, { leg, kilometres });
    await devtools.send('HeapProfiler.collectGarbage');
    memory.push(bytes + (await devtools.send('Runtime.getHeapUsage')).usedSize);
  }
  const [early, late] = [memory.slice(0, legs >> 1), memory.slice(legs >> 1)].map((half) => Math.max(...half));
  console.log(
    `${pool}: ${legs * kilometres} km, at most ${early >> 20} MiB in the first half and ${late >> 20} in the second`,
  );
  expect(late).toBeLessThan(early * 1.1);

  const last = await picture(terrain);
  const { view, settings, stats } = await terrain.evaluate(({ view, settings, stats }) => ({ view, settings, stats }));
  expect(stats.pool).toBe(pool);
  const attributes = `view="${view.x} ${view.z} ${view.height} ${view.heading} ${view.pitch}" settings='${JSON.stringify(settings)}'`;
  await open(widget(`quality="low" ${attributes}`, [stats.width, stats.height]), { isolated });
  expect(difference(last, await picture(await settled(page)))).toBeLessThan(0.05);
}
