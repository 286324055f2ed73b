// Markers among each other, and the calls that place things on the picture.
import { expect, settled, test } from '../support/index.js';
import { viewOf, widget } from '../support/widget.js';

const FLAT = JSON.stringify({ seaLevel: -50, layers: [] });
const flat = (attributes, children) =>
  widget({ settings: FLAT, view: '0 0 500 0 -90', style: 'width:400px;height:225px', ...attributes }, children);
const marker = (at, content = `At ${at}`) => `<terrain-marker at="${at}">${content}</terrain-marker>`;

const labelsOf = (terrain) =>
  terrain
    .locator('.pin:not([hidden]) .marker')
    .evaluateAll((nodes) => nodes.map((node) => node.getBoundingClientRect().toJSON()));

function expectTidy(labels) {
  expect(labels.filter(({ left, top, right, bottom }) => left < 0 || top < 0 || right > 400 || bottom > 225)).toEqual(
    [],
  );
  const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  expect(labels.filter((a) => labels.some((b) => overlap(a, b)))).toEqual([]);
}

test('labels stand over their pins in either direction, inside the box and clear of each other', async ({
  page,
  open,
}) => {
  const places = ['-405 -225', '405 225', '5 0', '-5 0', '0 0'];
  await open(flat({ dir: 'rtl' }, places.map((at) => marker(at)).join('')));
  const labels = await labelsOf(await settled(page));
  expect(labels).toHaveLength(5);
  expectTidy(labels);
  const { x, width } = await page.getByText('At 0 0').boundingBox();
  expect(Math.abs(x + width / 2 - 200)).toBeLessThan(2);
});

test('of 5,000 markers only those with room are shown', async ({ page, open }) => {
  const many = Array.from({ length: 5000 }, (_, at) =>
    marker(`${((at * 37) % 100) * 8 - 400} ${Math.floor(at / 100) * 9 - 220}`, at),
  );
  await open(flat({}, many.join('')));
  const labels = await labelsOf(await settled(page));
  expect(labels.length).toBeGreaterThan(25);
  expectTidy(labels);
});

test("links in markers and captions are light, whatever the page's own colour", async ({ page, open }) => {
  const stop = '<terrain-stop view="0 0 500 0 -90" fly="0"><a href="#b">caption</a></terrain-stop>';
  const head = '<style>main .text a:link { color: #00e }</style>';
  await open(
    `<main><div class="text">${flat({}, marker('0 0', '<a href="#a">pin</a>') + stop)}<a href="#c">page</a></div></main>`,
    { head },
  );
  await (await settled(page)).evaluate((terrain) => terrain.next());
  for (const name of ['pin', 'caption'])
    await expect(page.getByRole('link', { name })).toHaveCSS('color', 'rgb(255, 212, 121)');
  await expect(page.getByRole('link', { name: 'page' })).toHaveCSS('color', 'rgb(0, 0, 238)');
});

test('groundclick comes of a click, and of no drag or button', async ({ page, open }) => {
  await open(flat());
  const terrain = await settled(page);
  await terrain.evaluate((element) => {
    window.clicks = [];
    element.addEventListener('groundclick', ({ detail }) => clicks.push(detail));
  });
  await terrain.click({ position: { x: 200, y: 112 } });
  await page.mouse.down();
  await page.mouse.move(260, 112, { steps: 2 });
  await page.mouse.move(200, 112, { steps: 2 });
  await page.mouse.up();
  await page.getByRole('button', { name: 'Reset the view' }).click();
  expect(await page.evaluate(() => clicks)).toEqual([
    { x: expect.closeTo(0, -1), y: expect.closeTo(0), z: expect.closeTo(0, -1) },
  ]);
});

test('project inverts pick at any fov, and lookAt brings a place to the middle', async ({ page, open }) => {
  await open(`<div style="padding:20px">${flat({ fov: 90 })}</div>`);
  const terrain = await settled(page);
  const { edge, back, above } = await terrain.evaluate((element) => ({
    edge: element.pick(220, 20),
    back: element.project(element.pick(100, 60)),
    above: element.project({ x: 0, y: 900, z: 0 }),
  }));
  expect(edge.z).toBeCloseTo(-500, 0);
  expect([back, above]).toEqual([{ x: expect.closeTo(100), y: expect.closeTo(60), visible: true }, null]);

  expect(await terrain.evaluate((element) => element.lookAt({ x: 500, z: 0 }, { duration: 0.1 }))).toBe(true);
  expect(await viewOf(terrain)).toMatchObject({ x: 0, z: 0, height: 500, heading: 90, pitch: -45 });
});
