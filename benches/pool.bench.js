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
  bare: publish(
    `const jobs = ${peerJobs('((bytes) => bytes)')};
    onmessage = ({ data: [job, ...args] }) => {
      const result = jobs[job](...args);
      postMessage(result, result instanceof ArrayBuffer ? [result] : []);
    };`,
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
  const bare = Array.from({ length: workers }, () => {
    const [worker, waiting] = [new Worker(urls.bare), []];
    worker.onmessage = ({ data }) => waiting.shift()(data);
    return { worker, waiting };
  });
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
      'bare postMessage': withRead((...message) => {
        const { worker, waiting } = bare.reduce((a, b) => (b.waiting.length < a.waiting.length ? b : a));
        worker.postMessage(message, buffersOf(message));
        return new Promise((resolve) => waiting.push(resolve));
      }),
    },
  };
}

/**
 * Runs in the page: each contender's jobs a second in each round, with `width` of them outstanding. They take turns of
 * `ms`, so that a slow spell of the machine falls on all, and in a new order each round, so that none always inherits
 * the same one's garbage.
 */
async function takeTurns({ job, width, ms, rounds }) {
  const measure = async (call) => {
    const start = performance.now();
    let count = 0;
    const chain = async () => {
      let bytes = job === 'refill' ? new ArrayBuffer(65536) : 65536;
      for (let value = 1; performance.now() - start < ms; value = (value % 255) + 1, count++) {
        const result = await (job === 'increment' ? call(job, value - 1) : call(job, bytes, value));
        const last = result instanceof ArrayBuffer ? new Uint8Array(result).at(-1) : result;
        if (last !== value) throw new Error('wrong');
        if (job === 'refill') bytes = result;
      }
    };
    await Promise.all(Array.from({ length: width }, chain));
    return (count / (performance.now() - start)) * 1000;
  };
  const samples = Object.fromEntries(Object.keys(bench.contenders).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    const lots = Object.keys(samples).map((name) => ({ name, lot: Math.random() }));
    for (const { name } of lots.sort((a, b) => a.lot - b.lot))
      samples[name].push(await measure(bench.contenders[name]));
  }
  return samples;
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
  const medians = async (options) => {
    const samples = Object.entries(await page.evaluate(takeTurns, options));
    return Object.fromEntries(samples.map(([name, rates]) => [name, median(rates)]));
  };
  await medians({ job: 'refill', width: 8, ms: 100, rounds: 2 });

  const rows = [];
  for (const [job, label] of Object.entries(CASES)) {
    // Throughput comes first, so that round trips are those of compiled code.
    const rates = await medians({ job, width: 64, ms: 100, rounds: 7 });
    const trips = await medians({ job, width: 1, ms: 5, rounds: 80 });
    const [bestTrips, bestRate] = [trips, rates].map((of) => Math.max(...PEERS.map((name) => of[name])));
    for (const name of Object.keys(rates)) {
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
