// Streaming, as seen in every picture that reaches the canvas.
import { expect, settled, test } from '../support/index.js';
import { difference, picture, watchPictures, widget } from './pictures.js';

const BARE = `settings='{"preset":"alpine","water":{"enabled":false},"light":{"haze":0}}'`;

/** Counts, in `window.seen`, the pictures and the pixels of the diagrams' background that lie below the skyline. */
function countHoles() {
  window.seen = { pictures: 0, holes: 0 };
  window.onPicture = ({ width, height, data }) => {
    window.seen.pictures++;
    for (let x = 0; x < width; x++) {
      let isBelowSkyline = false;
      for (let y = 0; y < height; y++) {
        const at = (y * width + x) * 4;
        const isBackground = data[at] + data[at + 1] + data[at + 2] < 50;
        // Every view here looks down by 15° or more, which puts the lower half well under the horizon.
        if (isBackground && (isBelowSkyline || y > height / 2)) window.seen.holes++;
        isBelowSkyline ||= !isBackground && y > height / 3;
      }
    }
  };
}

for (const [place, start] of [
  ['the origin', -2000],
  ['1e9 m out', 1e9 - 20_000],
]) {
  test(`no background shows below the horizon in a turning flight near ${place}`, async ({ open, page }) => {
    await watchPictures(page);
    await open(widget(`draw="lod" quality="low" ${BARE} view="${start} ${-start} 300 0 -20"`));
    const terrain = await settled(page);
    await page.evaluate(countHoles);
    await terrain.evaluate(async (terrain, start) => {
      // A step is 50 m: a tenth of a second at 500 m/s.
      for (let step = 0; step < 60; step++) {
        const height = 4 + 400 * Math.sin(step / 12) ** 2;
        terrain.view = {
          x: start + step * 40,
          z: -start + step * 30,
          height,
          heading: step * 13,
          pitch: -15 - step / 2,
        };
        const pictures = window.seen.pictures;
        while (window.seen.pictures === pictures) await new Promise(requestAnimationFrame);
      }
    }, start);
    const seen = await page.evaluate(() => window.seen);
    expect(seen.pictures).toBeGreaterThanOrEqual(60);
    expect(seen.holes).toBe(0);
  });
}

test('a teleport or a new world keeps the old picture until terrain covers the view', async ({ open, page }) => {
  await watchPictures(page);
  await open(widget(`draw="lod" quality="low" ${BARE} view="0 0 300 0 -20"`));
  const terrain = await settled(page);
  await page.evaluate(countHoles);
  await terrain.evaluate(async (terrain) => {
    terrain.view = { x: 7e6, z: -3e6, height: 2, heading: 100, pitch: -20 };
    await terrain.settled();
    terrain.seed = 99;
    await terrain.settled();
  });
  const seen = await page.evaluate(() => window.seen);
  expect(seen.pictures).toBeGreaterThanOrEqual(2);
  expect(seen.holes).toBe(0);
});

test('the ground does not pop as its levels change', async ({ open, page }) => {
  // From straight above, a descent crosses from one level to the next all over the picture.
  await open(widget(`quality="low" ${BARE} view="300 200 2400 0 -90"`, [160, 160]));
  const terrain = await settled(page);
  const steps = [];
  for (let [height, last] = [2400, await picture(terrain)]; steps.length < 36; ) {
    height *= 0.98;
    await terrain.evaluate(
      (terrain, height) => Object.assign(terrain, { view: { ...terrain.view, y: undefined, height } }),
      height,
    );
    const next = await picture(terrain);
    steps.push(difference(last, next));
    last = next;
  }
  for (let step = 1; step < steps.length; step++) expect(steps[step]).toBeLessThan(steps[step - 1] * 1.3);
});

test('a long way leaves memory bounded, and coming back gives the same picture', async ({ open, page }) => {
  await open(widget('quality="low" view="0 0 200 0 -15"'));
  const terrain = await settled(page);
  const first = await picture(terrain);
  const chunks = await terrain.evaluate(async (terrain) => {
    const counts = [];
    for (const x of [1, 2, 3, 4, 5, 0]) {
      terrain.view = { x: x * 200_000, z: 0, height: 200, heading: 0, pitch: -15 };
      await terrain.settled();
      counts.push(terrain.stats.chunks);
    }
    return counts;
  });
  expect(Math.max(...chunks)).toBeLessThan(160);
  expect(difference(first, await picture(terrain))).toBeLessThan(0.01);
});

test('a short hop settles on the same detail as a fresh load', async ({ open, page }) => {
  await open(widget('quality="low" view="900 0 20 0 -15"'));
  const fresh = await picture(await settled(page));
  await open(widget('quality="low" view="0 0 20 0 -15"'));
  const terrain = await settled(page);
  await terrain.evaluate((terrain) => terrain.setAttribute('view', '900 0 20 0 -15'));
  expect(difference(fresh, await picture(terrain))).toBeLessThan(0.01);
});

test('a view settles and gives its picture when animation frames have stopped', async ({ open, page }) => {
  await open(widget('preset="classic" quality="low"'));
  const expected = await picture(await settled(page));
  await page.addInitScript(() => Object.assign(window, { requestAnimationFrame: () => 0 }));
  await open(widget('preset="classic" quality="low"'));
  expect(difference(expected, await picture(await settled(page)))).toBe(0);
});

test('nothing pops on a walk from a meadow towards trees, as impostors become models', async ({ open, page }) => {
  await open(widget('quality="medium" seed="4402" view="-29280 33486 1.8 7 12"', [160, 90]));
  const terrain = await settled(page);
  const steps = [];
  for (let last = await picture(terrain); steps.length < 14; ) {
    await terrain.evaluate((terrain) => Object.assign(terrain, { view: { z: terrain.view.z - 1, height: 1.8 } }));
    const next = await picture(terrain);
    steps.push(difference(last, next));
    last = next;
  }
  for (let step = 1; step < steps.length; step++) expect(steps[step], steps.join()).toBeLessThan(steps[step - 1] * 1.3);
});
