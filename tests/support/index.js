// Playwright's `test`, with the servers running and every test failing on an error in the console.
import { test as base, expect } from '@playwright/test';
import { PNG } from 'pngjs';
import { host } from './host.js';
import { pageHtml, publish, serve } from './server.js';

export { expect, pageHtml, publish, serve };

export const test = base.extend({
  /** The origins of two servers of the checkout: `plain`, and `isolated` with COOP and COEP. */
  origins: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const [plain, isolated] = await Promise.all([serve(), serve({ isolated: true })]);
      await use({ plain: plain.url, isolated: isolated.url });
      plain.stop();
      isolated.stop();
    },
    { scope: 'worker', timeout: 600_000 },
  ],

  /** `allowErrors(/404/)` lets matching console errors and uncaught exceptions pass. Any other fails the test. */
  allowErrors: [
    async ({ context }, use) => {
      const [errors, allowed] = [[], []];
      context.on('console', (message) => {
        // The browser asks every site for an icon, whether or not it names one.
        if (message.type() === 'error' && !message.location().url.endsWith('/favicon.ico')) errors.push(message.text());
      });
      context.on('weberror', (event) => errors.push(event.error().stack || String(event.error())));
      await use((...patterns) => allowed.push(...patterns));
      expect(errors.filter((text) => !allowed.some((pattern) => pattern.test(text)))).toEqual([]);
    },
    { auto: true },
  ],

  /** `await open(body, { isolated, element, head, page })` shows a page with that body; see `pageHtml`. */
  open: async ({ page, origins }, use) => {
    await use(async (body = '', { isolated = false, page: target = page, ...options } = {}) => {
      await target.goto(origins[isolated ? 'isolated' : 'plain'] + publish(pageHtml(body, options)));
    });
  },

  /** `await startHost({ routes, headers })` starts a `host` that ends with the test. */
  startHost: async ({ page }, use) => {
    const hosts = [];
    await use(async (options) => {
      hosts.push(await host(options));
      return hosts.at(-1);
    });
    await page.close();
    for (const { stop } of hosts) stop();
  },
});

/** Waits until the first `<endless-terrain>` that matches is at its final detail, and returns its locator. */
export async function settled(page, selector = 'endless-terrain') {
  const element = page.locator(selector).first();
  await element.evaluate(async (terrain) => {
    await customElements.whenDefined('endless-terrain');
    await terrain.settled();
  });
  return element;
}

/** A screenshot of a page or a locator, as `{ width, height, data }` with RGBA bytes. */
export async function pixels(target) {
  return PNG.sync.read(await target.screenshot());
}
