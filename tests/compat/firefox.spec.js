// Firefox, driven through geckodriver: Playwright drives only its own patched build.
import { spawn } from 'node:child_process';
import { PNG } from 'pngjs';
import { expect, pageHtml, publish, test } from '../support/index.js';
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

/** Starts Firefox. `send(command, body)` makes a WebDriver call in its session; without a body, a GET. */
async function startFirefox() {
  const driver = ['geckodriver', '--port', '0', '--websocket-port', '0'];
  const [program, ...args] = process.platform === 'darwin' ? driver : ['xvfb-run', '--auto-servernum', ...driver];
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'inherit'], detached: true });
  const address = await new Promise((resolve, reject) => {
    child.on('error', reject).on('exit', () => reject(new Error('geckodriver ended')));
    child.stdout.on('data', (text) => /Listening on 127/.test(text) && resolve(String(text).match(/[\d.]+:\d+/)[0]));
  });
  const call = async (method, path, body) => {
    const headers = { 'Content-Type': 'application/json' };
    const response = await fetch(`http://${address}/session${path}`, { method, headers, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(value.message);
    return value;
  };
  const prefs = { 'webgl.force-enabled': true };
  const alwaysMatch = { timeouts: { script: 300_000 }, 'moz:firefoxOptions': { prefs } };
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

test('Firefox gives the same heights as Chromium and a picture, on both pools', async ({ page, open, origins }) => {
  await open('');
  const expected = await page.evaluate(heightHashes, PRESETS);
  expect(new Set(Object.values(expected)).size).toBeGreaterThan(PRESETS.length);

  // Simplex noise is in the part of the engine that loads on demand.
  const unusual = publish(pageHtml(widget({ settings: '{ "layers": [{ "noise": "simplex" }] }' })));
  const alpine = publish(pageHtml(widget({ settings: null, view: null, style: 'width:480px;height:270px' })));
  const firefox = await startFirefox();
  try {
    for (const [origin, pool] of [
      [origins.plain, 'workers'],
      [origins.isolated, 'rayon'],
    ]) {
      for (const path of [unusual, alpine]) {
        await firefox.send('url', { url: origin + path });
        const stats = await firefox.evaluate(async () => {
          const terrain = document.querySelector('endless-terrain');
          await terrain.settled();
          return terrain.stats;
        });
        expect(stats).toMatchObject({ pool });
      }
      const found = await firefox.send('element', { using: 'css selector', value: 'endless-terrain' });
      const picture = Buffer.from(await firefox.send(`element/${Object.values(found)[0]}/screenshot`), 'base64');
      await test.info().attach(pool, { body: picture, contentType: 'image/png' });
      expect(coloursOfGround(PNG.sync.read(picture))).toBeGreaterThan(8);
      expect(await firefox.evaluate(heightHashes, PRESETS)).toEqual(expected);
    }
  } finally {
    await firefox.stop();
  }
});
