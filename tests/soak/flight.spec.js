import { endure, POOLS } from '../browser/endurance.js';
import { test } from '../support/index.js';

for (const pool of Object.keys(POOLS)) {
  test(`1,000 km through every upset, on the ${pool} pool`, async ({ open, page }) => {
    test.setTimeout(30 * 60_000);
    await endure({ open, page }, pool, { legs: 40, kilometres: 25 });
  });
}
