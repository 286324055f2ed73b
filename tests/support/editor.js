// Opens the editor, and reads and writes its links with Node's zlib rather than the editor's own code.
import { readFileSync } from 'node:fs';
import { deflateSync, inflateSync } from 'node:zlib';
import { test as base, expect } from './index.js';
import { HILLS } from './widget.js';

export { expect };

export const PHONE = { width: 390, height: 700 };
export const DESKTOP = { width: 1100, height: 640 };

export const pack = (text) => deflateSync(text).toString('base64url');

/** The fragment of a link. */
export const linkTo = (settings = HILLS, view = '0,0,600,0,-25') =>
  `#v=1&view=${view}&world=${pack(JSON.stringify(settings))}`;

/** The fields of a link, with its settings unpacked. */
export function fieldsOf(url) {
  const fields = Object.fromEntries(new URLSearchParams(new URL(url).hash.slice(1)));
  return { ...fields, world: fields.world && JSON.parse(inflateSync(Buffer.from(fields.world, 'base64url'))) };
}

/** Drawing in software takes most of a test's time, and few tests of the editor are about the picture. */
function drawCheaply() {
  document.addEventListener('readystatechange', () => {
    const terrain = document.querySelector('endless-terrain');
    if (!terrain || document.readyState !== 'interactive') return;
    terrain.setAttribute('quality', 'low');
    terrain.setAttribute('detail', '0.5');
    Object.assign(terrain.style, { width: '240px', height: '150px' });
  });
}

class Editor {
  constructor(page, origin) {
    this.page = page;
    this.url = `${origin}/dist/index.html`;
    this.terrain = page.locator('endless-terrain');
    this.problem = page.locator('.notices').getByRole('alert');
  }

  async open(fragment = linkTo(), { cheap = true } = {}) {
    if (cheap) await this.page.addInitScript(drawCheaply);
    await this.page.goto(this.url + fragment);
    await this.ready();
  }

  async ready() {
    await this.page.locator('body[data-ready]').waitFor({ state: 'attached' });
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  button(name, within = this.page) {
    return within.getByRole('button', { name, exact: true });
  }

  async tab(name) {
    const tab = this.page.getByRole('tab', { name });
    if ((await tab.getAttribute('aria-selected')) !== 'true') await tab.click();
  }

  /** The control, card or list of a setting. */
  at(path) {
    return this.page.locator(`[data-path="${path}"]`);
  }

  async openCard(path) {
    await this.at(path).locator('.fold-toggle').first().click();
  }

  /** Types into the last box of a control, and enters it. */
  async enter(path, text) {
    const box = this.at(path).locator('input').last();
    await box.fill(String(text));
    await box.press('Enter');
  }

  /** The settings of the world on show, or the one at `path`. */
  settings(path = '') {
    const read = ({ world }, keys) => keys.reduce((parent, key) => parent?.[key], world.settings);
    return this.terrain.evaluate(read, path.split('.').filter(Boolean));
  }

  expectSetting(path) {
    return expect.poll(() => this.settings(path), { message: path, intervals: [25, 50, 100] });
  }

  view() {
    return this.terrain.evaluate(({ view }) => view);
  }

  heights(points) {
    return this.terrain.evaluate(({ world }, pairs) => [...world.heightsAt(pairs)], points);
  }

  /** The file that clicking `button` downloads. */
  async download(button) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), button.click()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  /** Drops files, each `{ name, bytes }`, on the page. */
  async drop(...files) {
    const encoded = files.map(({ name, bytes }) => [name, Buffer.from(bytes).toString('base64')]);
    await this.page.evaluate((given) => {
      const dataTransfer = new DataTransfer();
      for (const [name, base64] of given) dataTransfer.items.add(new File([Uint8Array.fromBase64(base64)], name));
      for (const type of ['dragover', 'drop']) {
        document.body.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
      }
    }, encoded);
  }
}

export const test = base.extend({
  // At phone width the panel starts closed, so no thumbnails are drawn unless a test asks for them.
  viewport: PHONE,
  // Controls that fade or turn make Playwright wait.
  reducedMotion: 'reduce',
  editor: ({ page, origins }, use) => use(new Editor(page, origins.plain)),
  /** Makes the editor in another browser, which shares no storage with the first. */
  stranger: async ({ browser, origins }, use) => {
    const context = await browser.newContext({ viewport: PHONE });
    await use(new Editor(await context.newPage(), origins.plain));
    await context.close();
  },
});
