import { expect, test } from '../support/index.js';
import { Project } from '../support/project.js';
import { expectGoodGuest, expectSnippetsIn, withSite } from '../support/site.js';
import { expectPicture } from '../support/widget.js';

test.use({ viewport: { width: 320, height: 400 } });

test('the mdBook example teaches with sliders, and leaves the book its keys', async ({ page }) => {
  const book = new Project('mdbook');
  expectSnippetsIn(book, 'mdBook');
  book.copyDist('src/endless-terrain');
  book.run('mdbook', ['build']);

  await withSite(book.path('book'), async (url) => {
    await page.goto(`${url}/introduction.html`);
    await expectGoodGuest(page);
    await page.keyboard.press('ArrowRight');
    await expect(page).toHaveURL(/mountains\.html$/);

    for (const [id, label, value, read] of [
      ['octaves', 'Octaves', 5, (terrain) => terrain.settings.layers[0].octaves],
      ['lod', 'Detail', 0.5, (terrain) => terrain.detail],
      ['erosion', 'Gully sizes', 4, (terrain) => terrain.settings.erosion.octaves],
    ]) {
      const terrain = page.locator(`#${id}-view`);
      await terrain.scrollIntoViewIfNeeded();
      await expectPicture(terrain);
      await page.getByRole('slider', { name: label }).fill(String(value));
      await expect.poll(() => terrain.evaluate(read)).toBe(value);
    }

    await page.goBack();
    await expectPicture(page.locator('endless-terrain'));
  });
});
