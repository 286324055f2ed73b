// Round trips and throughput of the job pool beside Comlink and workerpool, and the dispatcher's posts a second.
import { buildPeer, figure, median, publish, table, times, withBrowser } from './support/index.js';

const WORKERS = 2;
const CASES = { increment: 'small', read: '64 kB result, read', fill: '64 kB result, kept', refill: '64 kB each way' };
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
  const withRead =
    (call) =>
    (job, ...args) =>
      job === 'read' ? call('fill', ...args).then((bytes) => new Uint8Array(bytes).at(-1)) : call(job, ...args);
  globalThis.bench = {
    ours,
    pools,
    contenders: {
      workers: pool('workers'),
      rayon: pool('rayon'),
      inline: pool('inline'),
      Comlink: withRead((job, ...args) => {
        for (const bytes of buffersOf(args)) Comlink.transfer(bytes, [bytes]);
        return remotes[turn++ % workers][job](...args);
      }),
      workerpool: withRead((job, ...args) => rival.exec(job, args, { transfer: buffersOf(args) })),
    },
  };
}

/** Runs in the page: jobs a second, with `width` of them outstanding. */
async function measure({ contender, job, width, ms }) {
  const call = bench.contenders[contender];
  const start = performance.now();
  let count = 0;
  const chain = async () => {
    let bytes = job === 'refill' ? new ArrayBuffer(65536) : 65536;
    for (let value = 1; performance.now() - start < ms; value = (value % 255) + 1, count++) {
      const result = await (job === 'increment' ? call(job, value - 1) : call(job, bytes, value));
      if ((result instanceof ArrayBuffer ? new Uint8Array(result).at(-1) : result) !== value) throw new Error('wrong');
      if (job === 'refill') bytes = result;
    }
  };
  await Promise.all(Array.from({ length: width }, chain));
  return (count / (performance.now() - start)) * 1000;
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

  /** Each contender's median rate. They take turns, so that a slow spell of the machine falls on all. */
  const takeTurns = async (rounds, options) => {
    const samples = contenders.map(() => []);
    for (let round = 0; round < rounds; round++) {
      for (const [index, contender] of contenders.entries()) {
        samples[index].push(await page.evaluate(measure, { contender, ...options }));
      }
    }
    return Object.fromEntries(contenders.map((name, index) => [name, median(samples[index])]));
  };
  await takeTurns(2, { job: 'refill', width: 8, ms: 100 });

  const rows = [];
  for (const [job, label] of Object.entries(CASES)) {
    const trips = await takeTurns(40, { job, width: 1, ms: 5 });
    const rates = await takeTurns(7, { job, width: 64, ms: 100 });
    const [bestTrips, bestRate] = [trips, rates].map((of) => Math.max(...PEERS.map((name) => of[name])));
    for (const name of contenders) {
      const [trip, rate] = [trips[name], rates[name]];
      rows.push([label, name, 1e6 / trip, times(bestTrips / trip), rate, times(rate / bestRate)]);
    }
  }
  const strays = await page.evaluate(() => bench.pools.filter(([name, pool]) => pool.backend() !== name).length);
  if (strays > 0) throw new Error('a pool stepped down, so its figures are those of another');
  table(
    `Jobs through ${WORKERS} workers, a promise each, transfers on`,
    ['Job', 'Pool', 'Round trip, µs', 'Of the best peer', 'Jobs a second, 64 outstanding', 'Of the best peer'],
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
