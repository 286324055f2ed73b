import { readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { dist, root } from '../../scripts/shell.js';
import { downloaded } from '../support/download.js';
import { barePage, gate } from '../support/host.js';
import { expect, settled, test } from '../support/index.js';
import { flyWith, widget } from '../support/widget.js';

const TAG = '<endless-terrain style="width:160px"></endless-terrain>';
const CACHED = { 'Cache-Control': 'max-age=600' };

// The aim is 260 kB, and docs/performance.md says why it is passed. The bound here only keeps it from growing unseen.
test('drawing, moving and picking take under 380 kB gzipped, and the entry script 12 kB', async ({
  page,
  startHost,
}) => {
  const site = await startHost({ headers: CACHED, routes: { '/': barePage('<endless-terrain></endless-terrain>') } });
  await page.goto(site.url);
  const terrain = await settled(page);
  await flyWith(terrain, 'w');
  expect(await terrain.evaluate((element) => element.pick(200, 250))).not.toBeNull();
  const sizes = downloaded(site);
  expect(Object.keys(sizes).filter((name) => name.endsWith('.wasm'))).toEqual(['wasm/view.wasm']);
  expect(site.requests).toEqual([...new Set(site.requests)]);
  expect(sizes['endless-terrain.js']).toBeLessThanOrEqual(12_000);
  const total = Object.values(sizes).reduce((sum, bytes) => sum + bytes);
  console.log(`A plain page takes ${total} bytes gzipped.`);
  expect(total, JSON.stringify(sizes)).toBeLessThan(380_000);
});

test('once the view has loaded, moving it and asking its world need no network', async ({ page, open, context }) => {
  await open(widget());
  const terrain = await settled(page);
  await context.setOffline(true);
  await flyWith(terrain, 'w');
  const answers = await terrain.evaluate(async (element) => {
    element.update({ 'layers.0.noise': 'worley' });
    await element.settled();
    return [element.world.normalAt(0, 0).y > 0, await element.flyTo('300 0 600', { duration: 0.1 })];
  });
  expect(answers).toEqual([true, true]);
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

test('no file of the package makes a blocking request, or names a folder of the machine that built it', () => {
  const files = readdirSync(dist, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.length).toBeGreaterThan(10);
  for (const { parentPath, name } of files) {
    const bytes = readFileSync(join(parentPath, name));
    expect(bytes.includes('XMLHttpRequest'), `a request that can block in ${name}`).toBe(false);
    for (const folder of [root, `${homedir()}/.`]) expect(bytes.includes(folder), `${folder} in ${name}`).toBe(false);
  }
});
