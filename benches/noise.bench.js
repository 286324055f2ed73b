// The height kernels through `World.heightmap` on one thread in Chromium, beside other ways to get the same heights.
import { buildPeer, median, table, times, withBrowser } from './support/index.js';

const PRESETS = ['alpine', 'islands', 'canyon', 'dunes', 'fjords', 'classic'];
const TURNS = 7;
const TURN_MS = 25;

const peerUrls = buildPeer('noise_peers', 'terrain');

/** The example settings of the manual, with changes to their one layer and to the world. */
const example = (layer = {}, world = {}) => ({
  version: 1,
  seed: 7,
  layers: [
    {
      noise: 'perlin',
      fractal: 'fbm',
      scale: 256,
      octaves: 6,
      persistence: 0.5,
      lacunarity: 2,
      amplitude: 100,
      ...layer,
    },
  ],
  ...world,
});
const warp = { strength: 80, scale: 512, octaves: 3 };

/** Runs in the page. Defines `contestant(kind, settings)`, which gives a function from a region to its heights. */
async function prepare({ glue, wasm }) {
  const { World } = await import('endless-terrain/world');
  const peers = await import(glue);
  await peers.default({ module_or_path: wasm });
  const { default: FastNoiseLite } = await import('/node_modules/fastnoise-lite/FastNoiseLite.js');
  const { createNoise2D } = await import('/node_modules/simplex-noise/dist/esm/simplex-noise.js');

  // Each library has its own loop, so that the call within it stays monomorphic.
  const fastNoiseLite = ({ noise: base, scale, octaves, amplitude }) => {
    const noise = new FastNoiseLite(7);
    const { Perlin, OpenSimplex2, OpenSimplex2S, Cellular } = FastNoiseLite.NoiseType;
    noise.SetNoiseType({ perlin: Perlin, 'super-simplex': OpenSimplex2S, worley: Cellular }[base] ?? OpenSimplex2);
    noise.SetFractalType(FastNoiseLite.FractalType.FBm);
    noise.SetFractalOctaves(octaves);
    noise.SetFrequency(1 / scale);
    return ({ x, z, size, spacing }) => {
      const heights = new Float32Array(size * size);
      for (let row = 0; row < size; row++) {
        for (let col = 0; col < size; col++) {
          heights[row * size + col] = noise.GetNoise(x + col * spacing, z + row * spacing) * amplitude;
        }
      }
      return heights;
    };
  };
  const simplexNoise = ({ scale, octaves, amplitude }) => {
    const noise = createNoise2D();
    return ({ x, z, size, spacing }) => {
      const heights = new Float32Array(size * size);
      for (
        let octave = 0, step = 1 / scale, weight = amplitude / 2;
        octave < octaves;
        octave++, step *= 2, weight /= 2
      ) {
        for (let row = 0; row < size; row++) {
          for (let col = 0; col < size; col++) {
            heights[row * size + col] += noise((x + col * spacing) * step, (z + row * spacing) * step) * weight;
          }
        }
      }
      return heights;
    };
  };

  window.contestant = async (kind, settings) => {
    if (kind === 'floor') {
      const heights = new Float32Array(1025 ** 2).fill(1);
      return ({ size }) => heights.slice(0, size * size);
    }
    if (kind === 'fastnoise-lite') return fastNoiseLite(settings.layers[0]);
    if (kind === 'simplex-noise') return simplexNoise(settings.layers[0]);
    if (kind === 'noise' || kind === 'scalar') {
      const peer = new peers.Peer(kind, JSON.stringify(settings));
      return ({ x, z, size, spacing }) => peer.heightmap(x, z, size, spacing);
    }
    const world = await World.create(settings, { workers: 0 });
    let into = new Float32Array();
    const pairs = Float64Array.from({ length: 2 * 256 ** 2 }, (_, at) => (at * 7919.3) % 50_000);
    return {
      world: (region) => world.heightmap(region),
      freed: async (region) => (await world.heightmap(region)).buffer.transfer(0),
      into(region) {
        if (into.length !== region.size ** 2) into = new Float32Array(region.size ** 2);
        return world.heightmap({ ...region, into });
      },
      heightAt({ x, z, size, spacing }) {
        const heights = new Float32Array(size * size);
        for (let row = 0; row < size; row++) {
          for (let col = 0; col < size; col++)
            heights[row * size + col] = world.heightAt(x + col * spacing, z + row * spacing);
        }
        return heights;
      },
      heightsAt: ({ size }) => world.heightsAt(pairs.subarray(0, 2 * size * size)),
    }[kind];
  };
}

/** Runs in the page. The contestants take turns, so a change in the machine's speed falls on them all. */
async function takeTurns({ kinds, settings, size, spacing, turns, turnMs }) {
  const contestants = await Promise.all(kinds.map((kind) => window.contestant(kind, settings)));
  const results = kinds.map(() => []);
  // The first two turns let the compilers reach their top tier.
  for (let turn = -2; turn < turns; turn++) {
    for (const [index, heightmap] of contestants.entries()) {
      const start = performance.now();
      let calls = 0;
      do {
        await heightmap({ x: calls++ * size * spacing, z: turn * size * spacing, size, spacing });
      } while (performance.now() - start < turnMs);
      if (turn >= 0) results[index].push(((performance.now() - start) * 1e6) / (calls * size * size));
    }
  }
  return results;
}

await withBrowser(async ({ open }) => {
  const page = await open('', { isolated: true, element: false });
  await page.evaluate(prepare, peerUrls);

  /** Median nanoseconds a sample for each kind. Every call is at coordinates that its contestant has not seen. */
  const measure = async (kinds, settings, { size = 256, spacing = 1, turns = TURNS } = {}) =>
    (await page.evaluate(takeTurns, { kinds, settings, size, spacing, turns, turnMs: TURN_MS })).map(median);

  const fbm = [];
  for (const [size, scale, turns] of [
    [256, 256, 31],
    [33, 256],
    [65, 256],
    [1025, 256, 3],
    [256, 32],
    [256, 4096],
  ]) {
    const kinds = ['world', 'freed', 'into', 'floor', 'noise', 'fastnoise-lite', 'simplex-noise'];
    const results = await measure(kinds, example({ scale }), { size, turns });
    const [fresh, freed, into, , noise] = results;
    fbm.push([
      `${size}²`,
      scale,
      ...results,
      ...[fresh, freed, into].map((ours) => times(noise / ours)),
      turns === 31 ? '25×' : '',
    ]);
  }
  table(
    'Perlin fBm of 6 octaves at spacing 1 (ns a sample)',
    [
      ...['Grid', 'Scale', 'heightmap', 'Its result freed at once', 'With `into`', 'Floor: copying to a new array'],
      ...['noise crate', 'fastnoise-lite', 'simplex-noise', 'heightmap over noise', 'Freed', 'With `into`', 'Target'],
    ],
    fbm,
  );

  const recipes = [];
  for (const [name, settings, peer, target] of [
    ...['perlin', 'value'].map((noise) => [noise, example({ noise }), 'scalar']),
    ...['dunes', 'valleys'].map((noise) => [noise, example({ noise }), 'scalar']),
    ...['ridged', 'billow', 'slope-damped'].map((fractal) => [`${fractal} perlin`, example({ fractal }), 'scalar']),
    ['perlin, warped by 3 octaves', example({ warp }), 'noise', '6×'],
    ['perlin, eroded by 5 octaves', example({}, { erosion: { strength: 0.3, scale: 100 } }), 'scalar'],
    ...PRESETS.map((preset) => [`${preset}, with no rivers`, { preset, seed: 7, rivers: { spacing: 0 } }, 'scalar']),
  ]) {
    const [ours, theirs] = await measure(['world', peer], settings, { turns: target ? 15 : 3 });
    const baseline = [peer === 'noise' ? 'noise crate' : 'scalar f64', theirs, times(theirs / ours)];
    recipes.push([name, ours, ...baseline, target ?? '']);
  }
  table(
    'Bases, fractals, warp, erosion and presets, 256² at spacing 1 (ns a sample; 6 octaves unless a preset)',
    ['Recipe', 'World.heightmap', 'Baseline', 'Its time', 'Speed-up', 'Target'],
    recipes,
  );

  const bases = [];
  for (const noise of ['simplex', 'open-simplex', 'super-simplex', 'worley']) {
    const kinds = ['world', 'noise', 'fastnoise-lite', ...(noise === 'simplex' ? ['simplex-noise'] : [])];
    const [ours, ...peers] = await measure(kinds, example({ noise }), { turns: 3 });
    bases.push([noise, ours, peers[0], peers[1], peers[2] ?? '', times(Math.min(...peers) / ours)]);
  }
  table(
    "The noise crate's bases, 6 octaves, 256² at spacing 1 (ns a sample)",
    ['Base', 'World.heightmap', "The crate's Fbm", "fastnoise-lite's nearest", 'simplex-noise', 'Speed-up on the best'],
    bases,
  );

  const [single, scattered, peer] = await measure(['heightAt', 'heightsAt', 'fastnoise-lite'], example());
  table(
    'Perlin fBm of 6 octaves, point by point (ns a point)',
    ['Call', 'World', 'fastnoise-lite', 'Speed-up'],
    Object.entries({ heightAt: single, heightsAt: scattered }).map(([call, ours]) => [
      call,
      ours,
      peer,
      times(peer / ours),
    ]),
  );
});
