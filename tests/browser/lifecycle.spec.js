import { barePage, gate } from '../support/host.js';
import { expect, pixels, settled, test } from '../support/index.js';
import { snippets } from '../support/snippets.js';
import { coloursOfGround, expectPicture, HILLS, passFrames, statsOf, widget } from '../support/widget.js';

const GAP = '<div style="height:5000px"></div>';

/** Counts what the page asks the browser to run later, in `window.wakeUps`. */
function countWakeUps(page) {
  return page.addInitScript(() => {
    window.wakeUps = 0;
    window.nativeTimeout = setTimeout.bind(window);
    for (const name of ['requestAnimationFrame', 'setTimeout', 'setInterval']) {
      const native = window[name];
      window[name] = (callback, ...rest) =>
        native(
          (...args) => {
            wakeUps++;
            callback(...args);
          },
          ...rest,
        );
    }
  });
}

/** Waits until half a second passes in which the page runs nothing and the widget draws nothing. */
async function expectAsleep(terrain) {
  const activity = () =>
    terrain.evaluate(async (element) => {
      const before = wakeUps + element.stats.frames;
      await new Promise((resolve) => nativeTimeout(resolve, 500));
      return wakeUps + element.stats.frames - before;
    });
  await expect.poll(activity, { intervals: [0] }).toBe(0);
}

async function expectDrawing(terrain) {
  const { frames } = await statsOf(terrain);
  await expect.poll(async () => (await statsOf(terrain)).frames).toBeGreaterThan(frames + 2);
}

test('only the entry script loads until a widget nears the viewport', async ({ page, startHost }) => {
  const site = await startHost({
    routes: { '/': barePage(GAP + widget({ poster: '/poster.png' })), '/poster.png': '' },
  });
  await page.goto(site.url);
  await passFrames(page, 20);
  expect(site.requests.filter((path) => path !== '/favicon.ico')).toEqual(['/', '/lib/endless-terrain.js']);
  await page.locator('endless-terrain').scrollIntoViewIfNeeded();
  await expectPicture(page.locator('endless-terrain'));
});

test('the documented snippet shifts no layout, however late the script is', async ({ page, startHost }) => {
  const snippet = snippets('embedding.md')['index.html'].replace('/endless-terrain/', '/lib/');
  expect(snippets('../README.md').embed).toBe(snippets('embedding.md')['index.html']);
  const { opened, release } = gate();
  const html = `<!doctype html><div style="width:240px">${snippet}</div><p>Below</p>`;
  const site = await startHost({ routes: { '/': html, '/lib/endless-terrain.js': () => opened } });
  await page.goto(site.url, { waitUntil: 'commit' });
  const before = await page.getByText('Below').boundingBox();
  await page.evaluate(() => {
    window.shift = 0;
    const observer = new PerformanceObserver((list) => {
      for (const entry of list.getEntries()) shift += entry.value;
    });
    observer.observe({ type: 'layout-shift' });
  });
  release();
  await expectPicture(await settled(page));
  expect(await page.getByText('Below').boundingBox()).toEqual(before);
  expect(await page.evaluate(() => shift)).toBe(0);
});

test('it sleeps while still, off screen or in a hidden tab', async ({ page, open }) => {
  await countWakeUps(page);
  await open(widget() + GAP);
  const terrain = await settled(page);
  await expectAsleep(terrain);

  await terrain.evaluate((element) => element.setAttribute('autoplay', ''));
  await expectDrawing(terrain);
  await page.evaluate(() => scrollTo(0, 4000));
  await expectAsleep(terrain);
  await page.evaluate(() => scrollTo(0, 0));
  await expectDrawing(terrain);

  // A headless page is always visible, so the document is made to say otherwise.
  const setHidden = (hidden) => {
    Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  };
  await page.evaluate(setHidden, true);
  await expectAsleep(terrain);
  await page.evaluate(setHidden, false);
  await expectDrawing(terrain);
});

test('it follows its box and the pixel ratio, from a start inside closed details', async ({ page, open }) => {
  const style = 'width:160px;height:90px';
  await open(`<details><summary>More</summary>${widget({ style, loading: 'eager', quality: 'medium' })}</details>`);
  const terrain = page.locator('endless-terrain');
  const size = async () => {
    const { width, height } = await statsOf(await settled(page));
    return [width, height];
  };
  await expect.poll(() => terrain.evaluate((element) => Boolean(element.world))).toBe(true);
  await page.getByText('More').click();
  await expectPicture(terrain);
  expect(await size()).toEqual([160, 90]);

  await terrain.evaluate((element) => element.style.setProperty('height', '120px'));
  expect(await size()).toEqual([160, 120]);
  const devtools = await page.context().newCDPSession(page);
  const metrics = { width: 400, height: 280, deviceScaleFactor: 1.5, mobile: false };
  await devtools.send('Emulation.setDeviceMetricsOverride', metrics);
  await expect.poll(async () => (await statsOf(terrain)).width).toBe(240);
});

test('a lazy widget in a hidden tab panel starts when the panel shows', async ({ page, open }) => {
  await open(`<section hidden>${widget()}</section>`);
  await passFrames(page);
  expect(await statsOf(page.locator('endless-terrain'))).toMatchObject({ pool: null });
  await page.locator('section').evaluate((section) => section.removeAttribute('hidden'));
  await expectPicture(page.locator('endless-terrain'));
});

test('a widget keeps its picture when a second one joins and leaves', async ({ page, open }) => {
  await open(widget({ controls: 'none' }));
  const first = await settled(page);
  const alone = await pixels(first);
  await page.evaluate((html) => document.body.insertAdjacentHTML('beforeend', html), widget({ id: 'second', seed: 2 }));
  await expectPicture(await settled(page, '#second'));
  expect((await pixels(first)).data.equals(alone.data)).toBe(true);
  await page.locator('#second').evaluate((element) => element.remove());
  expect((await pixels(first)).data.equals(alone.data)).toBe(true);
});

/** Counts the WebGL contexts that the page makes, in `window.contexts`. */
function countContexts(page) {
  return page.addInitScript(() => {
    window.contexts = new Set();
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (type, ...rest) {
      if (type === 'webgl2') contexts.add(this);
      return getContext.call(this, type, ...rest);
    };
  });
}

test('24 widgets with different worlds all draw, on one pool and one context', async ({ page, open }) => {
  await countContexts(page);
  const style = 'float:left;width:80px;height:60px';
  const tags = Array.from({ length: 24 }, (_, seed) =>
    widget({ seed, style, controls: 'none', workers: 2, view: '0 0 3000 0 -70' }),
  );
  await open(tags.join(''));
  await settled(page);
  await page.evaluate(() => Promise.all([...document.querySelectorAll('endless-terrain')].map((one) => one.settled())));

  const { data, width } = await pixels(page);
  const pictures = tags.map((_, index) => {
    const [left, top] = [(index % 6) * 80, Math.floor(index / 6) * 60];
    const rows = Array.from({ length: 60 }, (_, y) => ((top + y) * width + left) * 4);
    return { width: 80, height: 60, data: Buffer.concat(rows.map((start) => data.subarray(start, start + 320))) };
  });
  for (const picture of pictures) expect(coloursOfGround(picture)).toBeGreaterThan(8);
  expect(new Set(pictures.map((picture) => picture.data.toString('base64'))).size).toBe(24);
  expect(page.workers()).toHaveLength(2);
  expect(await page.evaluate(() => contexts.size)).toBe(1);
});

test('adding, moving and removing a widget 200 times leaks nothing', async ({ page, open }) => {
  await countContexts(page);
  await open(`<div id="left"></div><div id="right"></div>`, { element: true });
  const devtools = await page.context().newCDPSession(page);

  /** Every tenth widget gets as far as drawing; the others leave at earlier moments. Returns the wasm and GPU bytes. */
  const cycle = (count) =>
    page.evaluate(
      async ([html, times, settings]) => {
        const [left, right] = document.querySelectorAll('div');
        let bytes = 0;
        for (let round = 1; round <= times; round++) {
          left.innerHTML = html;
          const terrain = left.firstChild;
          terrain.settings = settings;
          if (round % 10 > 1) await new Promise((resolve) => terrain.addEventListener('worldchange', resolve));
          right.append(terrain);
          if (round % 10 === 0) await terrain.settled();
          bytes = terrain.stats.bytes;
          terrain.remove();
          await undefined;
        }
        return bytes;
      },
      [widget({ loading: 'eager', workers: 2, view: '0 0 3000 0 -89', style: 'width:64px;height:48px' }), count, HILLS],
    );
  const census = async () => {
    await passFrames(page, 20);
    for (let pass = 0; pass < 3; pass++) await devtools.send('HeapProfiler.collectGarbage');
    const { usedSize } = await devtools.send('Runtime.getHeapUsage');
    return { ...(await devtools.send('Memory.getDOMCounters')), usedSize };
  };

  const warmBytes = await cycle(20);
  const warm = await census();
  const bytes = await cycle(200);
  const after = await census();
  expect(after.jsEventListeners).toBeLessThanOrEqual(warm.jsEventListeners + 2);
  expect(after.nodes).toBeLessThanOrEqual(warm.nodes + 40);
  expect(after.usedSize - warm.usedSize).toBeLessThan(1e6);
  expect(bytes - warmBytes).toBeLessThan(1e6);
  expect(page.workers().length).toBeLessThanOrEqual(2);
  expect(await page.evaluate(() => contexts.size)).toBe(1);
  await expect.poll(() => page.workers().length).toBe(0);
});

test('a move keeps the world and the view, and removal rejects what waits', async ({ page, open }) => {
  await open(`${widget()}<aside></aside>`);
  const terrain = await settled(page);
  const outcome = await terrain.evaluate(async (element) => {
    const { world } = element;
    element.view = { x: 500, z: 0, height: 700, pitch: -30 };
    document.querySelector('aside').append(element);
    await element.settled();
    const kept = [element.world === world, element.view.x];
    element.seed = 9;
    const waiting = element.settled().catch((error) => error.name);
    element.remove();
    const rejection = await waiting;
    document.body.append(element);
    await element.settled();
    return [...kept, rejection, element.settings.seed];
  });
  expect(outcome).toEqual([true, 500, 'AbortError', 9]);
  await expectPicture(terrain);
});
