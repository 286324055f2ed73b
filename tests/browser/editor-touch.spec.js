// The editor on a phone.
import { expect, test } from '../support/editor.js';
import { pointIn, swipe } from '../support/touch.js';

test.use({ viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true });

const tapTab = (page, name) => page.getByRole('tab', { name }).tap();
const magnification = (page) => page.evaluate(() => visualViewport.scale);
const pinch = (page, from, to) =>
  swipe(
    page,
    [-1, 1].map((side) => [
      [120 + side * from, 130],
      [120 + side * to, 130],
    ]),
  );

test('a pinch moves the camera after a tap on the panel, and undoes a magnified page', async ({ page, editor }) => {
  await editor.open();
  await tapTab(page, 'Light');
  await tapTab(page, 'Light');
  await pinch(page, 20, 80);
  await expect.poll(async () => (await editor.view()).z).toBeLessThan(-100);
  expect(await magnification(page)).toBe(1);

  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Emulation.setPageScaleFactor', { pageScaleFactor: 1.5 });
  await expect(editor.terrain.locator('.frame')).toHaveAttribute('data-magnified');
  await pinch(page, 100, 10);
  await expect.poll(() => magnification(page)).toBe(1);
});

test('the stick moves the camera for as long as it is held, and a button lifts it', async ({ page, editor }) => {
  await editor.open();
  await editor.terrain.evaluate(({ style }) => Object.assign(style, { width: '300px', height: '400px' }) && 0);
  const stick = editor.terrain.locator('.stick');
  await swipe(page, [[await pointIn(stick), await pointIn(stick, 0.5, 0)]], async () => {
    const { z } = await editor.view();
    await expect.poll(async () => (await editor.view()).z).toBeLessThan(z - 200);
  });
  await editor.terrain.evaluate((terrain) => terrain.settled());
  const { x, y } = await editor.view();
  expect(x).toBeCloseTo(0);
  const rise = await pointIn(editor.button('Rise'));
  await swipe(page, [[rise, rise]], () => expect.poll(async () => (await editor.view()).y).toBeGreaterThan(y + 100));
});

test('a swipe over a slider or the curve scrolls, and a sideways drag or a tap edits', async ({ page, editor }) => {
  await editor.open();
  const settings = await editor.settings();
  for (const [tab, target] of [
    ['Light', editor.at('light.haze').locator('.bar')],
    ['Shape', editor.at('curve').locator('.plot')],
  ]) {
    await tapTab(page, tab);
    await target.scrollIntoViewIfNeeded();
    const scrolled = () => page.getByRole('tabpanel').evaluate((node) => node.scrollTop);
    const [before, [x, y]] = [await scrolled(), await pointIn(target, 0.8, 0.7)];
    await swipe(page, [
      [
        [x, y],
        [x + 6, y - 60],
      ],
    ]);
    await expect.poll(scrolled).toBeGreaterThan(before);
    expect(await editor.settings()).toEqual(settings);
  }
  await editor.at('curve').locator('.plot').tap();
  await editor.expectSetting('curve').toHaveLength(3);

  await tapTab(page, 'Light');
  const bar = editor.at('light.time').locator('.bar');
  await bar.scrollIntoViewIfNeeded();
  await swipe(page, [[await pointIn(bar, 0.2), await pointIn(bar, 0.75)]]);
  await editor.expectSetting('light.time').toBeCloseTo(18, 0);
});

test('every target is large enough, the help is of touch, and the settings have room', async ({ page, editor }) => {
  await editor.open();
  const smallTargets = () =>
    page.locator('button, input, select, .handle, .grip').evaluateAll((nodes) =>
      nodes.flatMap((node) => {
        const { width, height } = (node.closest('.box') ?? node).getBoundingClientRect();
        return width > 0 && Math.min(width, height) < 43.5
          ? [`${width} × ${height}: ${node.outerHTML.slice(0, 90)}`]
          : [];
      }),
    );
  await tapTab(page, 'Light');
  // Longer than the map waits before it draws.
  await page.waitForTimeout(1000);
  await tapTab(page, 'Light');
  await expect.poll(() => page.locator('.map canvas').evaluate(({ width }) => width > 100 && width !== 300)).toBe(true);
  await expect(editor.terrain.locator('.hint')).toContainText('Double-tap');
  expect(await smallTargets()).toEqual([]);
  for (const tab of ['Shape', 'Colour', 'Light', 'Export', 'World']) {
    await tapTab(page, tab);
    if (tab === 'Shape') await editor.openCard('layers.0');
    expect(await smallTargets(), tab).toEqual([]);
  }
  await expect(page.locator('.keys kbd')).toHaveText(['Stick', 'Drag', 'Pinch', 'Double-tap']);
  await page.setViewportSize({ width: 667, height: 375 });
  await expect.poll(async () => (await page.getByRole('tabpanel').boundingBox()).height).toBeGreaterThan(340);
  expect(await smallTargets()).toEqual([]);
});
