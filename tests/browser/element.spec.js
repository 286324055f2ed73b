import { PNG } from 'pngjs';
import { barePage, gate } from '../support/host.js';
import { expect, pixels, publish, settled, test } from '../support/index.js';
import {
  coloursOfGround,
  eventsOf,
  failureOf,
  HILLS,
  passFrames,
  recordEvents,
  viewOf,
  widget,
} from '../support/widget.js';

const settingsOf = (terrain) => terrain.evaluate((element) => element.settled().then(() => element.settings));
const set = (terrain, properties) =>
  terrain.evaluate((element, values) => void Object.assign(element, values), properties);

test('properties reflect attributes, with defaults', async ({ page, open }) => {
  await open('', { element: true });
  const seen = await page.evaluate(() => {
    const terrain = document.createElement('endless-terrain');
    const read = () => ['controls', 'detail', 'maxFps', 'autoplay', 'seed', 'loading'].map((name) => terrain[name]);
    const defaults = read();
    Object.assign(terrain, { controls: 'walk', detail: 2, maxFps: 30, autoplay: true, seed: 7, loading: 'eager' });
    const [html, written] = [terrain.outerHTML, read()];
    Object.assign(terrain, {
      controls: null,
      detail: undefined,
      maxFps: null,
      autoplay: false,
      seed: null,
      loading: null,
    });
    return { defaults, html, written, left: terrain.attributes.length };
  });
  expect(seen).toEqual({
    defaults: ['fly', 1, undefined, false, '', 'lazy'],
    html: '<endless-terrain controls="walk" detail="2" max-fps="30" autoplay="" seed="7" loading="eager"></endless-terrain>',
    written: ['walk', 2, 30, true, '7', 'eager'],
    left: 0,
  });
});

test('the last write wins, before the element is defined and while it loads', async ({ page, open }) => {
  await recordEvents(page);
  await open(widget({ seed: 3 }), { element: false });
  const terrain = page.locator('endless-terrain');
  await terrain.evaluate(async (element, hills) => {
    Object.assign(element, { settings: { ...hills, seed: 4, seaLevel: -700 }, draw: 'color', view: '1 1' });
    await import('endless-terrain');
    element.flyTo({ x: 9000, z: 9000 });
    element.update({ 'layers.0.octaves': 2 });
    element.view = { x: 20, z: 30, y: 900, heading: 40, pitch: -20 };
  }, HILLS);
  expect(await settingsOf(terrain)).toMatchObject({ seed: 4, seaLevel: -700, layers: [{ octaves: 2 }] });
  expect(await viewOf(terrain)).toMatchObject({ x: 20, z: 30, y: 900, heading: 40, pitch: -20 });
  await expect(terrain).toHaveAttribute('draw', 'color');
  expect(await eventsOf(page, 'worldchange')).toHaveLength(1);
  expect(await eventsOf(page, 'load')).toHaveLength(1);
  expect((await eventsOf(page, 'progress')).at(-1)).toEqual({ progress: 1 });
  await expect(page.getByRole('progressbar')).toBeHidden();
});

test('src, settings, preset and seed each override those before', async ({ page, open }) => {
  const file = `\uFEFF${JSON.stringify({ ...HILLS, light: { time: 9, haze: 0.5 } }, null, 2).replaceAll('\n', '\r\n')}`;
  await open(widget({ src: publish(file, 'json'), settings: '{ "seed": 2, "light": { "time": 15 } }', seed: 3 }));
  const terrain = await settled(page);
  const saved = await settingsOf(terrain);
  expect(saved).toMatchObject({ seed: 3, light: { time: 15, haze: 0.5 }, layers: [{ scale: 1500 }] });

  await set(terrain, { settings: { ...saved, seed: 8 } });
  expect(await settingsOf(terrain)).toEqual({ ...saved, seed: 8 });
  await set(terrain, { preset: 'classic' });
  const classic = await page.evaluate(async () => {
    const { World } = await import('endless-terrain/world');
    return (await World.create({ preset: 'classic', seed: 8 })).settings;
  });
  expect(await settingsOf(terrain)).toEqual(classic);
});

test('a preset in settings replaces a saved file, all but its seed', async ({ page, open }) => {
  await open(widget({ seed: 8 }));
  const terrain = await settled(page);
  const src = publish(JSON.stringify(await settingsOf(terrain)), 'json');
  await open(widget({ src, settings: '{ "preset": "classic" }' }));
  expect(await settingsOf(await settled(page))).toMatchObject({ seed: 8, layers: [{ name: 'hills' }] });
});

test('changes given as objects add up, until a preset starts again', async ({ page, open }) => {
  await open(widget());
  const terrain = await settled(page);
  await terrain.evaluate((element) => {
    element.update({ light: { time: 7 } });
    element.update({ light: { haze: 3 } });
  });
  expect(await settingsOf(terrain)).toMatchObject({ light: { time: 7, haze: 3 } });
  await terrain.evaluate((element) => element.update({ light: { clouds: 0 } }));
  await settled(page);
  await set(terrain, { seed: 5 });
  expect(await settingsOf(terrain)).toMatchObject({ seed: 5, light: { time: 7, haze: 3, clouds: 0 } });

  await terrain.evaluate((element) => element.update({ preset: 'classic' }));
  const classic = await settingsOf(terrain);
  await set(terrain, { seed: 6 });
  expect(await settingsOf(terrain)).toEqual({ ...classic, seed: 6 });
});

test('changes that build on each other outlast a new seed', async ({ page, open }) => {
  await open(widget());
  const terrain = await settled(page);
  for (const changes of [
    { 'layers.1': { scale: 50 } },
    { 'layers.2': { scale: 20 } },
    { 'layers.1.scale': 60 },
    { materials: [{ name: 'heath' }], props: [{ material: 'heath' }] },
    { materials: [{ name: 'moss' }] },
  ]) {
    await terrain.evaluate((element, changes) => element.update(changes), changes);
    await settled(page);
  }
  const before = await settingsOf(terrain);
  expect(before).toMatchObject({ layers: [{}, { scale: 60 }, { scale: 20 }], props: [] });
  await set(terrain, { seed: 5 });
  expect(await settingsOf(terrain)).toEqual({ ...before, seed: 5 });
});

test('too many workers is an error in the attribute, and the view still comes', async ({ page, open }) => {
  await recordEvents(page);
  await open(widget({ workers: 300 }));
  await settled(page);
  expect(await eventsOf(page, 'error')).toEqual([{ code: 'attribute', message: expect.stringContaining('256') }]);
});

test('a marker follows the ground that a stop of the tour changes', async ({ page, open }) => {
  const stop = `<terrain-stop view="0 0 600 0 -25" fly="0" hold="60" settings='{ "seaLevel": 500 }'></terrain-stop>`;
  await open(widget({ autoplay: '' }, `${stop}<terrain-marker at="0 -1500">Buoy</terrain-marker>`));
  const picked = async () => {
    const pin = await page
      .locator('[part~=pin]')
      .evaluate((node) => (node.style.left + node.style.top).match(/[\d.]+/g));
    return page.locator('endless-terrain').evaluate((element, at) => {
      const box = element.getBoundingClientRect();
      return at && element.pick(box.x + Number(at[0]), box.y + Number(at[1]));
    }, pin);
  };
  await expect.poll(picked).toMatchObject({ y: expect.closeTo(500, 1), z: expect.closeTo(-1500, -2) });
});

test('update merges calls into one world a frame, and never moves the camera', async ({ page, open }) => {
  await recordEvents(page);
  await open(widget({ view: null }));
  const terrain = await settled(page);
  const { x, z, heading, pitch } = await viewOf(terrain);
  await terrain.evaluate((element) => {
    for (let octaves = 1; octaves <= 5; octaves++) element.update({ 'layers.0.octaves': octaves });
    element.update({ 'light.time': 8 });
  });
  const changed = { layers: [{ octaves: 5, scale: 1500 }], light: { time: 8 } };
  expect(await settingsOf(terrain)).toMatchObject(changed);
  expect(await eventsOf(page, 'worldchange')).toHaveLength(2);
  expect(await viewOf(terrain)).toMatchObject({ x, z, heading, pitch });

  await set(terrain, { seed: 'another' });
  expect(await settingsOf(terrain)).toMatchObject({ ...changed, seed: 'another' });
  const scenic = await terrain.evaluate((element) => element.world.scenicView());
  expect(await viewOf(terrain)).toMatchObject({ x: scenic.x, z: scenic.z });
});

test("a view's height is above the ground of the world that is written with it", async ({ page, open }) => {
  await open(widget());
  const terrain = await settled(page);
  await set(terrain, { settings: { ...HILLS, seaLevel: 2000 }, view: { x: 70, z: 80, height: 350, pitch: -30 } });
  expect(await viewOf(await settled(page))).toMatchObject({ x: 70, y: 2350, z: 80 });
});

test('faulty input is named, and the last good world stays on screen', async ({ page, open }) => {
  await recordEvents(page);
  await open(widget({ controls: 'none' }));
  const terrain = await settled(page);
  const [good, view] = [await pixels(terrain), await viewOf(terrain)];
  const cases = [
    [{ settings: { layers: [{ octavs: 3 }] } }, 'settings', /layers.0.*octavs/, { settings: HILLS }],
    [{ settings: '{ "seed": ' }, 'settings', /settings.*JSON/, { settings: HILLS }],
    [{ preset: 'alpin' }, 'settings', /alpin.*alpine/, { preset: null }],
    [{ draw: 'wire' }, 'attribute', /wire.*mesh|mesh.*wire/, { draw: null }],
    [{ speed: 'fast' }, 'attribute', /speed.*fast/, { speed: null }],
    [{ view: 'north' }, 'attribute', /view.*north/, { view }],
  ];
  for (const [faulty, code, message, repair] of cases) {
    await set(terrain, faulty);
    const expected = { code, message: expect.stringMatching(message) };
    expect(await failureOf(terrain)).toEqual(expected);
    expect((await eventsOf(page, 'error')).at(-1)).toEqual(expected);
    expect((await pixels(terrain)).data.equals(good.data)).toBe(true);
    await set(terrain, repair);
    await settled(page);
  }

  await terrain.evaluate((element) => element.update({ 'layers.0.octaves': -1 }));
  expect(await failureOf(terrain)).toMatchObject({ message: expect.stringContaining('octaves') });
  await terrain.evaluate((element) => element.update({ seaLevel: -900 }));
  expect(await settingsOf(terrain)).toMatchObject({ seaLevel: -900, layers: [{ octaves: 3 }] });
});

test('a slow or failed src never overwrites a newer one', async ({ page, startHost, allowErrors }) => {
  allowErrors(/404/);
  await recordEvents(page);
  const { opened, release } = gate();
  const world = (seed) => JSON.stringify({ ...HILLS, seed });
  const site = await startHost({
    routes: {
      '/': barePage(widget({ settings: null, src: 'missing.json' })),
      '/slow.json': () => opened.then(() => world(1)),
      '/failing.json': () => opened.then(() => ({ status: 500, body: '' })),
      '/new.json': world(2),
    },
  });
  await page.goto(site.url);
  const terrain = page.locator('endless-terrain');
  expect(await failureOf(terrain)).toEqual({ code: 'src', message: expect.stringMatching(/missing\.json.*404/) });
  for (const src of ['/slow.json', '/failing.json', '/new.json']) {
    await set(terrain, { src });
    await expect.poll(() => site.requests).toContain(src);
  }
  await settled(page);
  release();
  await passFrames(page, 20);
  expect(await settingsOf(terrain)).toMatchObject({ seed: 2 });
  expect(await eventsOf(page, 'error')).toHaveLength(1);
  await expect(page.locator('.message')).toBeEmpty();
});

test('a marker stands where pick points, and hides behind a hill', async ({ page, open }) => {
  await recordEvents(page);
  await open(widget({ style: 'width:256px;height:144px;margin:40px', view: '0 0 900 0 -18' }));
  const terrain = await settled(page);
  const { sky, outside, ground, height } = await terrain.evaluate((element) => {
    const ground = element.pick(140, 160);
    element.innerHTML = `<terrain-marker at="${ground.x} ${ground.z}">Picked</terrain-marker>
      <terrain-marker at="0 5000">Behind</terrain-marker><terrain-marker at="north">Faulty</terrain-marker>`;
    const height = Math.max(element.world.heightAt(ground.x, ground.z), element.world.seaLevel ?? -1e9);
    return { sky: element.pick(168, 42), outside: element.pick(10, 160), ground, height };
  });
  expect([sky, outside]).toEqual([null, null]);
  expect(ground.y).toBeCloseTo(height, -1);
  await expect(page.getByText('Picked')).toBeVisible();
  const pin = await terrain.locator('.pin').first().boundingBox();
  expect(Math.hypot(pin.x - 140, pin.y - 160)).toBeLessThan(2);
  await expect(page.getByText('Behind')).toBeHidden();
  await expect(page.getByText('Faulty')).toBeHidden();
  expect(await eventsOf(page, 'error')).toEqual([{ code: 'marker', message: expect.stringContaining('north') }]);

  // The eye stands south of the highest point of a line, and the marker as far to its north.
  await terrain.evaluate((element) => {
    const line = Array.from({ length: 200 }, (_, step) => step * 100);
    const top = line.reduce((best, z) => (element.world.heightAt(0, z) > element.world.heightAt(0, best) ? z : best));
    element.view = { x: 0, z: top + 1200, height: 2, heading: 0, pitch: 5 };
    element.innerHTML = `<terrain-marker at="0 ${top - 1200}">Valley</terrain-marker>
      <terrain-marker at="0 ${top} 100">Summit</terrain-marker>`;
  });
  await expect(page.getByText('Summit')).toBeVisible();
  await expect(page.getByText('Valley')).toBeHidden();
});

test('toBlob gives the picture, also of a lazy widget off screen', async ({ page, open }) => {
  await open(widget({ style: 'width:256px;height:144px;margin-top:5000px' }));
  const { type, bytes } = await page.locator('endless-terrain').evaluate(async (element) => {
    const blob = await element.toBlob();
    return { type: (await element.toBlob('image/jpeg', 0.8)).type, bytes: [...(await blob.bytes())] };
  });
  const picture = PNG.sync.read(Buffer.from(bytes));
  expect(type).toBe('image/jpeg');
  expect(picture.width / picture.height).toBeCloseTo(16 / 9, 1);
  expect(coloursOfGround(picture)).toBeGreaterThan(8);
});

test('toBlob rejects once drawing has failed', async ({ page, open }) => {
  await page.addInitScript(() => {
    WebGL2RenderingContext.prototype.compileShader = () => {};
  });
  await open(widget());
  const terrain = page.locator('endless-terrain');
  expect(await failureOf(terrain)).toMatchObject({ code: 'render' });
  expect(await terrain.evaluate((element) => element.toBlob().catch(({ code }) => code))).toBe('render');
});
