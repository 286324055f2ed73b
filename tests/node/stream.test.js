import assert from 'node:assert/strict';
import { test } from 'node:test';
import { World } from 'endless-terrain/world';

const DISTANCE = 400;

function follow(world, options = {}) {
  const [chunks, counts] = [new Map(), { added: 0 }];
  const stream = world.stream({
    distance: DISTANCE,
    size: 9,
    spacing: 2,
    onAdd(chunk) {
      assert.ok(!chunks.has(chunk.id));
      chunks.set(chunk.id, chunk);
      counts.added++;
    },
    onRemove(chunk) {
      assert.equal(chunks.get(chunk.id), chunk);
      chunks.delete(chunk.id);
    },
    ...options,
  });
  return { stream, chunks, counts };
}

/** The ends of the edges that only one triangle has. */
function rim(chunks) {
  const open = new Map();
  for (const { x, z, positions, indices } of chunks.values()) {
    const vertex = (at) => [x + positions[3 * at], positions[3 * at + 1], z + positions[3 * at + 2]];
    for (let at = 0; at < indices.length; at++) {
      const [from, to] = [vertex(indices[at]), vertex(indices[at % 3 === 2 ? at - 2 : at + 1])];
      assert.ok(!open.has(`${from}>${to}`), 'two chunks overlap');
      if (!open.delete(`${to}>${from}`)) open.set(`${from}>${to}`, from);
    }
  }
  return [...open.values()];
}

test('chunks are watertight around each position, and a short move replaces few', async () => {
  const world = await World.create({ preset: 'alpine' });
  const { stream, chunks, counts } = follow(world);
  for (const [x, z] of [
    [0, 0],
    [-1e9, 5e8],
    [-1e9 + 20, 5e8],
  ]) {
    counts.added = 0;
    await stream.update({ x, z });
    const ends = rim(chunks);
    assert.ok(ends.length > 0 && ends.every((end) => Math.hypot(end[0] - x, end[2] - z) >= DISTANCE));
    for (const chunk of chunks.values()) assert.equal(chunk.positions[1], world.heightAt(chunk.x, chunk.z));
  }
  assert.ok(counts.added > 0 && counts.added < chunks.size / 2);
  world.dispose();
  assert.equal(chunks.size, 0);
});

test('a burst of updates ends at the last position and skips those between', async () => {
  const { stream, chunks, counts } = follow(await World.create({ preset: 'classic' }));
  await Promise.all(Array.from({ length: 50 }, (_, step) => stream.update([step * 1000, 0, 0])));
  assert.ok([...chunks.values()].some(({ x, z, level }) => level === 0 && x === 48_992 && z === 0));
  assert.equal(counts.added, chunks.size);
});

test('an aborted stream removes its chunks, adds no more and settles its updates', async () => {
  const stop = new AbortController();
  const { stream, chunks } = follow(await World.create({ preset: 'classic' }), { signal: stop.signal });
  await stream.update({ x: 0, z: 0 });
  const late = stream.update({ x: 5000, z: 0 });
  await new Promise(setImmediate);
  stop.abort();
  await Promise.all([late, stream.update({ x: 9000, z: 0 })]);
  assert.equal(chunks.size, 0);
});
