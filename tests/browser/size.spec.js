import { readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { dist, generated, root } from '../../scripts/shell.js';
import { downloaded } from '../support/download.js';
import { barePage, gate } from '../support/host.js';
import { expect, settled, test } from '../support/index.js';
import { expectPicture, statsOf, widget } from '../support/widget.js';

const TAG = '<endless-terrain style="width:160px"></endless-terrain>';
const CACHED = { 'Cache-Control': 'max-age=600' };

/** Lists the functions that the page and its workers have called before view-rest.wasm had been fetched. */
async function deferredCalls(page, threads = [page, ...page.workers()]) {
  const map = readFileSync(join(generated, 'wasm/view/view_bg.wasm.placeholders'), 'utf8').split('\n');
  const read = (thread) => thread.evaluate(() => performance.getEntriesByType('mark').map((mark) => mark.name));
  const marks = await Promise.all(threads.map(read));
  return marks.flat().map((name) => map[name.match(/deferred function (\d+)/)[1]]);
}

test('the first settled view takes at most 144 kB gzipped, and the entry script 12 kB', async ({ page, startHost }) => {
  const site = await startHost({ headers: CACHED, routes: { '/': barePage('<endless-terrain></endless-terrain>') } });
  await page.setViewportSize({ width: 800, height: 480 });
  await page.goto(site.url);
  await settled(page);
  const sizes = downloaded(site);
  expect(await deferredCalls(page)).toEqual([]);
  expect(Object.keys(sizes)).toContain('wasm/view.wasm');
  expect(site.requests).toEqual([...new Set(site.requests)]);
  expect(sizes['endless-terrain.js']).toBeLessThanOrEqual(12_000);
  const total = Object.values(sizes).reduce((sum, bytes) => sum + bytes);
  console.log(`The first view takes ${total} bytes gzipped.`);
  expect(total, JSON.stringify(sizes)).toBeLessThanOrEqual(144_000);
});

test("no preset's first view needs the rest of the engine, which comes when the reader nears it", async ({
  page,
  startHost,
}) => {
  const presets = ['alpine', 'islands', 'canyon', 'dunes', 'fjords', 'classic'];
  const tags = presets.map((preset) =>
    widget({ preset, seed: 7, settings: null, view: null, style: 'width:64px;margin:8px' }),
  );
  const site = await startHost({ routes: { '/': barePage(tags.join('') + widget({ view: '0 0 2 0 0' })) } });
  await page.goto(site.url);
  await page.evaluate(() => Promise.all([...document.querySelectorAll('endless-terrain')].map((one) => one.settled())));
  expect(
    await page
      .locator('endless-terrain')
      .last()
      .evaluate(({ view, stats }) => view.height * stats.workers),
  ).toBeGreaterThan(0);
  expect(await deferredCalls(page), 'take these out of DEFERRED in scripts/split.js').toEqual([]);
  expect(site.requests).not.toContain('/lib/wasm/view-rest.wasm');
  await page.locator('endless-terrain').first().hover();
  await expect.poll(() => site.requests).toContain('/lib/wasm/view-rest.wasm');
});

test('a still widget does without the rest as a backdrop, under reduced motion and on a blur', async ({
  page,
  open,
}) => {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await open(widget({ controls: 'none' }) + widget());
  await page.evaluate(async () => {
    await customElements.whenDefined('endless-terrain');
    const widgets = [...document.querySelectorAll('endless-terrain')];
    await Promise.all(widgets.map((one) => one.settled()));
    dispatchEvent(new Event('blur'));
    widgets[0].world.heightAt(1, 2);
  });
  expect(await deferredCalls(page)).toEqual([]);
});

for (const [name, change] of [
  ['autoplay', (element) => element.setAttribute('autoplay', '')],
  ['a stop', (element) => element.insertAdjacentHTML('beforeend', '<terrain-stop view="9 9">Here</terrain-stop>')],
]) {
  test(`${name} from a script waits for the rest, and does not block the page`, async ({ page, open }) => {
    await open(widget());
    await (await settled(page)).evaluate(change);
    await expect(page.getByRole('button', { name: /Play|Pause/ })).toBeAttached();
    expect(await deferredCalls(page)).toEqual([]);
  });
}

test('unusual settings wait for the rest in the page, and workers fetch it when they meet them', async ({
  page,
  open,
}) => {
  const settings = { layers: [{ noise: 'simplex', scale: 1500, amplitude: 500, octaves: 3 }] };
  await open(widget({ settings: JSON.stringify(settings) }));
  await expectPicture(await settled(page));
  expect(await statsOf(page.locator('endless-terrain'))).toMatchObject({ pool: 'workers' });
  expect(await deferredCalls(page, [page])).toEqual([]);
  expect(await deferredCalls(page, page.workers())).not.toEqual([]);
});

test('a call that cannot wait for the rest still gets its answer', async ({ page, open }) => {
  await open(widget());
  const terrain = await settled(page);
  expect((await terrain.evaluate((element) => element.world.normalAt(0, 0))).y).toBeGreaterThan(0);
  expect(await deferredCalls(page)).toHaveLength(1);
});

test('after the entry script, every file is asked for before any has arrived', async ({ page, open }) => {
  const asked = new Set();
  const { opened, release } = gate();
  await page.route(/\/dist\/(?!endless-terrain\.js)/, async (route) => {
    asked.add(route.request().url());
    await opened;
    await route.continue();
  });
  await open('', { element: true });
  await page.evaluate((tag) => document.body.insertAdjacentHTML('beforeend', tag), TAG);
  await expect.poll(() => asked.size).toBeGreaterThan(2);
  await page.evaluate(() => fetch('/package.json'));
  const atOnce = [...asked];
  release();
  await expect(page.locator('.frame')).toHaveAttribute('data-state', 'drawn');
  expect([...asked]).toEqual(atOnce);
});

test('no file of the package names a folder of the machine that built it', () => {
  const files = readdirSync(dist, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.length).toBeGreaterThan(10);
  for (const { parentPath, name } of files) {
    const bytes = readFileSync(join(parentPath, name));
    for (const folder of [root, `${homedir()}/.`]) expect(bytes.includes(folder), `${folder} in ${name}`).toBe(false);
  }
});
