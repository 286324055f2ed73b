// Files into and out of the editor: settings, heightmaps, screenshots and exports.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { program } from '../../scripts/program.js';
import { expect, fieldsOf, test } from '../support/editor.js';
import { publish, settled } from '../support/index.js';
import { coloursOfGround, HILLS } from '../support/widget.js';

/** A picture of one colour. Grey 51 is a fifth of the default range of 1000 m. */
function picture(name, [red, green, blue] = [51, 51, 51]) {
  const png = new PNG({ width: 8, height: 8 });
  for (let at = 0; at < png.data.length; at += 4) png.data.set([red, green, blue, 255], at);
  return { name, bytes: PNG.sync.write(png) };
}

async function heightOnImage(editor) {
  await editor.expectSetting('images').toHaveLength(1);
  const { x, z } = await editor.settings('images.0');
  return (await editor.heights([[x + 500, z + 500]]))[0];
}

test('a file opens as people save it, and is saved with its version and every setting', async ({ page, editor }) => {
  await editor.open();
  const text = '\ufeff{\r\n  "Seed": 9,\r\n  "LAYERS": [{ "Noise": "Value", "octaves": 2 }]\r\n}\r\n';
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), editor.button('Open a file').click()]);
  await chooser.setFiles({ name: 'My World.JSON', mimeType: 'application/json', buffer: Buffer.from(text) });
  await editor.expectSetting('').toMatchObject({ seed: 9, layers: [{ noise: 'value', octaves: 2 }] });

  const { name, bytes } = await editor.download(editor.button('Save the world'));
  expect(name).toBe('world.json');
  expect(JSON.parse(bytes)).toEqual({ ...(await editor.settings()), version: 2 });
  await editor.button('Undo').click();
  await editor.expectSetting('seed').toBe(1);
});

test('a broken file names its cause and loses nothing', async ({ editor, allowErrors }) => {
  allowErrors(/404/, /ERR_INVALID_URL/);
  await editor.open();
  const [settings, view] = [await editor.settings(), await editor.view()];
  const cases = [
    ['a.json', '{\n  "seed": 1,\n  oops\n}', /not valid JSON.*line 3/],
    ['b.json', '{ "sealevl": 4 }', /sealevl.*seaLevel/],
    ['c.json', '{ "version": 7 }', /version: expected 1.*got 7/],
    ['d.json', '', /not valid JSON/],
    ['e.json', '{ "images": [{ "src": "absent.png" }] }', /absent\.png.*404.*open both files together/],
    ['f.json', '{ "images": [{ "src": "data:;base64,%%" }] }', /images\.0\.src.*not a valid data URL/],
    ['g.png', picture('').bytes.subarray(0, 50), /the PNG is damaged/],
  ];
  for (const [name, bytes, cause] of cases) {
    await editor.drop({ name, bytes });
    await expect(editor.problem).toContainText(`${name} could not be opened`);
    await expect(editor.problem).toContainText(cause);
  }
  expect([await editor.settings(), await editor.view()]).toEqual([settings, view]);
  await expect(editor.button('Undo')).toBeDisabled();
});

test('a dropped image survives a reload, is embedded on save, and needs hosting for a link', async ({
  page,
  editor,
  stranger,
}, testInfo) => {
  await editor.open();
  const mesa = picture('mesa.png');
  await editor.drop(mesa);
  await expect(page.getByText('Added mesa.png')).toBeVisible();
  await expect(editor.at('images.0.extent')).toBeVisible();
  expect(await heightOnImage(editor)).toBeCloseTo(200, 0);
  await editor.reload();
  expect(await heightOnImage(editor)).toBeCloseTo(200, 0);

  const saved = await editor.download(editor.button('Save the world'));
  const [{ src, x, z }] = JSON.parse(saved.bytes).images;
  expect(Buffer.from(src.match(/^data:.*;base64,(.*)$/)[1], 'base64')).toEqual(mesa.bytes);
  mkdirSync(testInfo.outputDir, { recursive: true });
  writeFileSync(testInfo.outputPath('world.json'), saved.bytes);
  const region = ['--size', '2', `--x=${x + 500}`, `--z=${z + 500}`];
  execFileSync(program, ['export', 'world.json', ...region, '-o', 'out.f32'], {
    cwd: testInfo.outputDir,
    stdio: 'pipe',
  });
  expect(readFileSync(testInfo.outputPath('out.f32')).readFloatLE(0)).toBe(await heightOnImage(editor));

  await editor.button('Share').click();
  await expect(page.getByRole('dialog')).toContainText(/mesa\.png is only in this browser.*needs hosting/);
  const link = await page.getByLabel('Link', { exact: true }).inputValue();
  await stranger.open(new URL(link).hash);
  await expect(stranger.problem).toContainText(/mesa\.png.*needs hosting/);
  expect(await stranger.settings()).toMatchObject({ ...HILLS, images: [] });
  await stranger.drop(saved);
  expect(await heightOnImage(stranger)).toBeCloseTo(200, 0);

  await page.keyboard.press('Escape');
  await editor.openCard('images.0');
  const hosted = publish(mesa.bytes, 'png');
  await editor.enter('images.0.src', hosted);
  await expect.poll(() => fieldsOf(page.url()).world.images[0].src).toBe(hosted);
  await editor.button('Share').click();
  await expect(page.getByRole('dialog')).not.toContainText('needs hosting');
});

test('the editor asks for what a heightmap does not say, and pairs settings with their image', async ({
  page,
  editor,
}) => {
  await editor.open();
  const dialog = page.getByRole('dialog');
  await editor.drop({ name: 'strip.r16', bytes: Buffer.alloc(2 * 4 * 6, 0x33) });
  await expect(dialog).toContainText('24 samples make no square');
  await dialog.getByLabel('Columns').fill('5');
  await editor.button('Add heightmap').click();
  await expect(dialog).toContainText('do not fit 5 columns');
  await dialog.getByLabel('Columns').fill('4');
  await dialog.getByLabel('Columns').press('Enter');
  expect(await heightOnImage(editor)).toBeCloseTo(200, 0);

  await editor.button('Undo').click();
  await editor.expectSetting('images').toEqual([]);
  await editor.drop({ name: 'shore.f32', bytes: new Float32Array(16).fill(0.3).buffer });
  await dialog.getByLabel('Unit').selectOption('shades');
  await editor.button('Add heightmap').click();
  expect(await heightOnImage(editor)).toBeCloseTo(300, 0);

  const settings = { ...HILLS, seed: 5, images: [{ src: 'maps/mesa.png', range: [0, 500] }] };
  await editor.drop(picture('mesa.png'), { name: 'site.json', bytes: JSON.stringify(settings) });
  await expect(page.getByText('Opened site.json')).toBeVisible();
  expect(await heightOnImage(editor)).toBeCloseTo(100, 0);

  const plateau = { name: 'plateau.f32', bytes: new Float32Array(16).fill(321).buffer };
  const floats = { ...HILLS, images: [{ src: plateau.name, columns: 4 }] };
  await editor.drop(plateau, { name: 'floats.json', bytes: JSON.stringify(floats) });
  await expect(page.getByText('Opened floats.json')).toBeVisible();
  expect(await heightOnImage(editor)).toBeCloseTo(321, 0);
});

test('an SRTM tile keeps its size through a save, and an export opens with its sidecar', async ({
  page,
  editor,
  stranger,
}, testInfo) => {
  await editor.open();
  await editor.drop({ name: 'N60E010.hgt', bytes: Buffer.alloc(2 * 9, 2) });
  await expect(page.getByText(/Added N60E010\.hgt: SRTM tile of 3 x 3 samples.*55 km by 111 km/)).toBeVisible();
  expect(await heightOnImage(editor)).toBe(514);
  await stranger.open();
  await stranger.drop(await editor.download(editor.button('Save the world')));
  expect(await heightOnImage(stranger)).toBe(514);

  mkdirSync(testInfo.outputDir, { recursive: true });
  execFileSync(program, ['export', '--for', 'unity', '--size', '33', '-o', 'land.raw'], { cwd: testInfo.outputDir });
  await editor.drop(
    ...['land.raw.json', 'land.raw'].map((name) => ({ name, bytes: readFileSync(testInfo.outputPath(name)) })),
  );
  await editor.expectSetting('images.1').toMatchObject({ x: -16, z: -16, extent: 32, firstRow: 'south' });

  await editor.drop({ name: 'windows.json', bytes: Buffer.from('\ufeff{ "seed": 44 }', 'utf16le') });
  await editor.expectSetting('seed').toBe(44);
});

test("an export's sidecar names a dropped image by its file", async ({ page, editor }) => {
  await editor.open();
  await editor.drop(picture('"big" mesa.png'));
  await editor.expectSetting('images').toHaveLength(1);
  await expect(editor.at('images.0.extent')).toBeVisible();
  await editor.tab('Export');
  await page.getByLabel('Samples').selectOption('129');
  await editor.button('Export').click();
  const { bytes } = await editor.download(page.getByRole('button', { name: /^terrain\.png\.json / }));
  expect(JSON.parse(bytes).settings.images[0].src).toBe('"big" mesa.png');
});

test('a screenshot is the picture without the interface', async ({ editor }) => {
  await editor.open();
  const { name, bytes } = await editor.download(editor.button('Take a screenshot'));
  const png = PNG.sync.read(bytes);
  expect([name, png.width / png.height]).toEqual(['terrain.png', expect.closeTo(240 / 150, 1)]);
  expect(coloursOfGround(png)).toBeGreaterThan(8);
});

test('a region is outlined and exported, with progress and cancel', async ({ page, editor }) => {
  await editor.open();
  const frame = async () =>
    (await settled(page)).evaluate(async (terrain) => (await (await terrain.toBlob()).bytes()).toBase64());
  const plain = await frame();
  await editor.tab('Export');
  await page.getByLabel('Width, exactly').fill('512');
  await page.getByLabel('Centre x').fill('100');
  await page.getByLabel('Centre z').fill('-1200');
  await page.getByLabel('Centre z').blur();
  await page.getByLabel('Samples').selectOption('8193');
  expect(await frame(), 'the outline shows').not.toBe(plain);

  await editor.button('Export').click();
  await expect.poll(() => page.getByLabel('Export progress').evaluate(({ value }) => value)).toBeGreaterThan(0);
  await editor.button('Cancel').click();
  await expect(page.getByText('Export cancelled')).toBeVisible();

  await page.getByLabel('Samples').selectOption('129');
  await page.getByLabel('Format').selectOption('f32');
  await editor.button('Export').click();
  const { bytes } = await editor.download(page.getByRole('button', { name: /^terrain\.f32 / }));
  const corners = [
    [100 - 256, -1200 - 256],
    [100 + 256, -1200 + 256],
  ];
  expect([bytes.readFloatLE(0), bytes.readFloatLE(4 * (129 ** 2 - 1))]).toEqual(await editor.heights(corners));

  await page.getByRole('radio', { name: 'Unreal' }).check();
  await page.getByRole('checkbox', { name: 'Splat' }).check();
  await editor.button('Export').click();
  await expect(page.getByText('127 x 127')).toBeVisible();
  await expect(page.getByRole('button', { name: /splat.*\.png / }).first()).toBeVisible();

  await editor.tab('Light');
  expect(await frame(), 'the outline is gone').toBe(plain);
});
