// Flights, tours and walks, through the element. Their motion is tested natively, in tests/sim.
import AxeBuilder from '@axe-core/playwright';
import { expect, pixels, settled, test } from '../support/index.js';
import { snippets } from '../support/snippets.js';
import { eventsOf, passFrames, recordEvents, statsOf, viewOf, widget } from '../support/widget.js';

const style = 'width:400px;height:225px';
const STOPS = `
  <terrain-stop view="100 0 600 0 -25" fly="0.2" hold="600">First <a href="#more">stop</a></terrain-stop>
  <terrain-stop view="0 0 600 0 -25" fly="0.2" hold="600" draw="noise" time="6">Second stop</terrain-stop>`;
const MEADOW = JSON.stringify({ seed: 1, seaLevel: -500, layers: [{ scale: 900, amplitude: 30, octaves: 2 }] });
const SEA = JSON.stringify({ seaLevel: 50, layers: [{ amplitude: 5, octaves: 1 }] });

const button = (page, name) => page.getByRole('button', { name, exact: true });
const isGrey = ({ width, height, data }) => {
  const [red, green, blue] = data.subarray((Math.floor(height / 2) * width + 20) * 4);
  return Math.abs(red - green) + Math.abs(green - blue) < 4;
};

test('a tour has captions, buttons, and a look for each stop', async ({ open, page }) => {
  await open(widget({ style, labels: '{"next":"Weiter"}' }, STOPS));
  const terrain = await settled(page);
  const time = await terrain.evaluate((element) => element.settings.light.time);
  await expect(page.getByText('First stop')).toBeHidden();

  await button(page, 'Weiter').click();
  await expect(page.getByText('First stop')).toBeVisible();
  await expect(page.getByText('1 / 2')).toBeVisible();
  expect(await viewOf(terrain)).toMatchObject({ x: 100, pitch: -25 });
  expect((await new AxeBuilder({ page }).include('endless-terrain').analyze()).violations).toEqual([]);

  await button(page, 'Previous stop').click();
  await expect(page.getByText('Second stop')).toBeVisible();
  await expect(page.getByText('First stop')).toBeHidden();
  await expect.poll(async () => isGrey(await pixels(terrain))).toBe(true);
  expect(await terrain.evaluate((element) => element.settings.light.time)).toBe(time);

  await button(page, 'Reset the view').click();
  await expect(page.getByText('Second stop')).toBeHidden();
  await expect.poll(async () => isGrey(await pixels(terrain))).toBe(false);
});

test('a tour draws nothing while it holds, and the reader pauses it', async ({ open, page }) => {
  await open(widget({ style, autoplay: '' }, STOPS));
  await expect(page.getByText('First stop')).toBeVisible();
  const terrain = await settled(page);
  const { frames } = await statsOf(terrain);
  await passFrames(page);
  expect(await statsOf(terrain)).toMatchObject({ frames });

  await expect(button(page, 'Pause')).toBeVisible();
  await terrain.click();
  await page.keyboard.press('w');
  await button(page, 'Play').click();
  await expect(button(page, 'Pause')).toBeVisible();
});

test('the documented tour visits its stops in order', async ({ open, page }) => {
  const light = 'quality="low" detail="0.25" style="width:160px;height:90px" autoplay';
  await open(snippets('sessions.md').tour.replace('autoplay', light).replace(' hold="2"', ' hold="0"'));
  const reached = await page.locator('endless-terrain').evaluate(
    (element) =>
      new Promise((resolve, reject) => {
        const indices = [];
        element.addEventListener('error', (event) => reject(event.detail.message));
        element.addEventListener('tourstop', ({ detail }) => indices.push(detail.index) === 3 && resolve(indices));
      }),
  );
  expect(reached).toEqual([0, 1, 2]);
});

test('a faulty stop is named and left out', async ({ open, page }) => {
  await recordEvents(page);
  await open(
    widget(
      { style },
      `<terrain-stop view="0 north"></terrain-stop>${STOPS}<terrain-stop view="0 0" hold="-1"></terrain-stop>`,
    ),
  );
  await settled(page);
  expect(await eventsOf(page, 'error')).toEqual([
    { code: 'tour', message: '<terrain-stop> 1: view.z must be a number, not "north"' },
    { code: 'tour', message: '<terrain-stop> 4: hold must be a number from 0 to 3600, not -1' },
  ]);
  await expect(page.getByText('– / 2')).toBeVisible();
});

test('flyTo always settles, and refuses a faulty view', async ({ open, page }) => {
  await open(widget());
  const outcomes = await (await settled(page)).evaluate(async (element) => {
    const overtaken = element.flyTo('9000 0');
    const arrived = await element.flyTo({ x: 300, heading: 90 }, { duration: 0.3 });
    const { x, z, height, heading } = element.view;
    const refusal = await element.flyTo({ x: 1, hieght: 2 }).catch((error) => error.message);
    const orphaned = element.flyTo('9000 0', { duration: 600 });
    element.remove();
    return [
      await overtaken,
      arrived,
      [x, z, Math.round(height), heading],
      refusal,
      await orphaned.catch(({ name }) => name),
    ];
  });
  const refusal = 'view has no field "hieght"; it has x, z, height, y, heading and pitch';
  expect(outcomes).toEqual([false, true, [300, 0, 600, 90], refusal, 'AbortError']);
});

test('a double click draws a route and follows it, and so does the documented script', async ({ open, page }) => {
  await open(widget({ style, settings: MEADOW, view: '0 0 30 0 -25', speed: 0 }));
  const terrain = await settled(page);
  const goal = await terrain.evaluate((element) => element.pick(260, 110));
  await terrain.dblclick({ position: { x: 260, y: 110 } });
  await terrain.evaluate((element) => element.setAttribute('speed', 200));
  await expect.poll(() => viewOf(terrain)).toMatchObject({ x: goal.x, z: goal.z });

  await terrain.evaluate(
    (element, code) => new (async () => {}).constructor('terrain', code)(element),
    snippets('sessions.md').walk,
  );
  expect(await viewOf(terrain)).toMatchObject({ x: 60, z: -40 });
});

test('an unreachable goal says so, to the script and to the reader', async ({ open, page }) => {
  await open(widget({ style, settings: SEA, view: '0 0 100 0 -40' }));
  const terrain = await settled(page);
  const failure = await terrain.evaluate((element) =>
    element.walkTo({ x: 99, z: 0 }).catch(({ code, reason, message }) => ({ code, reason, message })),
  );
  expect(failure).toEqual({
    code: 'unreachable',
    reason: 'water',
    message: 'No route was found: the goal is in water',
  });
  await terrain.click();
  await page.keyboard.press('Enter');
  await expect(page.getByText('That place is in the water')).toBeVisible();
});

test('a double click on the sea walks to the shore, and the hint mentions it', async ({ open, page }) => {
  const island = {
    layers: [],
    curve: [
      [0, 20],
      [1, 21],
    ],
    falloff: { radius: 400 },
  };
  await open(widget({ style, settings: JSON.stringify(island), view: '0 0 300 0 -20', speed: 500 }));
  const terrain = await settled(page);
  await terrain.dblclick();
  await expect(terrain.locator('.hint')).toContainText('Double-click to walk');
  await expect(page.getByText('This is as near as one can walk')).toBeVisible();
  const ground = await terrain.evaluate(({ view, world }) => [view.z, world.heightAt(view.x, view.z)]);
  expect(ground[0]).toBeLessThan(-100);
  expect(ground[1]).toBeGreaterThan(0);
});

test("a stop's time gives way to the page's, and ends with the tour", async ({ open, page }) => {
  await open(widget({}, '<terrain-stop view="0 0 600 0 -25" fly="0" hold="0.2" time="0">Night</terrain-stop>'));
  const terrain = await settled(page);
  const isDark = async () => {
    const { width, data } = await pixels(await settled(page));
    return data[(100 * width + 5) * 4 + 1] < 45;
  };
  await terrain.evaluate((element) => element.next());
  await expect.poll(isDark).toBe(true);
  await terrain.evaluate((element) => element.update({ 'light.time': 12 }));
  await expect.poll(isDark).toBe(false);
  await terrain.evaluate((element) => element.play());
  await expect(terrain.locator('.tour-counter')).toHaveText('– / 1');
  expect(await isDark()).toBe(false);
});

test('Play cruises under reduced motion, and a click on it leaves Page Down to the page', async ({ open, page }) => {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await open(`${widget({ style, autoplay: '' })}<div style="height:2000px"></div>`);
  const terrain = await settled(page);
  await button(page, 'Play').click();
  await expect.poll(async () => (await viewOf(terrain)).z).toBeLessThan(-1);
  await page.keyboard.press('PageDown');
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
  expect(await viewOf(terrain)).toMatchObject({ pitch: -25 });
});

test('on a phone a long caption leaves the buttons and most of the picture free', async ({ open, page }) => {
  const stop = `<terrain-stop view="0 0" fly="0">${'The valley narrows here, and the river runs faster over rocks. '.repeat(3)}</terrain-stop>`;
  await open(widget({ style: 'width:343px' }, stop));
  const terrain = await settled(page);
  await button(page, 'Next stop').click();
  await expect(terrain.locator('.caption')).toBeVisible();
  const [box, caption, bar, toolbar] = await Promise.all(
    ['.frame', '.caption', '.tour-bar', '.toolbar'].map((part) => terrain.locator(part).boundingBox()),
  );
  expect(caption.y).toBeGreaterThan(box.height * 0.69);
  expect(bar.y + bar.height).toBeLessThan(box.height * 0.3);
  expect(bar.x + bar.width).toBeLessThan(toolbar.x);
});
