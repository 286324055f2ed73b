// The counter example: one piece of logic in each thread mode, on real workers.
import { expect, test } from '../support/index.js';

test('the counter is shown in the page, and logs each layer and frame', async ({ page, origins }) => {
  test.slow();
  await import('../../examples/counter-page/build.js');
  const lines = [];
  page.on('console', (message) => lines.push(message.text()));
  await page.goto(`${origins.plain}/examples/counter-page/`);

  await expect(page.locator('output')).toHaveText(Array(3).fill(/^10 in frame \d+$/));
  expect(page.workers()).toHaveLength(3);
  const count = (pattern) => lines.filter((line) => pattern.test(line)).length;
  await expect
    .poll(() => [count(/^\[logic \d+\] counted to 9$/), count(/^\[main \d+\] counted to 10$/)])
    .toEqual([3, 3]);

  await page.evaluate(() => counters.map((counter) => counter.free()));
  await expect.poll(() => page.workers()).toEqual([]);
});
