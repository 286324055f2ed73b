// Round trips and throughput of the job pool beside Comlink and workerpool, and the dispatcher's posts a second.
import { buildPeer, figure, median, publish, table, times, withBrowser } from './support/index.js';

const WORKERS = 2;
const ROUNDS = 5;
const CASES = { increment: 'small', fill: '64 kB result', refill: '64 kB each way' };
const PEERS = ['Comlink', 'workerpool'];

/** The peers' jobs, given how the library marks a result for transfer. */
const peerJobs = (transfer) => `((give) => ({
  increment: (value) => value + 1,
  fill: (len, value) => give(new Uint8Array(len).fill(value).buffer),
  refill: (bytes, value) => give(new Uint8Array(bytes).fill(value).buffer),
}))((bytes) => ${transfer}(bytes, [bytes]))`;

const COMLINK = '/node_modules/comlink/dist/umd/comlink.js';
const WORKERPOOL = '/node_modules/workerpool/dist/workerpool.js';
const urls = {
  plain: buildPeer('pool-peer', 'runtime'),
  threads: buildPeer('pool-peer', 'rayon-hub', { threads: true }),
  comlink: publish(`importScripts('${COMLINK}'); Comlink.expose(${peerJobs('Comlink.transfer')});`, 'js'),
  workerpool: publish(
    `importScripts('${WORKERPOOL}'); workerpool.worker(${peerJobs('new workerpool.Transfer')});`,
    'js',
  ),
};

/** Runs in the page: gives each contender one interface, `(job, ...args) => Promise`. */
async function setUp({ urls, workers }) {
  const ours = await import(urls.plain.glue);
  await ours.default({ module_or_path: urls.plain.wasm });
  const pools = [];
  const pool = (backend) => {
    const pool = new ours.BenchPool(backend, workers, origin + urls.threads.glue, origin + urls.threads.wasm);
    pools.push([backend, pool]);
    return (job, ...args) => new Promise((resolve) => pool[job](...args, resolve));
  };
  const buffersOf = (args) => args.filter((arg) => arg instanceof ArrayBuffer);
  const remotes = Array.from({ length: workers }, () => Comlink.wrap(new Worker(urls.comlink)));
  const rival = workerpool.pool(urls.workerpool, { minWorkers: workers, maxWorkers: workers });
  let turn = 0;
  globalThis.bench = {
    ours,
    pools,
    contenders: {
      workers: pool('workers'),
      rayon: pool('rayon'),
      inline: pool('inline'),
      Comlink(job, ...args) {
        for (const bytes of buffersOf(args)) Comlink.transfer(bytes, [bytes]);
        return remotes[turn++ % workers][job](...args);
      },
      workerpool: (job, ...args) => rival.exec(job, args, { transfer: buffersOf(args) }),
    },
  };
}

/** Runs in the page: jobs a second with `width` of them outstanding, and the median round trip in µs. */
async function measure({ contender, job, width, ms }) {
  const call = bench.contenders[contender];
  const trips = [];
  const start = performance.now();
  const chain = async () => {
    let bytes = job === 'refill' ? new ArrayBuffer(65536) : 65536;
    for (let now = performance.now(), value = 1; now - start < ms; value = (value + 1) % 256) {
      const result = await (job === 'increment' ? call(job, value) : call(job, bytes, value));
      if ((job === 'increment' ? result - 1 : new Uint8Array(result)[65535]) !== value) throw new Error('wrong result');
      if (job === 'refill') bytes = result;
      trips.push(performance.now() - now);
      now = performance.now();
    }
  };
  await Promise.all(Array.from({ length: width }, chain));
  const rate = (trips.length / (performance.now() - start)) * 1000;
  return { rate, latency: trips.sort((a, b) => a - b)[trips.length >> 1] * 1000 };
}

/** Runs in the page: posts a second through the dispatcher, `queueMicrotask` and a `MessageChannel`. */
async function measurePosts() {
  const rate = async (count, post) => {
    const start = performance.now();
    await post(count);
    return (count / (performance.now() - start)) * 1000;
  };
  const inBatches = (enqueue) => async (count) => {
    for (let batch = 0; batch < count / 1000; batch++) {
      await new Promise((resolve) => {
        let left = 1000;
        for (let index = 0; index < 1000; index++) enqueue(() => --left || resolve());
      });
    }
  };
  const { port1, port2 } = new MessageChannel();
  const waiting = [];
  port1.onmessage = () => waiting.shift()();
  return {
    dispatcher: await rate(300_000, bench.ours.postAndDrain),
    queueMicrotask: await rate(100_000, inBatches(queueMicrotask)),
    MessageChannel: await rate(
      10_000,
      inBatches((task) => waiting.push(task) && port2.postMessage(0)),
    ),
  };
}

await withBrowser(async ({ open }) => {
  const page = await open(`<script src="${COMLINK}"></script><script src="${WORKERPOOL}"></script>`, {
    isolated: true,
  });
  await page.evaluate(setUp, { urls, workers: WORKERS });
  const contenders = ['workers', 'rayon', 'inline', ...PEERS];

  const rows = [];
  for (const [job, label] of Object.entries(CASES)) {
    const samples = Object.fromEntries(contenders.map((name) => [name, { latency: [], rate: [] }]));
    // Contenders take turns, so that a slow spell of the machine falls on all. The first round warms up.
    for (let round = 0; round <= ROUNDS; round++) {
      for (const contender of contenders) {
        const { latency } = await page.evaluate(measure, { contender, job, width: 1, ms: 60 });
        const { rate } = await page.evaluate(measure, { contender, job, width: 256, ms: 160 });
        if (round === 0) continue;
        samples[contender].latency.push(latency);
        samples[contender].rate.push(rate);
      }
    }
    const of = (name, field) => median(samples[name][field]);
    const bestRate = Math.max(...PEERS.map((name) => of(name, 'rate')));
    const bestLatency = Math.min(...PEERS.map((name) => of(name, 'latency')));
    for (const name of contenders) {
      const [latency, rate] = [of(name, 'latency'), of(name, 'rate')];
      rows.push([label, name, latency, times(latency / bestLatency), rate, times(rate / bestRate)]);
    }
  }
  const strays = await page.evaluate(() => bench.pools.filter(([name, pool]) => pool.backend() !== name).length);
  if (strays > 0) throw new Error('a pool stepped down, so its figures are those of another');
  table(
    `Jobs through ${WORKERS} workers, a promise each, transfers on`,
    ['Job', 'Pool', 'Round trip, µs', 'Of the best peer', 'Jobs a second, 256 outstanding', 'Of the best peer'],
    rows,
  );

  await page.evaluate(measurePosts);
  const posts = await page.evaluate(measurePosts);
  table(
    'Closures posted and run on the main thread',
    ['Through', 'Millions a second', 'Of queueMicrotask'],
    Object.entries(posts).map(([name, rate]) => [name, figure(rate / 1e6), times(rate / posts.queueMicrotask)]),
  );
});
