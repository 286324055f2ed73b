// Small widgets for tests that are about the element, and not about how terrain looks.
import { expect, pixels } from './index.js';

/** A world that is quick to compute and to draw. */
export const HILLS = { seed: 1, layers: [{ scale: 1500, amplitude: 500, octaves: 3 }] };

const DEFAULTS = {
  settings: JSON.stringify(HILLS),
  view: '0 0 600 0 -25',
  quality: 'low',
  detail: 0.5,
  alt: 'Hills',
  style: 'width:256px;height:144px',
};

/** The HTML of a widget. An attribute that is null is left out. */
export function widget(attributes = {}, children = '') {
  const quoted = (value) => String(value).replaceAll('&', '&amp;').replaceAll('"', '&quot;');
  const present = Object.entries({ ...DEFAULTS, ...attributes }).filter(([, value]) => value !== null);
  return `<endless-terrain ${present.map(([name, value]) => `${name}="${quoted(value)}"`).join(' ')}>${children}</endless-terrain>`;
}

/** How many colours lie along a row near the bottom of an image. The box's background has one. */
export function coloursOfGround({ width, height, data }) {
  const row = Math.floor(height * 0.7);
  return new Set(Array.from({ length: width - 4 }, (_, x) => data.readUInt32BE((row * width + x + 2) * 4))).size;
}

/** Checks on the screen itself that a widget shows terrain. */
export async function expectPicture(terrain) {
  await expect.poll(async () => coloursOfGround(await pixels(terrain))).toBeGreaterThan(8);
}

export const viewOf = (terrain) => terrain.evaluate((element) => element.view);
export const statsOf = (terrain) => terrain.evaluate((element) => element.stats);

/** The `{ code, message }` that `settled()` rejects with. */
export function failureOf(terrain) {
  return terrain.evaluate(async (element) => {
    await customElements.whenDefined('endless-terrain');
    return element.settled().then(
      () => 'it settled',
      ({ code, message }) => ({ code, message }),
    );
  });
}

/** Lets some animation frames pass, which gives whatever should not happen the chance to. */
export function passFrames(page, count = 10) {
  return page.evaluate(async (frames) => {
    for (let frame = 0; frame < frames; frame++) await new Promise(requestAnimationFrame);
  }, count);
}

/** Makes the next page list its widgets' events in `window.events`, as `{ type, detail }`. */
export function recordEvents(page) {
  return page.addInitScript(() => {
    window.events = [];
    const record = ({ target, type, detail }) =>
      target.localName === 'endless-terrain' && events.push({ type, detail });
    for (const type of ['load', 'progress', 'worldchange', 'viewchange', 'error']) {
      document.addEventListener(type, record, true);
    }
  });
}

/** The details of the recorded events of one type. */
export function eventsOf(page, type) {
  return page.evaluate((wanted) => events.filter((event) => event.type === wanted).map(({ detail }) => detail), type);
}

/** Clicks into a widget and holds a key until the eye has moved. */
export async function flyWith(terrain, key) {
  const before = await viewOf(terrain);
  await terrain.click();
  await terrain.page().keyboard.down(key);
  await expect.poll(() => viewOf(terrain)).not.toEqual(before);
  await terrain.page().keyboard.up(key);
}
