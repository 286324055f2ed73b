// What is timed, written once for a page and for Node.
import { medianMs } from '../support/timing.js';

let fresh = 0;
/** Coordinates that no call has used. */
const somewhere = () => ({ x: 12_345 + 7001 * ++fresh, z: -54_321 + 3001 * (fresh % 17) });

/** Microseconds a call, timed over `count` calls because a page's clock is coarse. */
const eachUs = async (count, call) =>
  (1000 / count) *
  (await medianMs(() => {
    for (let at = 0; at < count; at++) call(at);
  }, 3));

/** Rows of [name, microseconds, floor's name, floor's microseconds] for the synchronous calls. */
export async function queries(World, preset) {
  const world = await World.create({ preset, seed: 'survey' }, { workers: 0 });
  const pairs = Float64Array.from({ length: 40_000 }, (_, at) => (at * 7919.3) % 50_000);
  const point = (method, count) => eachUs(count, (at) => world[method](pairs[2 * at], pairs[2 * at + 1]));
  const onGrid = (await medianMs(() => world.heightmap({ ...somewhere(), size: 256 }))) / 65.536;
  const scattered = (await medianMs(() => world.heightsAt(pairs), 3)) / 20;
  const single = await point('heightAt', 2000);

  const create =
    10 *
    (await medianMs(async () => {
      for (let seed = 0; seed < 100; seed++) (await World.create({ preset, seed }, { workers: 0 })).dispose();
    }, 3));
  const clone = await eachUs(200, () => structuredClone(world.settings));

  const rays = (pitch) =>
    Array.from({ length: 60 }, (_, at) => {
      const [x, z] = pairs.subarray(2 * at);
      return [
        [x, world.heightAt(x, z) + 200, z],
        [Math.sin(at), pitch, Math.cos(at)],
      ];
    });
  const ray = async (name, pitch) => {
    const all = rays(pitch);
    const lengths = all.map(([from, along]) => {
      const hit = world.raycast(from, along, 30_000);
      return hit ? Math.hypot(hit.x - from[0], hit.y - from[1], hit.z - from[2]) : 30_000;
    });
    const metres = lengths.reduce((sum, length) => sum + length) / all.length;
    const time = await eachUs(all.length, (at) => world.raycast(...all[at], 30_000));
    return [`raycast, ${name} (${Math.round(metres)} m)`, time, 'heightsAt every 4 m of it', (scattered * metres) / 4];
  };
  const rows = [
    ['World.create', create, 'a structured clone of its settings', clone],
    ['heightsAt, a point', scattered, 'a sample of heightmap', onGrid],
    ['heightAt', single, 'one SIMD vector: 4 points of heightsAt', 4 * scattered],
    ['normalAt', await point('normalAt', 2000), 'heightAt', single],
    ['materialAt', await point('materialAt', 500), '3 × heightAt, for its 3 × 3 samples', 3 * single],
    await ray('steep', -1),
    await ray('grazing', -0.05),
  ];
  world.dispose();
  return rows;
}

/** Rows of [name, milliseconds, floor's name, floor's milliseconds] for the calls that run on the pool. */
export async function requests(World, preset) {
  const world = await World.create({ preset, seed: 'survey' }, { workers: 2 });
  const inline = await World.create(world.settings, { workers: 0 });
  const time = (subject, method, region, runs = 3) =>
    medianMs(() => subject[method]({ ...somewhere(), ...region }), runs);
  const copy = (bytes, source = new Uint8Array(bytes).fill(1)) => medianMs(() => source.slice(), 3);

  const large = await time(world, 'heightmap', { size: 1025 });
  const small = async (subject, method) =>
    (await medianMs(async () => {
      for (let call = 0; call < 50; call++) await subject[method]({ ...somewhere(), size: 33 });
    })) / 50;
  const oneThread = await time(inline, 'heightmap', { size: 1025 }, 1);
  const stream = world.stream({ onAdd() {} });
  let chunks = 0;
  await world.stream({ onAdd: () => chunks++ }).update(somewhere());
  const rows = [
    ['heightmap 33²', await small(world, 'heightmap'), 'the same inline', await small(inline, 'heightmap')],
    ['mesh 33²', await small(world, 'mesh'), 'the same inline', await small(inline, 'mesh')],
    ['heightmap 1025²', large, 'half of one thread', oneThread / 2],
    [
      'mesh 1025²',
      await time(world, 'mesh', { size: 1025 }),
      'heightmap, and a copy of 63 MB',
      large + (await copy(63e6)),
    ],
    [
      'props, 4 km square',
      await time(world, 'props', { size: 513, spacing: 8 }),
      'mesh with a vertex for each candidate',
      await time(world, 'mesh', { size: 513, spacing: 8 }),
    ],
    [
      `stream, all ${chunks} chunks`,
      await medianMs(() => stream.update(somewhere()), 3),
      'one mesh of as many vertices',
      await time(world, 'mesh', { size: Math.round(33 * Math.sqrt(chunks)), spacing: 8 }),
    ],
  ];
  world.dispose();
  inline.dispose();
  return rows;
}

/** Times one call of `method` on about `count` samples, after a small one to warm up. */
export async function scaled(World, method, count) {
  const world = await World.create({ preset: 'islands', seed: 'survey' });
  const call = (samples) => {
    const pairs =
      method === 'heightsAt' && Float64Array.from({ length: 2 * samples }, (_, at) => (at * 7919.3) % 50_000);
    const argument = pairs || {
      ...somewhere(),
      size: Math.round(Math.sqrt(samples)),
      spacing: method === 'props' ? 8 : 2,
    };
    return longestStall(() => world[method](argument));
  };
  await call(50_000);
  const { ms } = await call(count);
  world.dispose();
  return ms;
}

/** The longest that timers wait while `work` runs, and how long it takes. */
export async function longestStall(work) {
  const start = performance.now();
  let [last, longest] = [start, 0];
  const tick = () => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick, 4);
  const result = await work();
  tick();
  clearInterval(timer);
  return { longest, ms: last - start, result };
}

/** Times one export, after a small one has loaded the codecs and started the pool. */
export async function exportOnce(World, format, size) {
  const world = await World.create({ preset: 'alpine', seed: 'survey' });
  await world.export({ format, size: 400 });
  const { ms, longest, result } = await longestStall(() => world.export({ format, size }));
  world.dispose();
  return { ms, longest, bytes: result.files.reduce((sum, { blob }) => sum + blob.size, 0) };
}

/** Times what an export cannot do without: computing its samples. */
export async function samplesOnce(World, method, size) {
  const world = await World.create({ preset: 'alpine', seed: 'survey' });
  await world[method]({ size: 400 });
  const { ms } = await longestStall(() => world[method]({ x: (1 - size) / 2, z: (1 - size) / 2, size }));
  world.dispose();
  return ms;
}

/** Times a world with one image, from its URL to the first height: the first, which loads the codecs, then `runs`. */
export async function importImage(World, image, runs) {
  (await World.create()).dispose();
  const create = async () => (await World.create({ images: [image] })).dispose();
  const { ms: first } = await longestStall(create);
  return { first, ms: await medianMs(create, runs) };
}

/** Times what an import in a page cannot do without: fetching the file. */
export function fetchFile(_, url, runs) {
  return medianMs(async () => (await fetch(url)).arrayBuffer(), runs);
}
