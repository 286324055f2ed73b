import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { World } from 'endless-terrain/world';
import { sameBits } from './support.js';

const settings = { preset: 'alpine', seed: 7 };
const world = await World.create(settings, { workers: 2 });
const inline = await World.create(settings, { workers: 0 });

test('a heightmap equals heightAt, split over workers or inline', async () => {
  const region = { x: 999_999_000.3, z: -12.7, size: 400, spacing: 0.1 };
  const heights = await world.heightmap(region);
  assert.ok(heights instanceof Float32Array && sameBits(heights, await inline.heightmap(region)));
  const pairs = Array.from(heights, (_, at) => [region.x + (at % 400) * 0.1, region.z + Math.floor(at / 400) * 0.1]);
  assert.ok(sameBits(heights, world.heightsAt(pairs)));
  assert.deepEqual([...world.heightsAt(new Float64Array(pairs[777]))], [heights[777]]);
  assert.equal(world.heightAt(...pairs[123_456]), heights[123_456]);
});

test('a heightmap can be written into part of an array', async () => {
  for (const [subject, size] of [
    [world, 400],
    [world, 9],
    [inline, 400],
    [inline, 9],
  ]) {
    const whole = new Float32Array(size * size + 2).fill(-1);
    const into = whole.subarray(1, -1);
    assert.equal(await subject.heightmap({ size, into }), into);
    assert.ok(sameBits(into, await subject.heightmap({ size })) && whole[0] === -1 && whole.at(-1) === -1);
  }
  await assert.rejects(world.heightmap({ size: 3, into: new Float32Array(8) }), /number of heights is 8/);
  const into = new Float32Array(9);
  const filled = world.heightmap({ size: 3, into });
  structuredClone(into, { transfer: [into.buffer] });
  await assert.rejects(filled, /into was transferred/);
});

test('a mesh is the same fused, chained to a heightmap, and inline', async () => {
  const region = { x: -100, z: 50, size: 200, spacing: 3 };
  const [fused, heights] = await Promise.all([world.mesh(region), world.heightmap(region)]);
  assert.ok(heights.every((height, at) => fused.positions[3 * at + 1] === height));
  assert.deepEqual([fused.positions.at(-3), fused.positions.at(-1), fused.indices.at(-1)], [597, 597, 200 * 200 - 1]);
  for (const other of [await world.mesh({ ...region, heights }), await inline.mesh(region)]) {
    for (const name of ['positions', 'normals', 'colors', 'indices'])
      assert.ok(sameBits(fused[name], other[name]), name);
  }
  const flat = await world.mesh({ ...region, heights: heights.fill(9) });
  const middle = 3 * (100 * 200 + 100);
  assert.deepEqual([flat.positions[middle + 1], flat.normals[middle + 1]], [9, 1]);
});

test('props stand on the ground within their region', async () => {
  const region = { x: -1000, z: -1000, size: 201, spacing: 10 };
  const props = await world.props(region);
  assert.ok(props.length > 100);
  assert.deepEqual(props, await inline.props(region));
  for (const { kind, x, y, z, scale, heading } of props) {
    assert.match(kind, /^(conifer|broadleaf|palm|shrub|rock)$/);
    assert.ok(Math.max(Math.abs(x), Math.abs(z)) <= 1000 && y === world.heightAt(x, z) && scale > 0 && heading < 360);
  }
});

test('point queries agree with each other', async () => {
  const view = world.scenicView();
  assert.ok(view.height > 0 && view.y > world.heightAt(view.x, view.z));
  const hit = world.raycast(view, [0.3, -1, 0.2]);
  assert.ok(Math.abs(hit.y - world.heightAt(hit.x, hit.z)) < 0.01);
  assert.equal(world.raycast(view, { x: 0, y: 1, z: 0 }), null);
  assert.equal(world.raycast(view, [0, -1, 0], 0.01), null);

  const { normals } = await world.mesh({ x: 5, z: 6, size: 2 });
  assert.deepEqual(Object.values(world.normalAt(5, 6)), [...normals.subarray(0, 3)]);
  assert.ok(world.materials.some(({ name }) => name === world.materialAt(5, 6)));
  assert.ok(world.heightRange.min <= hit.y && hit.y <= world.heightRange.max);
});

test('expanded settings give the same world, and updated ones another', async () => {
  assert.deepEqual(await World.expand(settings), world.settings);
  assert.throws(() => world.settings.layers.pop(), TypeError);
  const again = await World.create(`\ufeff${JSON.stringify(world.settings)}`);
  const changed = await world.updated({ seed: 8 });
  assert.equal(again.heightAt(1, 2), world.heightAt(1, 2));
  assert.notEqual(changed.heightAt(1, 2), world.heightAt(1, 2));
});

test('a route joins its ends on the ground, or is null', async () => {
  const plain = await World.create({ layers: [{ amplitude: 10 }], seaLevel: -50 });
  const route = await plain.route({ x: 0, z: 0 }, { x: 300, z: -200 });
  assert.deepEqual([route[0].x, route.at(-1).x, route.at(-1).z], [0, 300, -200]);
  assert.ok(route.every(({ x, y, z }) => y === plain.heightAt(x, z)));
  assert.equal(await plain.route({ x: 0, z: 0 }, { x: 1e6, z: 0 }), null);
});

for (const [name, subject] of Object.entries({ workers: world, inline })) {
  test(`calls report progress, keep to priority and can be aborted (${name})`, async () => {
    const progress = [];
    await subject.heightmap({ size: 600, onProgress: (done) => progress.push(done) });
    assert.ok(
      progress.length > 2 && progress.at(-1) === 1 && progress.every((done, at) => done > (progress[at - 1] ?? 0)),
    );

    const order = [];
    const call = (priority) => subject.heightmap({ size: 150, priority }).then(() => order.push(priority));
    await Promise.all([...Array(12).fill('lowest'), 'highest'].map(call));
    assert.ok(order.indexOf('highest') < 11, String(order));

    const calls = {
      heightmap: (options) => subject.heightmap({ size: 2000, ...options }),
      mesh: (options) => subject.mesh({ size: 1000, ...options }),
      props: (options) => subject.props({ size: 8000, ...options }),
      export: (options) => subject.export({ format: 'color', size: 2100, ...options }),
    };
    for (const start of Object.values(calls)) {
      const stop = new AbortController();
      await assert.rejects(start({ signal: stop.signal, onProgress: () => stop.abort() }), { name: 'AbortError' });
      await assert.rejects(start({ signal: stop.signal }), { name: 'AbortError' });
    }
    const signal = AbortSignal.abort();
    await assert.rejects(subject.route({ x: 0, z: 0 }, { x: 9, z: 9 }, { signal }), { name: 'AbortError' });
    assert.equal((await subject.heightmap({ size: 1 }))[0], subject.heightAt(0, 0));
  });
}

test('bad arguments are named', async () => {
  await assert.rejects(World.create({ layers: [{ octaves: 0 }] }), { code: 'settings', path: 'layers.0.octaves' });
  await assert.rejects(World.create({}, { workers: -1 }), /workers is -1/);
  await assert.rejects(world.heightmap({ size: 1e6 }), /size is 1000000, but must be a whole number from 1 to 16385/);
  await assert.rejects(world.heightmap({ size: 9, spaceing: 2 }), /no option "spaceing"/);
  await assert.rejects(world.heightmap({ size: 9, priority: 'urgent' }), /priority is "urgent"/);
  await assert.rejects(world.heightmap(), /Expected options/);
  await assert.rejects(world.mesh({ size: 5000 }), /2 to 4097/);
  await assert.rejects(world.mesh({ size: 3, heights: new Float32Array(8) }), /number of heights is 8/);
  await assert.rejects(world.route({ x: 0 }, { x: 1, z: 1 }), /z is NaN/);
  await assert.rejects(world.export({ for: 'unreal', size: 1025 }), /the nearest is 1009/);
  await assert.rejects(world.export({ spacing: Number.NaN }), /spacing is NaN/);
  await assert.rejects(world.export({ tiles: [64, 64] }), /one at a time/);
  assert.throws(() => world.heightAt(Infinity, 0), /x is Infinity/);
  assert.throws(() => world.heightsAt([1, 2, 3]), /must be even/);
  assert.throws(() => world.raycast([0, 0, 0], [0, 0, 0]), /direction/);
  assert.throws(() => world.stream({ size: 32, onAdd() {} }), /size is 32/);
});

test('dispose lets calls under way finish, and refuses new ones', async () => {
  const doomed = await World.create(settings);
  const calls = [doomed.heightmap({ size: 300 }), doomed.export({ format: 'f32', size: 300 })];
  doomed.dispose();
  doomed.dispose();
  const [heights, { blob }] = await Promise.all(calls);
  assert.deepEqual([heights.length, blob.size], [300 * 300, 300 * 300 * 4]);
  assert.throws(() => doomed.heightAt(0, 0), /disposed/);
  await assert.rejects(doomed.heightmap({ size: 2 }), /disposed/);
});

test('a script ends by itself, but not before its calls have', () => {
  const script = `import { World } from 'endless-terrain/world';
    const world = await World.create({ preset: 'classic' });
    console.log((await world.heightmap({ size: 300 })).length, (await world.export({ format: 'r16', size: 9 })).blob.size);`;
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', script], { timeout: 120_000 });
  assert.equal(String(printed), '90000 162\n');
});
