// Rivers and lakes in the widget and in the editor.
import { DESKTOP, expect, test } from '../support/editor.js';
import { settled } from '../support/index.js';
import { difference, picture, pixelAt, widget } from './pictures.js';

/** Red land and blue water under even light, so that a pixel says which it shows. */
const STARK = {
  preset: 'alpine',
  seed: 41,
  materials: [{ name: 'land', color: '#c02010' }],
  water: { shallow: '#0040ff', deep: '#0030c0' },
  light: { time: 12, haze: 0, clouds: 0 },
};
const isWater = ([red, , blue]) => blue > red * 0.6;

/** Opens that world, with the points of a wide reach whose middle is of this kind, and that middle. */
async function openBy(kind, { open, page }, attributes) {
  await open(widget(`view="0 0 9000 0 60" settings='${JSON.stringify(STARK)}' ${attributes}`, [320, 180]));
  const terrain = await settled(page);
  const points = await terrain.evaluate(async ({ world }, kind) => {
    const reaches = await world.rivers({ x: -30_000, z: -30_000, extent: 60_000 });
    const suits = ({ x, z, width }) => width > 30 && world.waterAt(x, z).kind === kind;
    return reaches.find(({ points }) => points.every(suits)).points;
  }, kind);
  return { terrain, points, middle: points[points.length >> 1] };
}

const look = (terrain, view) =>
  terrain.evaluate((terrain, view) => terrain.flyTo(view, { duration: 0 }).then(() => terrain.settled()), view);

for (const quality of ['low', 'high']) {
  test(`from 5 km up a river is an unbroken line, at quality ${quality}`, async ({ open, page }) => {
    const { terrain, points, middle } = await openBy('river', { open, page }, `quality="${quality}"`);
    await look(terrain, { x: middle.x, z: middle.z, height: 5000, pitch: -90 });
    const shown = await picture(terrain);
    const places = await terrain.evaluate((terrain, points) => points.map((point) => terrain.project(point)), points);
    const scale = shown.width / 320;
    const pixels = places
      .filter((place) => place && place.x > 0 && place.x < 320 && place.y > 0 && place.y < 180)
      .map(({ x, y }) => pixelAt(shown, Math.floor(x * scale), Math.floor(y * scale)));
    expect(pixels.length).toBeGreaterThan(15);
    expect(pixels.filter((pixel) => !isWater(pixel))).toEqual([]);
    const all = Array.from({ length: shown.width }, (_, x) => pixelAt(shown, x, shown.height >> 2));
    expect(all.filter(isWater).length).toBeLessThan(shown.width / 2);
  });
}

test("the camera, pick and markers measure from a lake's surface, which reflects the land", async ({ open, page }) => {
  const { terrain, middle } = await openBy('lake', { open, page }, 'quality="high"');
  await look(terrain, { x: middle.x, z: middle.z, height: 40, pitch: -90 });
  const seen = await terrain.evaluate((terrain) => ({ eye: terrain.view.y, picked: terrain.pick(160, 90).y }));
  expect(middle.y).toBeGreaterThan(5);
  expect(seen.eye).toBeCloseTo(middle.y + 40, 1);
  expect(seen.picked).toBeCloseTo(middle.y, 1);

  await look(terrain, { x: middle.x, z: middle.z, y: middle.y - 5, pitch: 0 });
  expect(await terrain.evaluate(({ view }) => view.y)).toBeGreaterThan(middle.y);
  const level = await picture(terrain);
  const underHorizon = Array.from({ length: level.width }, (_, x) => pixelAt(level, x, (level.height >> 1) + 3));
  expect(underHorizon.filter(([red, green]) => red > green * 1.3).length).toBeGreaterThan(level.width / 10);
  expect(isWater(pixelAt(level, level.width >> 1, level.height - 2))).toBe(true);

  await look(terrain, { x: middle.x, z: middle.z + 20, height: 20, pitch: -45 });
  await terrain.evaluate((terrain, { x, z }) => {
    terrain.innerHTML = `<terrain-marker at="${x} ${z}">Buoy</terrain-marker>`;
  }, middle);
  await expect.poll(async () => (await terrain.locator('.pin:not([hidden])').boundingBox())?.y).toBeCloseTo(90, -1);
});

test('the Water tab turns rivers on and off, and the map follows', async ({ editor, page }) => {
  await page.setViewportSize(DESKTOP);
  await editor.open();
  await editor.tab('Water');
  const reaches = () => editor.terrain.evaluate(async ({ world }) => (await world.rivers({ extent: 4000 })).length);
  const map = () =>
    page
      .locator('.minimap canvas')
      .first()
      .evaluate((canvas) => {
        const { width, height, data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        return { width, height, data: [...data] };
      });
  await expect.poll(async () => (await map()).data.some(Boolean)).toBe(true);
  const [before, toggle] = [await map(), page.getByLabel('Rivers', { exact: true })];
  await expect(editor.at('rivers.winding')).toBeHidden();

  await toggle.check();
  await expect(editor.at('rivers.winding')).toBeVisible();
  await expect.poll(reaches).toBeGreaterThan(5);
  await expect.poll(async () => difference(await map(), before)).toBeGreaterThan(2);
  await toggle.uncheck();
  await expect.poll(reaches).toBe(0);
});
