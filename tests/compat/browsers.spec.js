// Firefox and WebKit, each through its WebDriver: Playwright drives only its own patched builds.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { PNG } from 'pngjs';
import { difference, picture } from '../browser/pictures.js';
import { expect, pageHtml, publish, settled, test } from '../support/index.js';
import { coloursOfGround, widget } from '../support/widget.js';

const PRESETS = ['alpine', 'islands', 'canyon', 'dunes', 'fjords', 'classic'];

/** Runs in either browser: the SHA-256 of each preset's heights, near the origin and far from it. */
async function heightHashes(presets) {
  const { World } = await import(`${location.origin}/dist/world.js`);
  const hashes = {};
  for (const preset of presets) {
    const world = await World.create({ preset, seed: 7 });
    for (const x of [-2000, 9e8]) {
      const heights = await world.heightmap({ x, z: -x, size: 65, spacing: 61 });
      hashes[`${preset} at ${x}`] = new Uint8Array(await crypto.subtle.digest('SHA-256', heights)).join();
    }
    world.dispose();
  }
  return hashes;
}

const isMac = process.platform === 'darwin';

const BROWSERS = {
  Firefox: {
    driver: (port) => ['geckodriver', '--port', port, '--websocket-port', '0'],
    capabilities: { 'moz:firefoxOptions': { prefs: { 'webgl.force-enabled': true } } },
  },
  WebKit: {
    driver: (port) => (isMac ? ['safaridriver', '--port', port] : ['WebKitWebDriver', `--port=${port}`]),
    capabilities: {},
  },
};

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Starts a browser. `send(command, body)` makes a WebDriver call in its session; without a body, a GET. */
async function start({ driver, capabilities }) {
  const port = await freePort();
  const [program, ...args] = [...(isMac ? [] : ['xvfb-run', '--auto-servernum']), ...driver(String(port))];
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'inherit'], detached: true });
  const address = `127.0.0.1:${port}`;
  await expect(() => fetch(`http://${address}/status`)).toPass();
  const call = async (method, path, body) => {
    const headers = { 'Content-Type': 'application/json' };
    const response = await fetch(`http://${address}/session${path}`, { method, headers, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(value.message);
    return value;
  };
  const alwaysMatch = { timeouts: { script: 300_000 }, ...capabilities };
  // xvfb-run leaves its display and the driver behind unless the whole group is ended.
  const kill = () => process.kill(-child.pid);
  const session = await call('POST', '', { capabilities: { alwaysMatch } }).catch((error) => {
    kill();
    throw error;
  });
  const send = (command, body) => call(body ? 'POST' : 'GET', `/${session.sessionId}/${command}`, body);
  return {
    send,
    evaluate: (script, ...args) => send('execute/sync', { script: `return (${script})(...arguments)`, args }),
    stop: () => call('DELETE', `/${session.sessionId}`).finally(kill),
  };
}

/** Runs in either browser: the widget's figures and picture, once it has settled. */
async function settledView() {
  await customElements.whenDefined('endless-terrain');
  const terrain = document.querySelector('endless-terrain');
  const errors = [];
  terrain.addEventListener('error', ({ detail }) => errors.push(detail));
  await terrain.settled();
  const png = [...new Uint8Array(await (await terrain.toBlob()).arrayBuffer())];
  const canShareMemory = crossOriginIsolated && 'SharedArrayBuffer' in window && 'waitAsync' in Atomics;
  return { stats: terrain.stats, errors, png, canShareMemory };
}

const COAST = widget({
  settings: null,
  view: '-10937 14514 1.8 15 -4',
  detail: null,
  preset: 'islands',
  seed: 4401,
  quality: 'high',
  style: 'width:480px;height:270px',
});

for (const [name, browser] of Object.entries(BROWSERS)) {
  test(`${name} gives the same heights and picture as Chromium, on a plain page and an isolated one`, async ({
    page,
    open,
    origins,
  }) => {
    test.setTimeout(300_000);
    await open(COAST);
    const [expectedPicture, expectedHashes] = [
      await picture(await settled(page)),
      await page.evaluate(heightHashes, PRESETS),
    ];
    expect(new Set(Object.values(expectedHashes)).size).toBeGreaterThan(PRESETS.length);
    await page.close();

    const other = await start(browser);
    try {
      for (const [kind, origin] of Object.entries(origins)) {
        await other.send('url', { url: origin + publish(pageHtml(COAST)) });
        const { stats, errors, png, canShareMemory } = await other.evaluate(settledView);
        console.log(`${name}, ${kind} page: ${stats.pool} (${stats.poolReason})`);
        expect({ pool: stats.pool, errors }).toEqual({ pool: canShareMemory ? 'rayon' : 'workers', errors: [] });
        expect(difference(PNG.sync.read(Buffer.from(png)), expectedPicture)).toBeLessThan(3);

        // WebKit's screenshots of single elements are black.
        const box = await other.evaluate(() =>
          document.querySelector('endless-terrain').getBoundingClientRect().toJSON(),
        );
        await expect(async () => {
          const shown = new PNG({ width: box.width, height: box.height });
          const screen = PNG.sync.read(Buffer.from(await other.send('screenshot'), 'base64'));
          PNG.bitblt(screen, shown, box.x, box.y, box.width, box.height);
          writeFileSync(test.info().outputPath(`${kind}.png`), PNG.sync.write(shown));
          expect(coloursOfGround(shown)).toBeGreaterThan(8);
        }).toPass({ timeout: 10_000 });
        expect(await other.evaluate(heightHashes, PRESETS)).toEqual(expectedHashes);
      }
    } finally {
      await other.stop();
    }
  });
}
