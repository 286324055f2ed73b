// Rivers and lakes through World: its queries, meshes and streams, and the exports of water.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { World } from 'endless-terrain/world';
import { PNG } from 'pngjs';
import { bytesOf, runProgram, scratchFolder } from './support.js';

const world = await World.create({ preset: 'alpine', seed: 41 });
const square = { x: -30_000, z: -30_000, extent: 60_000 };
const reaches = await world.rivers(square);
const middles = reaches.map(({ points }) => points[points.length >> 1]);
const [river, lake] = ['river', 'lake'].map((kind) =>
  middles.find(({ x, z, width }) => width > 30 && world.waterAt(x, z).kind === kind),
);
/** Around the river, which lies at its middle sample. */
const region = { x: Math.round(river.x) - 128, z: Math.round(river.z) - 128, size: 65, spacing: 4 };
const places = Array.from({ length: 65 * 65 }, (_, at) => [
  region.x + (at % 65) * 4,
  region.z + Math.floor(at / 65) * 4,
]);
const waters = places.map(([x, z]) => world.waterAt(x, z));
const pixelsOf = async (format, options) => {
  const { blob } = await world.export({ format, ...region, ...options });
  const { data } = PNG.sync.read(await bytesOf(blob), { skipRescale: true });
  return places.map((_, at) => data.subarray(at * 4, at * 4 + 3));
};
const near = (actual, expected, tolerance) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);

test('reaches join end to end, and are the same on the pool, off it and in a smaller square', async () => {
  const byId = new Map(reaches.map((reach) => [reach.id, reach]));
  const joined = reaches.filter(({ next }) => byId.has(next));
  assert.ok(joined.length > 150 && byId.size === reaches.length);
  for (const { points, next } of joined) {
    const [end, start] = [points.at(-1), byId.get(next).points[0]];
    assert.ok(Math.hypot(end.x - start.x, end.z - start.z) < 0.1 && start.y <= end.y && end.y <= points[0].y);
  }
  const alone = await World.create(world.settings, { workers: 0 });
  const few = await alone.rivers({ x: river.x - 500, z: river.z - 500, extent: 1000 });
  assert.ok(few.length > 0);
  for (const reach of few) assert.deepEqual(reach, byId.get(reach.id));
});

test('a river flows and a lake is level and still', () => {
  const [flowing, still] = [river, lake].map(({ x, z }) => world.waterAt(x, z));
  near(flowing.level, river.y, 0.05);
  near(flowing.level - flowing.depth, world.heightAt(river.x, river.z), 0.001);
  assert.ok(Math.hypot(flowing.flow.x, flowing.flow.z) > 0.1);
  assert.equal(Math.hypot(still.flow.x, still.flow.z), 0);
  assert.equal(world.waterAt(lake.x + 20, lake.z + 20).level, still.level);
  assert.ok(still.level > world.seaLevel);
});

test('surfaceAt agrees with the other queries', () => {
  for (const [x, z] of places.filter((_, at) => at % 97 === 0)) {
    const { height, slope, material } = world.surfaceAt(x, z);
    assert.deepEqual([height, material], [world.heightAt(x, z), world.materialAt(x, z)]);
    near(slope, (Math.acos(world.normalAt(x, z).y) * 180) / Math.PI, 0.3);
  }
  assert.ok(world.surfaceAt(river.x, river.z).moisture > 0.95);
});

test("a mesh and a stream give the water's surface where there is some", async () => {
  const { water } = await world.mesh({ ...region, water: true });
  const used = new Set(water.indices);
  for (const [at, found] of waters.entries()) {
    if (!found) continue;
    assert.ok(used.has(at));
    near(water.positions[at * 3 + 1], found.level, 0.001);
    near(water.flow[at * 2], found.flow.x, 0.001);
  }
  assert.ok(used.size > 100 && used.size < places.length);

  const chunks = [];
  const stream = world.stream({ distance: 500, water: true, onAdd: (chunk) => chunks.push(chunk), onRemove() {} });
  await stream.update(river);
  stream.dispose();
  assert.ok(chunks.some((chunk) => chunk.water?.indices.length) && chunks.some((chunk) => chunk.water === null));
});

test('water, flow, slope and moisture export what the queries give', async () => {
  const [depths, flows, slopes, moistures] = await Promise.all(
    ['water', 'flow', 'slope', 'moisture'].map((format) => pixelsOf(format)),
  );
  for (const [at, water] of waters.entries()) {
    near(depths[at][0], (water?.depth ?? 0) * 100, 1);
    assert.deepEqual([depths[at][0] > 0, flows[at][2]], [water !== null, water ? 255 : 0]);
    near((flows[at][0] / 127.5 - 1) * 8, water?.flow.x ?? 0, 0.07);
    near((flows[at][1] / 127.5 - 1) * 8, -(water?.flow.z ?? 0), 0.07);
  }
  const { normals } = await world.mesh(region);
  for (const [at, [shade]] of slopes.entries())
    near((shade / 255) * (Math.PI / 2), Math.acos(normals[at * 3 + 1]), 0.005);
  for (const at of [0, 2112, 4224]) near(moistures[at][0] / 255, world.surfaceAt(...places[at]).moisture, 0.08);
});

test('the map shows a river in blue, and exports as it is given', async () => {
  const [exported, given] = await Promise.all([pixelsOf('map'), world.map(region)]);
  assert.deepEqual(
    exported.flatMap((pixel) => [...pixel, 255]),
    [...given],
  );
  const isBlue = ([red, green, blue]) => blue > red + 30 && blue > green;
  assert.ok(isBlue(exported[2112]) && !exported.every(isBlue));
});

test("rivers export as GeoJSON, in an engine's axes, and the same from the program", async () => {
  const options = { format: 'rivers', x: region.x, z: region.z, size: 65, spacing: 4 };
  const { blob } = await world.export(options);
  const { features } = JSON.parse(await blob.text());
  assert.equal(blob.type, 'application/geo+json');
  assert.ok(features.length > 0);
  for (const { id, geometry, properties } of features) {
    const { next, points } = reaches.find((reach) => reach.id === id);
    assert.deepEqual([properties.next, properties.width.length], [next, points.length]);
    for (const [axis, expected] of [points[0].x, -points[0].z, points[0].y].entries())
      near(geometry.coordinates[0][axis], expected, 0.001);
  }

  const { files } = await world.export({
    for: 'unreal',
    x: region.x,
    z: region.z,
    size: 127,
    spacing: 2,
    maps: ['rivers'],
  });
  const [first] = JSON.parse(await files.find(({ name }) => name.endsWith('.geojson')).blob.text()).features;
  const [start] = reaches.find(({ id }) => id === first.id).points;
  for (const [axis, metres] of [start.x - region.x, start.z - region.z, start.y].entries())
    near(first.geometry.coordinates[0][axis], metres * 100, 0.01);

  const folder = scratchFolder();
  const corner = [`--x=${region.x}`, `--z=${region.z}`];
  runProgram(folder, [
    'export',
    '--preset',
    'alpine',
    '--seed',
    41,
    ...corner,
    '--size',
    65,
    '--spacing',
    4,
    '-o',
    'a.geojson',
  ]);
  assert.equal(readFileSync(join(folder, 'a.geojson'), 'utf8'), await blob.text());
});

test('bad options are refused by name', async () => {
  await assert.rejects(world.rivers({ extent: 1e7 }), /extent/);
  await assert.rejects(world.rivers({}), /extent/);
  await assert.rejects(world.find({ radius: -1 }), /radius/);
  await assert.rejects(world.find({ slope: 3 }), /slope/);
  assert.deepEqual(await (await World.create({ preset: 'dunes' })).rivers(square), []);
});
