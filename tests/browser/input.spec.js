import { expect, settled, test } from '../support/index.js';
import { swipe } from '../support/touch.js';
import { eventsOf, flyWith, passFrames, recordEvents, viewOf, widget } from '../support/widget.js';

const TALL = '<div style="height:3000px"></div>';
const scrolled = (page) => page.evaluate(() => scrollY);

/** Waits for the eye to come to rest, and returns where it is. */
async function restingView(page) {
  return viewOf(await settled(page));
}

test('the wheel scrolls the page until a click, and again after Escape', async ({ page, open }) => {
  await open(widget() + TALL);
  const terrain = await settled(page);
  const start = await viewOf(terrain);
  await expect(terrain.getByText('Click to explore')).toBeVisible();
  await page.mouse.move(100, 80);
  await page.mouse.wheel(0, 20);
  await expect.poll(() => scrolled(page)).toBe(20);
  expect(await viewOf(terrain)).toEqual(start);

  await page.mouse.click(100, 80);
  await expect(terrain.locator('.hint')).toContainText('Esc to leave');
  await page.mouse.wheel(0, 20);
  await expect.poll(() => viewOf(terrain)).not.toEqual(start);
  expect(await scrolled(page)).toBe(20);

  await page.keyboard.press('Escape');
  await expect(terrain).not.toBeFocused();
  await page.mouse.wheel(0, 20);
  await expect.poll(() => scrolled(page)).toBe(40);
});

test('a drag turns the view, and reset brings it back', async ({ page, open }) => {
  await recordEvents(page);
  await open(widget());
  const terrain = await settled(page);
  const start = await viewOf(terrain);
  await page.mouse.move(100, 80);
  await page.mouse.down();
  await page.mouse.move(400, 80, { steps: 3 });
  await page.mouse.up();
  await expect.poll(async () => (await viewOf(terrain)).heading).not.toBe(start.heading);
  await expect.poll(async () => (await eventsOf(page, 'viewchange')).at(-1)?.source).toBe('user');
  await page.getByRole('button', { name: 'Reset the view' }).click();
  await expect.poll(() => viewOf(terrain)).toEqual(start);
});

test('keys act only with focus, and those it takes do not reach the page', async ({ page, open }) => {
  await open(`${widget({}, '<terrain-marker at="0 -1200 300"><input size="3"></terrain-marker>')}${TALL}`);
  const terrain = await settled(page);
  const start = await viewOf(terrain);
  await page.evaluate(() => {
    window.heard = [];
    for (const type of ['keydown', 'keypress']) document.addEventListener(type, ({ code }) => heard.push(code), true);
  });
  const heard = () => page.evaluate(() => [...new Set(heard.splice(0))]);

  await terrain.hover();
  await page.keyboard.down('s');
  await passFrames(page);
  await page.keyboard.up('s');
  expect(await viewOf(terrain)).toEqual(start);
  expect(await heard()).toEqual(['KeyS']);

  await terrain.locator('input').pressSequentially('was');
  await expect(terrain.locator('input')).toHaveValue('was');
  expect(await viewOf(terrain)).toEqual(start);
  await heard();

  await flyWith(terrain, 's');
  for (const key of ['ArrowLeft', 'ArrowDown', 'Space', 'PageDown', 'k', 'Control+s']) await page.keyboard.press(key);
  expect(await heard()).toEqual(['KeyK', 'ControlLeft', 'KeyS']);
  expect(await scrolled(page)).toBe(0);
});

test('keys go by position, and none sticks after a blur', async ({ page, open }) => {
  await open(`${widget()}<button>Elsewhere</button>`);
  const terrain = await settled(page);
  const devtools = await page.context().newCDPSession(page);
  await terrain.click();
  // On a French keyboard, the key in W's place types a z.
  await devtools.send('Input.dispatchKeyEvent', { type: 'keyDown', code: 'KeyW', key: 'z' });
  await expect.poll(async () => (await viewOf(terrain)).z).toBeLessThan(-1);
  await page.getByText('Elsewhere').focus();
  const rest = await restingView(page);
  await passFrames(page);
  expect(await viewOf(terrain)).toEqual(rest);
});

test('a backdrop has no interface, focus or input', async ({ page, open }) => {
  await open(`${widget({ controls: 'none', alt: null })}<a href="#top">Next</a>${TALL}`);
  const terrain = await settled(page);
  const start = await viewOf(terrain);
  await page.keyboard.press('Tab');
  await expect(page.getByRole('link')).toBeFocused();
  await expect(page.getByRole('button').or(page.getByRole('img'))).toHaveCount(0);
  await expect(terrain.locator('.hint')).toBeHidden();
  await terrain.click();
  await page.keyboard.press('w');
  await page.mouse.wheel(0, 30);
  await expect.poll(() => scrolled(page)).toBe(30);
  expect(await viewOf(terrain)).toEqual(start);
});

test('the fullscreen button fills the screen and leaves it', async ({ page, open }) => {
  await open(widget());
  const terrain = await settled(page);
  await page.getByRole('button', { name: 'Full screen', exact: true }).click();
  await expect.poll(() => terrain.evaluate((element) => element.clientWidth === innerWidth)).toBe(true);
  await page.getByRole('button', { name: 'Exit full screen' }).click();
  await expect.poll(() => terrain.evaluate((element) => element.clientWidth)).toBe(256);
});

test.describe('on a touch screen', () => {
  test.use({ hasTouch: true, isMobile: true });

  test('a vertical swipe scrolls the page until a tap, and then steers', async ({ page, open }) => {
    await open(widget({ style: 'width:300px;height:280px' }) + TALL);
    const terrain = await settled(page);
    const start = await viewOf(terrain);
    await expect(terrain.getByText('Tap to explore')).toBeVisible();
    await swipe(page, [
      [
        [200, 200],
        [200, 140],
      ],
    ]);
    await expect.poll(() => scrolled(page)).toBeGreaterThan(20);
    expect(await viewOf(terrain)).toEqual(start);

    await page.evaluate(() => scrollTo(0, 0));
    await page.touchscreen.tap(100, 150);
    await expect(terrain.locator('.hint')).toContainText('pinch');
    await passFrames(page, 3);
    await swipe(page, [
      [
        [200, 200],
        [200, 140],
      ],
    ]);
    await expect.poll(async () => (await viewOf(terrain)).pitch).not.toBe(start.pitch);
    await swipe(page, [
      [
        [130, 150],
        [70, 150],
      ],
      [
        [170, 150],
        [230, 150],
      ],
    ]);
    await expect.poll(async () => (await viewOf(terrain)).z).toBeLessThan(-1);
    expect(await scrolled(page)).toBe(0);

    await page.getByRole('button', { name: 'Back to the page' }).tap();
    await expect(terrain.getByText('Tap to explore')).toBeVisible();
  });
});
