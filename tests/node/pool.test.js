// The pool on Node's worker_threads.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';

const dist = (file) => JSON.stringify(new URL(`../../dist/${file}`, import.meta.url));

/** Runs `body` in a process of its own, which has to end by itself, and gives the pool's last stats. */
async function statsAfter(body) {
  const source = `
    import { World } from ${dist('world.js')};
    import { poolStats } from ${dist('wasm/view.js')};
    const workers = [];
    process.on('worker', (worker) => workers.push(worker));
    const world = await World.create({ seed: 7 }, { workers: 2 });
    const check = async () => {
      const heights = await world.heightmap({ x: 0, z: 0, size: 513, spacing: 1 });
      if (heights.at(-1) !== world.heightAt(512, 512)) throw new Error('wrong height');
    };
    ${body}
    console.log(JSON.stringify({ started: workers.length, ...poolStats() }));`;
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', source], {
    timeout: 120_000,
  });
  assert.equal(stderr, '');
  return JSON.parse(stdout);
}

test('jobs run on worker threads, which keep the process alive only while they work', async () => {
  const { pool, workers, started } = await statsAfter('await check();');
  assert.deepEqual({ pool, workers, started }, { pool: 'workers', workers: 2, started: 2 });
});

test('no timer holds the process once the work is done', async () => {
  await statsAfter(`
    await check();
    await new Promise(setImmediate);
    if (process.getActiveResourcesInfo().includes('Timeout')) throw new Error('a timer is left');`);
});

test('jobs run again when a thread is terminated', async () => {
  const { pool, failed, restarts } = await statsAfter(`
    await check();
    const result = check();
    for (const worker of workers) worker.terminate();
    await result;
    while (poolStats().restarts === 0) await check();`);
  assert.deepEqual({ pool, failed }, { pool: 'workers', failed: 0 });
  assert.ok(restarts > 0);
});
