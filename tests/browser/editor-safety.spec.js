// The editor loses nothing, offers nothing stale, and says what is wrong in its own words.
import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { DESKTOP, expect, fieldsOf, linkTo, test } from '../support/editor.js';
import { barePage, gate } from '../support/host.js';
import { settled } from '../support/index.js';
import { pointIn } from '../support/touch.js';
import { expectPicture, HILLS } from '../support/widget.js';

const CORS = { 'Access-Control-Allow-Origin': '*' };
const MASKED = {
  ...HILLS,
  layers: [{ name: 'a' }, { name: 'b', mask: { by: 'layer', layer: 0 } }, { name: 'c' }].map((layer) => ({
    ...layer,
    octaves: 1,
  })),
};

function grey(width = 8, height = 8) {
  const png = new PNG({ width, height });
  png.data.fill(255);
  return PNG.sync.write(png);
}

const layerNames = (editor) => expect.poll(async () => (await editor.settings('layers')).map(({ name }) => name));

test('keys and the wheel move the view after a click in the panel, but typing does not', async ({ page, editor }) => {
  await page.setViewportSize(DESKTOP);
  await editor.open();
  await editor.tab('Light');
  await page.getByRole('radio', { name: 'Noon' }).check();
  await page.keyboard.press('d');
  await expect.poll(async () => (await editor.view()).x).toBeGreaterThan(0);
  await editor.button('Settings panel').click();
  await page.mouse.move(120, 110);
  await page.mouse.wheel(0, -200);
  await expect.poll(async () => (await editor.view()).z).toBeLessThan(-100);

  await editor.button('Settings panel').click();
  await settled(page);
  const view = await editor.view();
  await page.getByRole('slider', { name: 'Haze' }).press('ArrowRight');
  await editor.tab('Water');
  await editor.at('water.deep').locator('input').last().pressSequentially('wasd');
  await settled(page);
  expect(await editor.view()).toEqual(view);
});

test('the snippet works from a file and from another port', async ({ page, editor, startHost }, info) => {
  await editor.open();
  await editor.button('Share').click();
  const copied = await page.getByRole('textbox', { name: 'Snippet' }).inputValue();
  const snippet = copied.replace(' alt=', ' style="width:200px" quality="low" detail="0.3" alt=');
  writeFileSync(info.outputPath('blank.html'), snippet);
  const site = await startHost({ routes: { '/': barePage(snippet).replace(/<script.*?<\/script>/, '') } });
  for (const url of [pathToFileURL(info.outputPath('blank.html')).href, site.url]) {
    await page.goto(url);
    await expectPicture(await settled(page));
  }
  const isReadable = (url) =>
    fetch(url, { method: 'HEAD' }).then(({ headers }) => headers.has('access-control-allow-origin'));
  expect(await isReadable(new URL('/package.json', editor.url))).toBe(false);
});

test('an export is on offer only for its own world and engine, and the region follows', async ({ page, editor }) => {
  await editor.open();
  await editor.tab('Export');
  await page.getByLabel('Samples').selectOption('129');
  await editor.button('Export').click();
  const download = page.getByRole('button', { name: /^Download/ });
  await expect(download).toBeVisible();
  await page.getByRole('radio', { name: 'Unity' }).check();
  await expect(download).toBeHidden();
  await editor.button('Export').click();
  await expect(page.getByText('Enter these in Unity')).toBeVisible();

  await editor.tab('World');
  await editor.button('Classic').click();
  await editor.expectSetting('layers.0.scale').not.toBe(1500);
  await editor.tab('Export');
  await expect(download).toBeHidden();
  await expect(async () => {
    const { x, z } = await editor.view();
    const centre = await Promise.all(['x', 'z'].map((axis) => page.getByLabel(`Centre ${axis}`).inputValue()));
    expect(Math.hypot(centre[0] - x, centre[1] - z)).toBeLessThan(4200);
  }).toPass();
});

test('Ctrl+S saves what is being typed, and nothing if that is refused', async ({ page, editor }) => {
  await editor.open();
  await editor.tab('Light');
  const box = editor.at('light.time').locator('input').last();
  const save = { click: () => box.press('Control+s') };
  await box.fill('');
  await box.pressSequentially('7.25');
  expect(JSON.parse((await editor.download(save)).bytes).light.time).toBe(7.25);
  await box.fill('');
  await save.click();
  await expect(editor.problem).toContainText('Light › Time takes a number from 0 to 24.');
  await expect(page.getByText('Saved')).toBeHidden();
});

test('a heightmap whose server fails during a reload is kept, also by a preset', async ({
  page,
  editor,
  startHost,
  allowErrors,
}) => {
  allowErrors(/503/);
  let status = 200;
  const host = await startHost({ headers: CORS, routes: { '/peak.png': () => ({ status, body: grey() }) } });
  await editor.open(linkTo({ ...HILLS, images: [{ src: `${host.url}/peak.png`, extent: 500 }] }));
  status = 503;
  await editor.reload();
  await expect(editor.problem).toContainText('peak.png could not be loaded: the server answered 503');
  await editor.tab('World');
  await editor.button('Classic').click();
  await expect(page.getByText('Kept your heightmap')).toBeVisible();
  await expect.poll(() => fieldsOf(page.url()).world).toMatchObject({ style: {}, images: [{ extent: 500 }] });

  status = 200;
  await editor.tab('Shape');
  await editor.openCard('images.0');
  await editor.button('Try again').click();
  await editor.expectSetting('images').toHaveLength(1);
});

test('a heightmap whose server hangs holds up no edit, and its error stays', async ({
  page,
  editor,
  startHost,
  allowErrors,
}) => {
  allowErrors(/500/, /ERR_/, /CORS/);
  const { opened, release } = gate();
  const hang = () => opened.then(() => ({ status: 500, body: '' }));
  const host = await startHost({ headers: CORS, routes: { '/a.png': { body: grey() }, '/slow.png': hang } });
  const closed = await startHost({ routes: { '/b.png': { body: grey() } } });
  await editor.open(linkTo({ ...HILLS, images: [{ src: `${host.url}/a.png` }] }));
  await editor.tab('Shape');
  await editor.openCard('images.0');
  await editor.enter('images.0.src', `${closed.url}/b.png`);
  await expect(editor.problem).toContainText(
    'b.png could not be loaded: the server cannot be reached, or does not let',
  );

  await editor.enter('images.0.src', `${host.url}/slow.png`);
  await editor.enter('multiplier', 2);
  await editor.expectSetting('multiplier').toBe(2);
  await expect(page.getByText('Waiting for slow.png')).toBeVisible();
  release();
  await expect(editor.problem).toContainText('slow.png could not be loaded: the server answered 500');
  await editor.enter('multiplier', 3);
  await editor.expectSetting('multiplier').toBe(3);
  await expect(editor.problem).toContainText('slow.png');
  await expect(page.getByText('Waiting for slow.png')).toBeHidden();
});

test('a walker is shown a dropped image from above, with its middle in the middle', async ({ editor }) => {
  await editor.open(`${linkTo()}&controls=walk`);
  await editor.drop({ name: 'strip.png', bytes: grey(301, 101) });
  await expect.poll(async () => (await editor.view()).height).toBeGreaterThan(1000);
  const offset = await editor.terrain.evaluate(async (terrain) => {
    await terrain.settled();
    const [{ x, z, extent, depth }, box] = [terrain.world.images[0], terrain.getBoundingClientRect()];
    const middle = terrain.project({ x: x + extent / 2, z: z + depth / 2 });
    return Math.hypot(middle.x - box.x - box.width / 2, middle.y - box.y - box.height / 2);
  });
  expect(offset).toBeLessThan(6);
});

test('layers move by dragging, never above their masks, and a double click removes one', async ({ page, editor }) => {
  await editor.open(linkTo(MASKED));
  await editor.tab('Shape');
  const drag = async (from, to, down) => {
    await page.mouse.move(...(await pointIn(editor.at(`layers.${from}`).locator('.grip'))));
    await page.mouse.down();
    await page.mouse.move(...(await pointIn(editor.at(`layers.${to}`), 0.9, down)), { steps: 3 });
    await page.mouse.up();
  };
  await drag(2, 0, 0.1);
  await layerNames(editor).toEqual(['c', 'a', 'b']);
  expect(await editor.settings('layers.2.mask.layer')).toBe(1);
  await drag(2, 1, 0.1);
  await expect(editor.problem).toContainText('A layer must stay below the one that masks it');

  await editor.openCard('layers.1');
  await expect(editor.button('Move down', editor.at('layers.1'))).toBeDisabled();
  await editor.button('Remove layer', editor.at('layers.1')).dblclick();
  await layerNames(editor).toEqual(['c', 'b']);
  await editor.button('Undo').click();
  await layerNames(editor).toEqual(['c', 'a', 'b']);
});

test('two materials cannot share a name, and a screenshot has no outline', async ({ page, editor }) => {
  await editor.open(linkTo({ ...HILLS, materials: [{ name: 'turf' }, { name: 'rock', slope: [30, 90] }] }));
  await editor.tab('Colour');
  await editor.openCard('materials.1');
  await editor.enter('materials.1.name', 'Turf');
  await expect(editor.problem).toContainText('Another of the materials is called "Turf"');
  await editor.button('Dismiss').click();

  const take = async () => (await editor.download(editor.button('Take a screenshot'))).bytes;
  const plain = await take();
  await editor.tab('Export');
  await expect(page.locator('.region')).not.toHaveAttribute('hidden');
  expect((await take()).equals(plain)).toBe(true);
});
