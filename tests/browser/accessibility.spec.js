import AxeBuilder from '@axe-core/playwright';
import { expect, settled, test } from '../support/index.js';
import { failureOf, passFrames, statsOf, viewOf, widget } from '../support/widget.js';

const CHILDREN =
  '<terrain-stop view="0 0 600 0 -25">The hills</terrain-stop><terrain-marker at="0 -1200 300">Summit</terrain-marker>';

test('axe finds nothing: drawn, in use, as a backdrop, failed or not yet loaded', async ({ page, open }) => {
  const tags = [
    widget({ id: 'tour' }, CHILDREN),
    widget({ id: 'backdrop', controls: 'none', alt: null }),
    widget({ id: 'failed', preset: 'nowhere' }),
    widget({ style: 'margin-top:5000px' }),
  ];
  await open(`<main><h1>Hills</h1>${tags.join('')}</main>`);
  await settled(page, '#backdrop');
  await failureOf(page.locator('#failed'));
  await (await settled(page, '#tour')).click();
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations).toEqual([]);
});

test('the keyboard alone reaches everything, with a focus ring', async ({ page, open }) => {
  await open(`${widget({ alt: 'Green hills' })}<a href="#top">Next</a>`);
  const terrain = await settled(page);
  const start = await viewOf(terrain);
  const surface = page.getByRole('application', { name: 'Green hills' });
  const ring = () => surface.evaluate((node) => getComputedStyle(node, '::after').borderTopWidth);
  expect(await ring()).toBe('0px');
  await page.keyboard.press('Tab');
  await expect(surface).toBeFocused();
  await expect(surface).toHaveAccessibleDescription(/W A S D/);
  expect(await ring()).toBe('2px');

  for (const [key, field] of Object.entries({ w: 'z', e: 'y', ArrowRight: 'heading', r: 'pitch' })) {
    const before = (await viewOf(terrain))[field];
    await page.keyboard.down(key);
    await expect.poll(async () => (await viewOf(terrain))[field]).not.toBe(before);
    await page.keyboard.up(key);
  }
  await page.keyboard.press('Tab');
  await expect(page.getByRole('button', { name: 'Reset the view' })).toBeFocused();
  await page.keyboard.press('Space');
  await expect.poll(() => viewOf(terrain)).toEqual(start);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Tab');
  await expect(page.getByRole('link')).toBeFocused();
});

test('autoplay is a still frame under reduced motion', async ({ page, open }) => {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await open(widget({ autoplay: '', controls: 'none' }));
  const terrain = await settled(page);
  const [start, { frames }] = [await viewOf(terrain), await statsOf(terrain)];
  await passFrames(page, 20);
  expect(await statsOf(terrain)).toMatchObject({ frames });
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await expect.poll(() => viewOf(terrain)).not.toEqual(start);
});

test('text from attributes and settings is never HTML', async ({ page, open }) => {
  const text = '<b id="injected">bold</b>';
  const labels = JSON.stringify({ 'hint-click': text, reset: text });
  await open(widget({ alt: text, seed: text, labels }) + widget({ id: 'failed', alt: text, preset: text }));
  await expect((await settled(page)).locator('.hint')).toHaveText(text);
  await expect(page.getByRole('button', { name: text })).toBeVisible();
  await expect(page.getByRole('application', { name: text })).toBeVisible();
  await expect(page.locator('#failed .alt')).toHaveText(text);
  await expect(page.locator('#failed .reason')).toContainText('<b id=');
  await expect(page.locator('#injected')).toHaveCount(0);
});
