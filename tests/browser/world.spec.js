import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runProgram, scratchFolder } from '../node/support.js';
import { barePage } from '../support/host.js';
import { expect, publish, test } from '../support/index.js';
import { widget } from '../support/widget.js';

const REGION = { x: 999_000_000.3, z: -40.5, size: 300, spacing: 0.7 };

/** The file that the program writes for `REGION`. */
function programFile(name) {
  const folder = scratchFolder();
  const flags = Object.entries(REGION).flatMap(([flag, value]) => [`--${flag}`, value]);
  runProgram(folder, ['export', '--preset', 'alpine', '--seed', 7, ...flags, '-o', name]);
  return readFileSync(join(folder, name));
}

const digest = async (bytes) => new Uint8Array(await crypto.subtle.digest('SHA-256', bytes)).join();

/** Runs in a page or a worker. */
async function digests({ url, region, workers }) {
  const { World } = await import(url);
  const world = await World.create({ preset: 'alpine', seed: 7 }, { workers });
  const files = ['png16', 'glb'].map(async (format) => (await world.export({ format, ...region })).blob.arrayBuffer());
  const results = await Promise.all([world.heightmap(region), ...files]);
  return Promise.all(results.map(async (bytes) => new Uint8Array(await crypto.subtle.digest('SHA-256', bytes)).join()));
}

let expected;
test.beforeAll(async () => {
  expected = await Promise.all(['out.f32', 'out.png', 'out.glb'].map((name) => digest(programFile(name))));
});

for (const [pool, isolated, workers] of [
  [undefined, false, 0],
  ['workers', false, 1],
  ['workers', false, 3],
  ['rayon', true, 1],
  ['rayon', true, 3],
]) {
  test(`heights and exports are the program's, bit for bit, on ${workers} × ${pool ?? 'inline'}`, async ({
    open,
    page,
  }) => {
    await open('', { isolated });
    expect(await page.evaluate(digests, { url: '/dist/world.js', region: REGION, workers })).toEqual(expected);
    const stats = await page.evaluate(async () => (await import('/dist/wasm/view.js')).poolStats());
    expect([stats?.pool, stats?.workers ?? 0]).toEqual([pool, workers]);
  });
}

test('World works inside a worker', async ({ open, page, origins }) => {
  await open('');
  const call = { url: `${origins.plain}/dist/world.js`, region: REGION, workers: 2 };
  const script = publish(
    `(${digests})(${JSON.stringify(call)}).then(postMessage, (error) => postMessage(String(error)))`,
    'js',
  );
  const result = await page.evaluate(
    (script) =>
      new Promise((resolve) =>
        new Worker(script, { type: 'module' }).addEventListener('message', ({ data }) => resolve(data)),
      ),
    script,
  );
  expect(result).toEqual(expected);
});

test('exports work from another origin, and where workers are forbidden', async ({ page, startHost, allowErrors }) => {
  allowErrors(/Content Security Policy/);
  const cdn = await startHost({ headers: { 'Access-Control-Allow-Origin': '*' } });
  const url = `${cdn.url}/lib/world.js`;
  for (const headers of [{}, { 'Content-Security-Policy': "worker-src 'none'" }]) {
    await page.goto((await startHost({ headers, routes: { '/': barePage('', url) } })).url);
    expect(await page.evaluate(digests, { url, region: REGION })).toEqual(expected);
  }
});

test('the codecs are downloaded only for an image or an export, and run in a worker', async ({ page, startHost }) => {
  const worker = page.waitForEvent('worker', (worker) => worker.url().endsWith('codecs.js'));
  // The worker starts without waiting for the image.
  const tiny = () => worker.then(() => ({ body: Buffer.from([0, 0, 0, 0, 255, 255, 255, 255]) }));
  const host = await startHost({ routes: { '/': barePage('', '/lib/world.js'), '/maps/ramp.r16': tiny } });
  await page.goto(host.url);
  const heightAt = (settings) =>
    page.evaluate(async (settings) => {
      const { World } = await import('/lib/world.js');
      return (await World.create(settings, { baseUrl: '/maps/world.json' })).heightAt(0, 10);
    }, settings);

  await heightAt({});
  expect(host.requests.join()).not.toContain('codecs');
  expect(await heightAt({ images: [{ src: 'ramp.r16', extent: 10, range: [0, 70] }] })).toBe(70);
  await expect.poll(() => page.workers().length).toBe(0);
});

test('an image that is missing or too large is named', async ({ page, startHost, allowErrors }) => {
  allowErrors(/404/);
  const huge = { headers: { 'Content-Length': 2 ** 30 }, body: 'x'.repeat(4096) };
  await page.goto((await startHost({ routes: { '/': barePage('', '/lib/world.js'), '/huge.png': huge } })).url);
  const create = (src) =>
    page.evaluate(async (src) => (await import('/lib/world.js')).World.create({ images: [{ src }] }), src);
  await expect(create('gone.png')).rejects.toThrow('images.0.src (gone.png): the server answered 404');
  await expect(create('huge.png')).rejects.toThrow('limit of 512 MiB');
});

test('the example drives on a height field that is the drawn ground', async ({ page, origins }) => {
  await page.setViewportSize({ width: 240, height: 150 });
  await page.goto(`${origins.plain}/examples/vehicle/`);
  const demo = await page.evaluateHandle(() => import('./main.js'));
  const position = () => demo.evaluate(({ car }) => ({ ...car.model.position }));
  const start = await position();
  const travelled = async () => Math.hypot((await position()).x - start.x, (await position()).z - start.z);
  await expect.poll(travelled, { timeout: 120_000 }).toBeGreaterThan(20);

  const { clearance, gaps } = await demo.evaluate(async ({ car, world, physics, scenery }) => {
    const [{ default: RAPIER }, THREE] = await Promise.all([import('@dimforge/rapier3d-compat'), import('three')]);
    await scenery.update(car.model.position);
    scenery.scene.updateMatrixWorld();
    const { x, y, z } = car.model.position;
    const down = new THREE.Vector3(0, -1, 0);
    const gaps = Array.from({ length: 12 }, (_, at) => {
      const from = new THREE.Vector3(x + 9 * Math.cos(at), y + 100, z + 9 * Math.sin(at));
      const [drawn] = new THREE.Raycaster(from, down).intersectObjects([...scenery.meshes.values()]);
      return Math.abs(drawn.distance - physics.castRay(new RAPIER.Ray(from, down), 1000, true).timeOfImpact);
    });
    return { clearance: y - world.heightAt(x, z), gaps };
  });
  expect(Math.max(...gaps)).toBeLessThan(0.002);
  expect(clearance).toBeGreaterThan(0.2);
  expect(clearance).toBeLessThan(10);
});

test("an element's world answers requests and streams", async ({ open, page }) => {
  await open(widget());
  const results = await page.locator('endless-terrain').evaluate(async (element) => {
    await new Promise((resolve) => (element.world ? resolve() : element.addEventListener('load', resolve)));
    const { world } = element;
    const chunks = new Set();
    const stream = world.stream({
      distance: 50,
      onAdd: (chunk) => chunks.add(chunk),
      onRemove: (chunk) => chunks.delete(chunk),
    });
    const [heights] = await Promise.all([world.heightmap({ size: 2 }), stream.update({ x: 0, z: 0 })]);
    const streamed = chunks.size;
    await stream.dispose();
    return [heights[1] === world.heightAt(1, 0), streamed > 0, chunks.size];
  });
  expect(results).toEqual([true, true, 0]);
});
