// The editor's controls change the world, and undo changes it back.
import { readFileSync } from 'node:fs';
import { World } from 'endless-terrain/world';
import { expect, linkTo, test } from '../support/editor.js';
import { pixels, settled } from '../support/index.js';
import { coloursOfGround, HILLS } from '../support/widget.js';

const schema = () => JSON.parse(readFileSync('dist/world.schema.json', 'utf8'));

test('a slider shows each value while it is dragged, and the whole drag is one step', async ({ page, editor }) => {
  await editor.open();
  await editor.tab('Shape');
  await editor.openCard('layers.0');
  const slider = editor.at('layers.0.amplitude').getByRole('slider');
  await slider.scrollIntoViewIfNeeded();
  const [{ x, y, width, height }, view] = [await slider.boundingBox(), await editor.view()];

  const picture = async () => {
    const image = await pixels(editor.terrain);
    expect(coloursOfGround(image), 'never blank').toBeGreaterThan(8);
    // The lower half, which no part of the interface covers.
    return image.data.toString('base64', image.data.length / 2);
  };
  await settled(page);
  let [amplitude, shown] = [500, await picture()];
  await page.mouse.move(x + width * 0.45, y + height / 2);
  await page.mouse.down();
  for (const share of [0.4, 0.3, 0.2]) {
    await page.mouse.move(x + width * share, y + height / 2);
    await editor.expectSetting('layers.0.amplitude').toBeLessThan(amplitude * 0.7);
    amplitude = await editor.settings('layers.0.amplitude');
    await expect.poll(async () => (await picture()) !== shown).toBe(true);
    shown = await picture();
  }
  await page.mouse.up();
  await expect(editor.at('layers.0.amplitude').getByRole('spinbutton')).toHaveValue(String(amplitude));
  expect(await editor.view()).toMatchObject({ x: view.x, y: view.y, z: view.z });

  await editor.button('Undo').click();
  await editor.expectSetting('layers.0.amplitude').toBe(500);
  await expect(editor.button('Undo')).toBeDisabled();
  await page.keyboard.press('Control+Shift+z');
  await editor.expectSetting('layers.0.amplitude').toBe(amplitude);
  await expect(editor.button('Redo')).toBeDisabled();
});

test('a value out of range is refused by name, and the control goes back', async ({ editor }) => {
  await editor.open();
  await editor.tab('Shape');
  await editor.openCard('layers.0');
  await editor.enter('layers.0.octaves', 99);
  await expect(editor.problem).toContainText('Layer 1 › Octaves takes a whole number from 1 to 24, not 99.');
  await expect(editor.at('layers.0.octaves').getByRole('spinbutton')).toHaveValue('3');
  await expect(editor.button('Undo')).toBeDisabled();
  await editor.terrain.evaluate((terrain) => terrain.settled());
});

test('layers are added, moved, copied and removed, and masks follow them', async ({ editor }) => {
  const masked = { name: 'peaks', octaves: 1, mask: { by: 'layer', layer: 1 } };
  await editor.open(linkTo({ layers: [{ name: 'ground', octaves: 1 }, { name: 'guide', octaves: 1 }, masked] }));
  const stack = () =>
    editor
      .settings('layers')
      .then((layers) => layers.map(({ name, mask }) => (mask.by === 'layer' ? `${name}<${mask.layer}` : name)).join());
  const act = (index, name) => editor.button(name, editor.at(`layers.${index}`)).click();
  await editor.tab('Shape');

  await editor.openCard('layers.1');
  await act(1, 'Move up');
  await expect.poll(stack).toBe('guide,ground,peaks<0');
  await act(0, 'Duplicate layer');
  await expect.poll(stack).toBe('guide,guide 2,ground,peaks<0');
  await editor.openCard('layers.0');
  await act(0, 'Remove layer');
  await expect.poll(stack).toBe('guide 2,ground,peaks');
  await editor.button('Add layer').click();
  await editor.at('layers.3.noise').getByRole('combobox').selectOption('worley');
  await editor.expectSetting('layers.3').toMatchObject({ name: 'hills', noise: 'worley' });
});

test('the curve takes points by pointer and by keyboard, and reshapes the heights', async ({ page, editor }) => {
  await editor.open();
  await editor.tab('Shape');
  const [before] = await editor.heights([[300, 200]]);
  const plot = editor.at('curve').locator('.plot');
  await plot.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await plot.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height / 4, { steps: 2 });
  await page.mouse.up();
  await editor.expectSetting('curve.1.1').toBeGreaterThan(250);
  const [first, [input], last] = await editor.settings('curve');
  expect([...first, ...last]).toEqual([-500, -500, 500, 500]);
  expect((await editor.heights([[300, 200]]))[0]).toBeGreaterThan(before + 50);

  await page.keyboard.press('ArrowRight');
  await editor.expectSetting('curve.1.0').toBeGreaterThan(input);
  for (let press = 0; press < 12; press++) await page.keyboard.press('Shift+ArrowRight');
  await editor.expectSetting('curve.1.0').toBe(499);
  await page.keyboard.press('Delete');
  await editor.expectSetting('curve').toHaveLength(2);
  await editor.button('Remove the curve').click();
  await editor.expectSetting('curve').toEqual([]);
  expect(await editor.heights([[300, 200]])).toEqual([before]);
});

test('the curve is drawn as the engine applies it', async ({ editor }) => {
  const curve = [
    [-400, -300],
    [-100, -250],
    [0, 100],
    [50, 100],
    [200, 400],
    [500, -100],
  ];
  await editor.open(linkTo({ ...HILLS, curve }));
  await editor.tab('Shape');
  const drawn = await editor.at('curve').evaluate((plot, [first, , , , , last]) => {
    const line = plot.querySelector('.line');
    const places = [...plot.querySelectorAll('.handle')].map(({ style }) => [style.left, style.top].map(parseFloat));
    const [from, to] = [places[0], places.at(-1)];
    const unplace = (place, axis) =>
      first[axis] + ((place - from[axis]) / (to[axis] - from[axis])) * (last[axis] - first[axis]);
    const along = Array.from({ length: 200 }, (_, at) => line.getPointAtLength((at / 200) * line.getTotalLength()));
    return along.filter(({ x }) => x > 0 && x < 100).map(({ x, y }) => [x, y].map(unplace));
  }, curve);
  expect(drawn.length).toBeGreaterThan(25);
  for (const [input, output] of drawn) {
    // With no layers, the curve's input is 0.
    const world = await World.create({ layers: [], curve: curve.map(([x, y]) => [x - input, y]) }, { workers: 0 });
    expect(world.heightAt(0, 0), `at ${input}`).toBeCloseTo(output, 0);
    world.dispose();
  }
});

test('colours, light and water are set, and props follow their material', async ({ page, editor }) => {
  await editor.open(linkTo({ ...HILLS, props: [{ material: 'grass', density: 0 }] }));
  await editor.tab('Colour');
  await page.getByLabel('Colour of material 2').fill('#aa3311');
  await editor.expectSetting('materials.1.color').toBe('#aa3311');
  await editor.openCard('materials.1');
  await editor.enter('materials.1.name', '<b>lawn');
  await editor.expectSetting('props.0.material').toBe('<b>lawn');
  await expect(editor.at('materials.1').locator('.title').first()).toHaveText('<b>lawn');
  await editor.button('Remove material').click();
  await editor.expectSetting('props').toEqual([]);

  await editor.tab('Light');
  await page.getByRole('radio', { name: 'Noon' }).check();
  await editor.expectSetting('light.time').toBe(12);
  await page.getByRole('slider', { name: 'Time' }).press('ArrowRight');
  await editor.expectSetting('light.time').toBe(12.1);
  await editor.tab('Water');
  await editor.enter('seaLevel', 40);
  await page.getByRole('switch', { name: 'Sea' }).uncheck();
  await editor.expectSetting('').toMatchObject({ seaLevel: 40, water: { enabled: false } });
});

test('every setting of the schema has a control', async ({ page, editor }) => {
  const images = [{ src: `data:;base64,${Buffer.alloc(8).toString('base64')}`, encoding: 'u16' }];
  await editor.open(
    linkTo({
      ...HILLS,
      images,
      biomes: [{ name: 'a' }],
      materials: [{ name: 'b' }],
      props: [{ material: 'b', density: 0 }],
    }),
  );
  const leaves = ({ properties, items }, path) => {
    if (properties) return Object.entries(properties).flatMap(([key, child]) => leaves(child, [...path, key]));
    return items?.properties ? leaves(items, [...path, 0]) : [path.join('.')];
  };
  const shown = await page.evaluate(() => {
    for (const tab of document.querySelectorAll('[role=tab]')) tab.click();
    const closed = () => document.querySelector('.fold-toggle[aria-expanded=false]');
    while (closed()) closed().click();
    return [...document.querySelectorAll('[data-path]')].map(({ dataset }) => dataset.path);
  });
  expect(leaves(schema(), []).filter((path) => !shown.includes(path))).toEqual(['version', 'preset', '$schema']);
});

test('the dice and a typed seed give new ground, and undo brings back world and view', async ({ page, editor }) => {
  await editor.open();
  const [view, heights] = [await editor.view(), await editor.heights([[300, 200]])];
  await editor.tab('World');
  await editor.button('Roll a new seed').click();
  await editor.expectSetting('seed').not.toBe(1);
  expect(await editor.heights([[300, 200]])).not.toEqual(heights);
  await editor.enter('seed', 'misty hills');
  await editor.expectSetting('seed').toBe('misty hills');
  await page.getByRole('button', { name: 'Classic' }).click();
  await editor.expectSetting('').toMatchObject({ seed: 'misty hills', style: 'flat' });
  await expect(page.getByRole('button', { name: 'Classic' })).toHaveAttribute('aria-pressed', 'true');
  await page.getByRole('radio', { name: 'Mesh' }).check();
  await expect(editor.terrain).toHaveAttribute('draw', 'mesh');

  for (let step = 0; step < 3; step++) await page.keyboard.press('Control+z');
  await editor.expectSetting('seed').toBe(1);
  await expect.poll(() => editor.view()).toEqual(view);
});
