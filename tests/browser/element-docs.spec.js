// Runs the snippets of docs/element.md, and holds its tables against the element.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dist } from '../../scripts/shell.js';
import { expect, test } from '../support/index.js';
import { snippets } from '../support/snippets.js';
import { expectPicture, viewOf } from '../support/widget.js';

test.use({ viewport: { width: 280, height: 260 } });

const manifest = () => JSON.parse(readFileSync(join(dist, 'custom-elements.json'), 'utf8')).modules[0].declarations[0];

const CHECKS = {
  async element(page, terrain) {
    await expect(page.getByRole('application', { name: 'An archipelago at dawn' })).toBeVisible();
    const { attributes, members, cssParts } = manifest();
    const real = await terrain.evaluate((element) => {
      const own = Object.getPrototypeOf(element);
      const names = [own, Object.getPrototypeOf(own)].flatMap(Object.getOwnPropertyNames);
      return {
        attributes: element.constructor.observedAttributes,
        members: names.filter((name) => !/^constructor$|Callback$/.test(name)),
        parts: [...element.shadowRoot.querySelectorAll('[part]')].flatMap((node) => [...node.part]),
      };
    });
    const names = (list) => list.map(({ name }) => name).sort();
    expect(names(attributes)).toEqual(real.attributes.sort());
    expect(names(members)).toEqual(real.members.sort());
    expect(real.parts).toEqual(expect.arrayContaining(names(cssParts)));
  },
  async slider(page, terrain) {
    await page.getByRole('slider').fill('2');
    await expect.poll(() => terrain.evaluate((element) => element.settings.layers[0].octaves)).toBe(2);
  },
  async markers(page, terrain) {
    await terrain.click();
    await expect(page.locator('terrain-marker')).toHaveText(/^-?\d+ m$/);
    await expect(page.locator('terrain-marker')).toBeVisible();
  },
  async backdrop(page, terrain) {
    expect(await terrain.boundingBox()).toEqual(await page.locator('header').boundingBox());
    const start = await viewOf(terrain);
    await expect.poll(() => viewOf(terrain)).not.toEqual(start);
    await page.getByRole('heading').click({ trial: true });
  },
  async labels(page) {
    await expect(page.getByText('Zum Erkunden klicken')).toBeVisible();
    await expect(page.getByRole('button', { name: 'Ansicht zurücksetzen' })).toBeVisible();
  },
  async styling(_, terrain) {
    await expect(terrain.locator('.progress')).toHaveCSS('background-color', 'rgb(255, 99, 71)');
    await expect(terrain.locator('.reset')).toBeVisible();
    await expect(terrain.locator('.fullscreen')).toBeHidden();
  },
};

for (const [title, html] of Object.entries(snippets('element.md'))) {
  test(`the snippet "${title}" does what the page says`, async ({ page, open }) => {
    await open(html);
    const terrain = page.locator('endless-terrain');
    await expect(terrain.locator('.frame')).toHaveAttribute('data-state', 'drawn');
    await expectPicture(terrain);
    await CHECKS[title](page, terrain);
  });
}
