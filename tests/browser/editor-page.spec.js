// The editor as a page: its start, its layout, its map, the keyboard, and the view under the hood.
import AxeBuilder from '@axe-core/playwright';
import { PNG } from 'pngjs';
import { DESKTOP, expect, linkTo, test } from '../support/editor.js';
import { coloursOfGround, HILLS, statsOf } from '../support/widget.js';

async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
}

/** Checks that the visible parts lie within the window, and not on each other. */
async function expectTidy(page) {
  const faults = await page.locator('.panel, .actions, .hood, .minimap').evaluateAll((parts) => {
    const boxes = parts
      .map((part) => [part.classList[0], part.getBoundingClientRect()])
      .filter(([, box]) => box.height > 0);
    const outside = (box) => box.left < 0 || box.top < 0 || box.right > innerWidth + 1 || box.bottom > innerHeight + 1;
    const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return boxes.flatMap(([name, box], at) => [
      ...(outside(box) ? [`${name} is outside`] : []),
      ...boxes.slice(at + 1).flatMap(([other, its]) => (overlap(box, its) ? [`${name} is on ${other}`] : [])),
    ]);
  });
  expect(faults, JSON.stringify(page.viewportSize())).toEqual([]);
}

test('the terrain comes first, then the panel, then thumbnails drawn by the product', async ({ page, editor }) => {
  await page.setViewportSize(DESKTOP);
  await page.addInitScript(() =>
    document.addEventListener(
      'load',
      ({ target }) => target.localName === 'endless-terrain' && performance.mark('terrain'),
      true,
    ),
  );
  await editor.open('');
  const { drawn, asked, images } = await page.evaluate(() => {
    const startOf = (pattern) => performance.getEntries().find(({ name }) => pattern.test(name)).startTime;
    const images = performance.getEntries().filter(({ name }) => /\.(png|jpg|webp)$/.test(name));
    return { drawn: startOf(/^terrain$/), asked: startOf(/\/app-\w+\.js$/), images };
  });
  expect(asked).toBeGreaterThanOrEqual(drawn);
  expect([images, page.url()]).toEqual([[], editor.url]);
  await expect(page.getByRole('button', { name: 'Alpine' })).toHaveAttribute('aria-pressed', 'true');
  await expect(page.locator('#stats')).toContainText(/workers × \d+.*[1-9]\d* chunks.*triangles.* ms/);

  await expect(editor.terrain.locator('[part=hint]')).toBeVisible();
  await expect(editor.terrain.locator('[part=hint]')).toContainText('W A S D');

  const thumbnails = page.locator('.preset img');
  await expect(thumbnails).toHaveCount(6, { timeout: 110_000 });
  const files = await thumbnails.evaluateAll((all) =>
    Promise.all(all.map(async ({ src }) => (await (await fetch(src)).bytes()).toBase64())),
  );
  expect(new Set(files).size).toBe(6);
  for (const file of files) expect(coloursOfGround(PNG.sync.read(Buffer.from(file, 'base64')))).toBeGreaterThan(4);
  await expectAccessible(page);
});

test('the map shows land and sea where they are, and teleports by click and by key', async ({ page, editor }) => {
  const island = {
    ...HILLS,
    layers: [],
    curve: [
      [0, 100],
      [1, 101],
    ],
    falloff: { radius: 3000, center: [4000, 0] },
  };
  await editor.open(linkTo(island));
  const map = page.getByRole('application', { name: 'Map' });
  await expect(map.locator('canvas')).toBeVisible();
  const { width, height, data } = PNG.sync.read(await map.screenshot());
  const isSea = (across) => {
    const at = 4 * (Math.round(height / 2) * width + Math.round(width * across));
    return data[at + 2] > data[at + 1];
  };
  expect([isSea(0.25), isSea(0.75)]).toEqual([true, false]);

  await map.click({ position: { x: width * 0.75, y: height / 2 } });
  const { x, z, ...rest } = await editor.view();
  expect(Math.hypot(x - 4000, z)).toBeLessThan(250);
  expect(rest).toMatchObject({ height: expect.closeTo(600), pitch: -25 });
  await editor.button('Zoom the map in').click();
  await map.press('ArrowUp');
  expect(await editor.view()).toMatchObject({ x, z: z - 2000 });
});

test('it works by keyboard alone, and axe finds nothing in any part', async ({ page, editor }) => {
  await editor.open();
  const { keyboard } = page;
  const tabTo = async (control) => {
    for (let press = 0; press < 40; press++) {
      if (await control.evaluate((node) => node === document.activeElement)) return;
      await keyboard.press('Tab');
    }
    throw new Error(`Tab never reaches ${control}`);
  };
  await expect(editor.terrain).toBeFocused();
  await tabTo(page.getByRole('tab', { name: 'World' }));
  await keyboard.press('ArrowRight');
  await tabTo(editor.at('layers.0').getByRole('button').first());
  await keyboard.press('Enter');
  await tabTo(page.getByRole('slider', { name: 'Octaves' }));
  await expect(page.locator('.help')).toContainText('How many octaves are summed');
  await keyboard.press('ArrowRight');
  await editor.expectSetting('layers.0.octaves').toBe(4);
  await expectAccessible(page);

  await editor.tab('Colour');
  await editor.openCard('materials.0');
  await expectAccessible(page);
  await editor.tab('Light');
  await editor.enter('light.time', 25);
  await expect(editor.problem).not.toBeEmpty();
  await expectAccessible(page);
  await editor.tab('Export');
  await expectAccessible(page);
  await editor.button('Share').press('Enter');
  await expect(editor.button('Copy link')).toBeFocused();
  await expectAccessible(page);
  await keyboard.press('Escape');
  await expect(editor.button('Share')).toBeFocused();
});

test('the parts keep clear of each other from a small phone to a desktop', async ({ page, editor }) => {
  await editor.open();
  await editor.tab('Shape');
  const hood = page.getByRole('button', { name: /Under the hood/ });
  for (const [width, height] of [
    [320, 568],
    [390, 700],
    [740, 360],
    [960, 600],
    [1440, 900],
  ]) {
    await page.setViewportSize({ width, height });
    await expectTidy(page);
    await editor.button('Settings panel').click();
    await expect(editor.at('layers')).toBeHidden();
    await expectTidy(page);
    await hood.click();
    await expectTidy(page);
    if (width < 720) await hood.click();
    await (width < 720 ? editor.tab('Shape') : editor.button('Settings panel').click());
    await expectTidy(page);
    await expect(page.locator('.hood-body'), 'only a wide window has room for both').toBeVisible({
      visible: width > 1200,
    });
  }
});

test('under the hood shows each pool at work, and travellers in each thread mode', async ({
  page,
  editor,
  origins,
}) => {
  editor.url = `${origins.isolated}/dist/index.html`;
  await editor.open(linkTo({ layers: [{ octaves: 1, amplitude: 5 }], seaLevel: -50 }));
  await page.getByRole('button', { name: /Under the hood/ }).click();
  const timeline = page.getByRole('img', { name: /^Timeline/ });
  for (const pool of ['inline', 'workers', 'rayon']) {
    await page.getByRole('radio', { name: pool }).check();
    await expect.poll(() => statsOf(editor.terrain)).toMatchObject({ pool });
    await page.getByRole('button', { name: /^Jump/ }).click();
    await expect(page.getByText(new RegExp(`Full detail after .* on ${pool}`))).toBeVisible();
    await expect(timeline).toHaveAccessibleName(/Timeline: [1-9]\d* jobs/);
  }

  await editor.button('Add 10').click();
  await expect(page.getByText(/10 travellers · single · tick [1-9]/)).toBeVisible();
  await page.getByRole('radio', { name: 'Split' }).check();
  await expect(page.getByText(/10 travellers · split/)).toBeVisible();
  await expectAccessible(page);
  await editor.button('Clear').click();
  await expect.poll(() => editor.terrain.evaluate(async (terrain) => (await terrain.session()).travellers)).toEqual([]);
});
