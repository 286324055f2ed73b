// The element as frameworks, Markdown and layouts really treat it.
import { build } from 'esbuild';
import { root } from '../../scripts/shell.js';
import { barePage } from '../support/host.js';
import { expect, settled, test } from '../support/index.js';
import { headersIn, snippets } from '../support/snippets.js';
import {
  eventsOf,
  expectPicture,
  failureOf,
  flyWith,
  HILLS,
  recordEvents,
  statsOf,
  viewOf,
  widget,
} from '../support/widget.js';

test('writing equal values again, as a render does, changes nothing', async ({ page, open }) => {
  await open(widget({ settings: null, view: null }));
  const terrain = page.locator('endless-terrain');
  const render = () =>
    terrain.evaluate(async (element, settings) => {
      Object.assign(element, { settings, view: { x: 5, z: 5, height: 600, heading: 0, pitch: -25 }, seed: 3 });
      await element.settled();
      window.first ??= element.world;
      return element.world === first;
    }, HILLS);
  await render();
  await flyWith(terrain, 'w');
  await render();
  const view = await viewOf(terrain);
  expect([await render(), await viewOf(terrain)]).toEqual([true, view]);
  expect(view.z).toBeLessThan(5);
  expect(
    await terrain.evaluate((element) =>
      Object.assign(element, { settings: { ...element.settings } })
        .settled()
        .then(() => element.world === first),
    ),
  ).toBe(true);
});

test('a world that the page holds outlasts a change, and removal aborts a flight', async ({ page, open }) => {
  await open(widget());
  const outcome = await (await settled(page)).evaluate(async (element) => {
    const [held, height] = [element.world, element.world.heightAt(3, 4)];
    element.update({ 'light.time': 7 });
    await element.settled();
    const isUsable = held !== element.world && held.heightAt(3, 4) === height;
    const flight = element.flyTo('9000 0', { duration: 600 });
    element.remove();
    return [isUsable, await flight.catch(({ name }) => name)];
  });
  expect(outcome).toEqual([true, 'AbortError']);
});

test('stops and markers work when wrapped in paragraphs or self-closed', async ({ page, open }) => {
  await recordEvents(page);
  const content = `<p><terrain-stop view="0 0 600 0 -25">One</terrain-stop><terrain-stop view="9 0">Two</terrain-stop></p>
    <div><terrain-stop view="1 1"></terrain-stop></div><terrain-marker at="0 -900 300"/>A<terrain-marker at="200 -900 300"/>B`;
  await open(widget({ style: 'width:400px' }, content));
  const terrain = await settled(page);
  await expect(terrain.locator('.pin:not([hidden])')).toHaveCount(2);
  await terrain.evaluate((element) => element.next());
  await expect(page.getByText('One')).toBeVisible();
  await expect(page.getByText('1 / 2')).toBeVisible();
  expect(await eventsOf(page, 'error')).toEqual([
    { code: 'content', message: expect.stringContaining('inside <div>') },
  ]);
});

test('each mistake in an attribute or a call is named at once', async ({ page, open }) => {
  await recordEvents(page);
  const stops = ['', 'time="25"', 'draw="wire"', `settings='{"light":{"hase":1}}'`];
  const attributes = { loading: 'egar', threading: 'spilt', fov: 5, gestures: 'all', labels: '{"rest":"x","reset":1}' };
  await open(widget(attributes, stops.map((look) => `<terrain-stop view="0 0" ${look}></terrain-stop>`).join('')));
  const terrain = page.locator('endless-terrain');
  const refusal = await terrain.evaluate(async (element) => {
    element.labels = '[1]';
    element.labels = '{"rest":"x","reset":1}';
    return element.outline({ x: 0, z: 0, size: 9 }).catch(({ message }) => message);
  });
  expect(refusal).toBe('region has no field "size"; it has x, z, extent');
  const expected = [
    ...['loading: "egar"', 'threading: "spilt"', 'fov: "5"', 'gestures: "all"', 'JSON object of texts'],
    ...[
      'no label "rest"',
      'reset must be text',
      '<terrain-stop> 2: time',
      '<terrain-stop> 3: draw',
      '<terrain-stop> 4: light',
    ],
  ];
  await expect
    .poll(async () => (await eventsOf(page, 'error')).map(({ message }) => message))
    .toEqual(expect.arrayContaining(expected.map((words) => expect.stringContaining(words))));
});

test('it has a size in a parent that shrinks to fit, and lives on in an iframe', async ({ page, open }) => {
  await open(
    `<div style="float:left">${widget({ style: null })}</div><iframe style="border:0" width="256" height="170"></iframe>`,
  );
  expect(await (await settled(page)).boundingBox()).toMatchObject({ width: 480, height: 270 });
  await page.evaluate(() =>
    document.querySelector('iframe').contentDocument.body.append(document.querySelector('endless-terrain')),
  );
  const moved = page.frameLocator('iframe').locator('endless-terrain');
  expect(await moved.boundingBox()).toMatchObject({ width: 240, height: 135 });
  await expectPicture(moved);
  await flyWith(moved, 'w');
});

test('a bundle that loses the wasm says how to name its folder, and then works', async ({
  page,
  startHost,
  allowErrors,
}) => {
  allowErrors(/404/, /Failed to load module/);
  const bundle = async (format) => {
    const options = { entryPoints: ['dist/endless-terrain.js'], absWorkingDir: root, bundle: true, write: false };
    return (await build({ ...options, format, logLevel: 'silent' })).outputFiles[0].text;
  };
  const body = barePage(widget(), '/elsewhere/app.js');
  const routes = { '/lost': body, '/named': body.replace('<script', `${snippets('embedding.md').base}<script`) };
  const missing = { status: 404, body: '' };
  const site = await startHost({ routes: Object.assign(routes, { '/elsewhere/wasm/view.wasm': missing }) });
  for (const format of ['iife', 'esm']) {
    routes['/elsewhere/app.js'] = await bundle(format);
    await page.goto(`${site.url}/lost`);
    expect(await failureOf(page.locator('endless-terrain'))).toEqual({
      code: 'wasm',
      message: expect.stringContaining('ENDLESS_TERRAIN_BASE_URL'),
    });
    await page.goto(`${site.url}/named`);
    expect(await statsOf(await settled(page))).toMatchObject({ pool: 'workers' });
  }
});

test('it has workers under Trusted Types, and shows its text where the script is missing', async ({
  page,
  startHost,
  allowErrors,
}) => {
  allowErrors(/404/);
  const { 'trusted-types': policy, 'index.html': snippet } = snippets('embedding.md');
  const site = await startHost({ headers: headersIn(policy), routes: { '/': barePage(widget()), '/bare': snippet } });
  await page.goto(site.url);
  expect(await statsOf(await settled(page))).toMatchObject({ pool: 'workers' });
  await page.goto(`${site.url}/bare`);
  await expect(page.getByText('needs its script')).toBeVisible();
});
