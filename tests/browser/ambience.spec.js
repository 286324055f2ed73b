// Clouds, shade, the sum of a still view, and what moves while a reader is there.
import { expect, settled, test } from '../support/index.js';
import { difference, imitateGpu, picture, pixelAt, widget } from './pictures.js';

const PLAIN = { layers: [{ amplitude: 0 }], seaLevel: -9, materials: [{ name: 'turf', color: '#495a34' }] };
const scene = (settings, attributes, size = [192, 108]) =>
  widget(`settings='${JSON.stringify({ ...PLAIN, ...settings })}' ${attributes}`, size);
const update = (terrain, changes) => terrain.evaluate((element, changes) => element.update(changes), changes);
const greens = ({ data }) => data.filter((_, index) => index % 4 === 1);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

test('clouds hide the ground from above at every grade, but never the middle of a view that was set', async ({
  open,
  page,
}) => {
  for (const quality of ['low', 'high']) {
    await open(scene({ light: { clouds: 0.8, time: 12 } }, `quality="${quality}" view="0 0 9000 0 -90"`));
    const above = await picture(await settled(page));
    const [middle, side] = [
      pixelAt(above, 96, 54),
      mean([10, 50, 90].flatMap((y) => [3, 188].map((x) => pixelAt(above, x, y)[2]))),
    ];
    expect(middle[1]).toBeGreaterThan(middle[2] - 10);
    expect(side).toBeGreaterThan(middle[2] + 40);
  }
});

test('a cloud wraps the summit that rises into it, and shades the ground', async ({ open, page }) => {
  const peak = {
    layers: [{ amplitude: 0 }],
    curve: [
      [-1, 3000],
      [1, 3000],
    ],
    falloff: { radius: 3000, floor: 0 },
  };
  await open(scene({ ...peak, light: { clouds: 0, time: 12, cloudBase: 1500 } }, 'view="0 7000 300 0 8"'));
  const terrain = await settled(page);
  const clear = await picture(terrain);
  await update(terrain, { 'light.clouds': 1 });
  const overcast = await picture(terrain);
  const againstSky = (image) => Math.abs(pixelAt(image, 96, 30)[2] - pixelAt(image, 20, 30)[2]);
  expect(againstSky(clear)).toBeGreaterThan(60);
  expect(againstSky(overcast)).toBeLessThan(25);
  expect(pixelAt(overcast, 96, 100)[1]).toBeLessThan(pixelAt(clear, 96, 100)[1] - 15);
});

test('the floor of a forest is brightened until it can be read', async ({ open, page }) => {
  const forest = {
    materials: [{ name: 'wood', color: '#1d2b1f' }],
    props: [{ material: 'wood', density: 1, size: [16, 26] }],
  };
  await open(scene({ ...forest, light: { clouds: 0 } }, 'quality="low" view="4 4 1.8 0 -40"'));
  const terrain = await settled(page);
  const adapted = mean(greens(await picture(terrain)));
  await update(terrain, { 'light.adaptation': 0 });
  expect(adapted).toBeGreaterThan(Math.max(60, mean(greens(await picture(terrain))) * 1.3));
});

test('on a GPU a still view of grass is summed into a cleaner picture of the same tone', async ({ open, page }) => {
  const grass = scene({ light: { clouds: 0 } }, 'view="0 0 1.8 0 -35"', [128, 72]);
  const grain = (image) => mean([...greens(image)].map((green, at, all) => Math.abs(green - (all[at + 1] ?? green))));
  await open(grass);
  const single = await picture(await settled(page));
  await page.addInitScript(imitateGpu, 1);
  await open(grass);
  const summed = await picture(await settled(page));
  expect(grain(summed)).toBeLessThan(grain(single) * 0.9);
  expect(Math.abs(mean(greens(summed)) - mean(greens(single)))).toBeLessThan(2);
  expect(difference(summed, await picture(await settled(page)))).toBe(0);
});

test('a still view on a GPU moves only while the reader is in it, stirs, and wants motion', async ({ open, page }) => {
  await page.clock.install();
  await page.addInitScript(imitateGpu, 0);
  await open(scene({}, 'view="0 0 300 0 0"').replace('controls="none"', ''));
  const terrain = await settled(page);
  const isMoving = () =>
    terrain.evaluate(async (terrain) => {
      await terrain.settled();
      const { frames } = terrain.stats;
      await new Promise((resolve) => setTimeout(resolve, 300));
      return terrain.stats.frames > frames;
    });
  expect(await isMoving()).toBe(false);
  await terrain.click();
  await expect.poll(isMoving).toBe(true);
  await page.clock.fastForward(31_000);
  await expect.poll(isMoving).toBe(false);
  await page.mouse.move(50, 60);
  await expect.poll(isMoving).toBe(true);
  await page.keyboard.press('Escape');
  await expect.poll(isMoving).toBe(false);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await terrain.click();
  expect(await isMoving()).toBe(false);
});

test('?bench flies its legs and gives a report to copy', async ({ page, origins }) => {
  await page.clock.install();
  await page.addInitScript(imitateGpu, 0);
  await page.goto(`${origins.plain}/dist/index.html?bench=low`);
  const report = page.getByRole('dialog', { name: 'Frame times' }).getByRole('textbox');
  await expect.poll(() => page.clock.fastForward(2000).then(() => report.count()), { intervals: [200] }).toBe(1);
  const lines = (await report.inputValue()).split('\n');
  expect(lines.slice(1, 4).filter((line) => /480×300 +\d+\.\d +\d+\.\d +\d+\.\d +\d{4,}/.test(line))).toHaveLength(3);
  expect(lines).toContain('Renderer: A graphics card');
});
