// Travellers and shared sessions, through the element, on real workers and the real relay.
import { readFileSync } from 'node:fs';
import { expect, pixels, settled, test } from '../support/index.js';
import { snippets } from '../support/snippets.js';
import { eventsOf, passFrames, recordEvents, statsOf, viewOf, widget } from '../support/widget.js';

const FIXTURE = readFileSync(new URL('../sim/fixtures/session-1.json', import.meta.url), 'utf8');
const MEADOW = { seed: 1, seaLevel: -500, layers: [{ scale: 900, amplitude: 30, octaves: 2 }] };

const meadow = (attributes) =>
  widget({ settings: JSON.stringify(MEADOW), view: '0 20 10 0 -25', workers: 1, ...attributes });
const newRoom = () => `/room/${crypto.randomUUID()}`;

/** Leaves the element and its session in the page's globals `terrain` and `session`. */
async function start(page) {
  const terrain = await settled(page);
  await terrain.evaluate(
    async (element) => Object.assign(window, { terrain: element, session: await element.session() }) && 0,
  );
  return terrain;
}

const runSnippet = (page, title) => page.evaluate(`(async () => { ${snippets('sessions.md')[title]} })()`);

/** Has a new traveller walk a few metres and plant a flag. */
function sendOut(page, x) {
  return page.evaluate(async (x) => {
    await session.order(await session.add({ x, z: 0, speed: 30 }), [{ walk: { x, z: -9 } }, { flag: true }]);
  }, x);
}

/** Waits until the pages have come to rest with so many flags, on one tick and one hash. */
async function expectAgreement(pages, flags) {
  const stateOf = (page) =>
    page.evaluate(() => ({ ...session.checkpoint, now: session.tick, flags: session.flags.length }));
  await expect(async () => {
    const states = await Promise.all(pages.map(stateOf));
    expect(states).toEqual(pages.map(() => ({ tick: states[0].now, now: states[0].now, hash: states[0].hash, flags })));
  }).toPass({ timeout: 60_000, intervals: [100] });
}

test('travellers are fetched on demand, are drawn, and tick only while they have work', async ({ open, page }) => {
  const requests = [];
  page.context().on('request', (request) => requests.push(request.url()));
  await open(meadow({ threading: 'split' }));
  const terrain = await settled(page);
  const before = requests.length;
  expect(requests.filter((url) => /\/sim\.|session/.test(url))).toEqual([]);
  const empty = await pixels(terrain);

  await start(page);
  expect(requests.slice(before).filter((url) => url.endsWith('sim.wasm'))).toHaveLength(1);
  expect(await page.evaluate(() => [session.status, session.threading, session.tick])).toEqual(['local', 'split', 0]);
  await runSnippet(page, 'travellers');
  expect(await page.evaluate(() => session.flags)).toEqual([{ x: 30, z: -20, color: '#e63946' }]);
  await page.evaluate(() => session.add({ x: 0, z: 0, color: '#f0f' }));
  await expectAgreement([page], 1);
  await expect.poll(async () => (await pixels(terrain)).data.equals(empty.data)).toBe(false);

  await settled(page);
  const [{ frames }, tick] = [await statsOf(terrain), await page.evaluate(() => session.tick)];
  await passFrames(page, 20);
  expect([(await statsOf(terrain)).frames, await page.evaluate(() => session.tick)]).toEqual([frames, tick]);

  const travellers = await page.evaluate(() => session.travellers);
  await runSnippet(page, 'replay');
  await page.evaluate(() => terrain.setAttribute('threading', 'net'));
  await expect.poll(() => page.evaluate(() => [session.threading, session.travellers])).toEqual(['net', travellers]);
  await page.evaluate(() => terrain.remove());
  await expect.poll(() => page.workers().filter((worker) => worker.url().includes('sim'))).toEqual([]);
});

test('10,000 ticks of 200 travellers give the native hash in every mode, also under delays', async ({ open, page }) => {
  const lines = [];
  page.on('console', (message) => lines.push(message.text()));
  await open(meadow({ view: '0 9000 10 180 60', style: 'width:64px;height:36px' }));
  await start(page);
  const { hash, settings } = JSON.parse(FIXTURE);
  for (const [workers, mode] of ['single', 'net', 'split'].entries()) {
    await page.evaluate((mode) => terrain.setAttribute('threading', mode), mode);
    for (const maxDelay of [0, 4]) {
      const end = await page.evaluate(
        ([file, maxDelay]) => session.replay(file, { speed: Infinity, maxDelay }),
        [FIXTURE, maxDelay],
      );
      expect(end).toEqual({ tick: 10_000, hash });
    }
    expect(await page.evaluate(() => [session.threading, session.travellers.length])).toEqual([mode, 200]);
    await expect.poll(() => page.workers().filter((worker) => worker.url().includes('sim')).length).toBe(workers);
  }
  expect(await page.evaluate(() => terrain.settings.seed)).toBe(settings.seed);
  expect(lines).toContainEqual(expect.stringMatching(/^\[logic \d+\] joined as member 1 at tick 0$/));
});

test('a replay at full speed waits for no timer, which a hidden tab would slow', async ({ open, page }) => {
  const { hash, settings } = JSON.parse(FIXTURE);
  await open(meadow({ settings: JSON.stringify(settings), view: '0 9000 10 180 60', style: 'width:64px;height:36px' }));
  await start(page);
  const end = await page.evaluate((file) => {
    window.setTimeout = () => 0;
    return session.replay(file, { speed: Infinity });
  }, FIXTURE);
  expect(end.hash).toBe(hash);
});

test('faulty orders and files are refused by name, and change nothing', async ({ open, page }) => {
  await open(meadow());
  await start(page);
  const [messages, count] = await page.evaluate(async (file) => {
    const id = await session.add({ x: 0, z: 0 });
    const attempts = [
      () => session.add({ x: 0, z: 0, speed: -1 }),
      () => session.add({ x: 0, z: 0, colour: 'red' }),
      () => session.add({ x: Number.NaN, z: 0 }),
      () => session.order(5, []),
      () => session.order(id, [{ run: 1 }]),
      () => session.order(id, [{ wait: -1 }]),
      () => session.order(id, [{ walk: { x: 50_000, z: 0 } }]),
      () => session.replay('{'),
      () => session.replay(file.replace('"octaves":4', '"octaves":400')),
    ];
    const messages = [];
    for (const attempt of attempts) messages.push(await attempt().catch((error) => error.message));
    return [messages, session.travellers.length];
  }, FIXTURE);
  const causes = [
    /speed must be .* 0.1 to 500, not -1/,
    /unknown field `colour`/,
    /x must be a number/,
    /no traveller with the id 5/,
  ];
  causes.push(/one of walk, path, wait and flag/, /wait must be/, /No route/, /damaged.*line 1/, /layers.0.octaves/);
  expect([messages, count]).toEqual([causes.map((cause) => expect.stringMatching(cause)), 1]);
});

test('a session whose workers are blocked says so and runs on the page', async ({ open, page }) => {
  await recordEvents(page);
  await open(meadow({ threading: 'split' }));
  await settled(page);
  await page.evaluate(() => {
    window.Worker = class {
      constructor() {
        throw new Error('blocked');
      }
    };
  });
  await page.evaluate(async () => Object.assign(window, { session: await document.body.firstChild.session() }) && 0);
  expect(await page.evaluate(async () => [await session.add({ x: 0, z: 0 }), session.threading])).toEqual([
    expect.any(Number),
    'single',
  ]);
  expect(await eventsOf(page, 'error')).toEqual([{ code: 'threading', message: expect.stringContaining('blocked') }]);
});

test('two pages on the relay agree, see each other, follow a presenter and rejoin', async ({ open, page, context }) => {
  const [room, late] = [newRoom(), await context.newPage()];
  await recordEvents(late);
  await late.addInitScript(() => {
    window.WebSocket = class extends WebSocket {
      constructor(url) {
        super(url);
        window.socket = this;
      }
    };
  });
  await open(meadow({ room, threading: 'split' }));
  await start(page);
  await sendOut(page, 0);
  await expectAgreement([page], 1);

  await open(meadow({ room }), { page: late });
  const follower = await start(late);
  await sendOut(late, 3);
  await expectAgreement([page, late], 2);
  await page.evaluate(() => Object.assign(session, { name: '<b>Ada</b>' }) && 0);
  await expect.poll(() => late.evaluate(() => session.people.map((person) => person.name))).toEqual(['<b>Ada</b>', '']);
  await expect(late.getByText('People here: 2')).toBeVisible();

  await page.getByRole('button', { name: 'Present to the room' }).click();
  await late.getByRole('button', { name: 'Follow the presenter' }).click();
  await page.evaluate(() => Object.assign(terrain, { view: '70 -50 40 120 -10' }) && 0);
  await expect.poll(() => viewOf(follower)).toMatchObject({ x: 70, z: -50, heading: 120 });
  await follower.click({ position: { x: 20, y: 120 } });
  await late.keyboard.press('w');
  await expect.poll(() => late.evaluate(() => session.following)).toBe(false);

  await late.evaluate(() => socket.close());
  await Promise.all([sendOut(late, 6), sendOut(page, 9)]);
  await expectAgreement([page, late], 4);
  expect(await eventsOf(late, 'error')).toEqual([]);

  await late.evaluate(() => terrain.update({ seed: 2 }));
  await expect
    .poll(() => eventsOf(late, 'error'))
    .toEqual([{ code: 'different-world', message: expect.stringContaining('different world') }]);
  await expect(page.getByText('People here: 1')).toBeVisible();
  await expect(late.getByText('are in a different world')).toBeVisible();
  await page.evaluate(() => terrain.update({ seed: 2 }));
  await expect.poll(() => page.evaluate(() => [terrain.settings.seed, session.status])).toEqual([2, 'online']);
  await late.getByRole('button', { name: 'Try again' }).click();
  await expect(late.getByText('People here: 2')).toBeVisible();
});

test("a follower sees the presenter's stop, until the presenter leaves", async ({ open, page, context }) => {
  const other = await context.newPage();
  const stop = '<terrain-stop view="50 0 30 0 -25" fly="0">The old oak</terrain-stop>';
  const html = widget({ settings: JSON.stringify(MEADOW), workers: 1, room: crypto.randomUUID() }, stop);
  for (const visitor of [page, other]) {
    await open(html, { page: visitor });
    await start(visitor);
  }
  await other.getByRole('button', { name: 'Present to the room' }).click();
  await page.getByRole('button', { name: 'Follow the presenter' }).click();
  await other.evaluate(() => terrain.next());
  await expect(page.getByText('The old oak')).toBeVisible();
  expect(await page.evaluate(() => session.following)).toBe(true);
  await other.close();
  await expect.poll(() => page.evaluate(() => session.following)).toBe(false);
});

test('the documented room is joined, and a missing relay is reported', async ({ open, page, allowErrors }) => {
  allowErrors(/WebSocket/);
  await recordEvents(page);
  await open(snippets('sessions.md').room.replace(' room=', ' quality="low" detail="0.25" style="width:256px" room='));
  await expect(page.getByText('People here: 1')).toBeVisible();
  await page.locator('endless-terrain').evaluate((element) => element.setAttribute('room', '/no-relay'));
  await expect(page.getByText('Connecting to the room')).toBeVisible();
  expect(await eventsOf(page, 'error')).toEqual([{ code: 'room', message: expect.stringContaining('/no-relay') }]);
});

test("travellers and flags outlive a layer's worker", async ({ open, page }) => {
  await open(meadow({ threading: 'split' }));
  await start(page);
  await sendOut(page, 5);
  await expectAgreement([page], 1);
  const before = await page.evaluate(() => [session.travellers, session.flags]);
  const worker = page.workers().find((worker) => worker.url().endsWith('sim.js'));
  await worker.evaluate(() => dispatchEvent(new ErrorEvent('error', { message: 'out of memory' })));
  await expect.poll(() => page.evaluate(() => [session.threading, session.status])).toEqual(['single', 'local']);
  expect(await page.evaluate(() => [session.travellers, session.flags])).toEqual(before);
});

test('a room keeps its flags when a lone member changes the world, and lets the others back in', async ({
  open,
  page,
  context,
}) => {
  await open(meadow({ room: newRoom() }));
  await start(page);
  await sendOut(page, 5);
  await expectAgreement([page], 1);
  await page.evaluate(() => {
    terrain.update({ 'layers.0.amplitude': 40 });
    return new Promise((resolve) =>
      session.addEventListener('change', () => session.status === 'starting' && resolve()),
    );
  });
  await expect.poll(() => page.evaluate(() => [session.status, session.flags.length])).toEqual(['online', 1]);

  const other = await context.newPage();
  await other.goto(page.url());
  await start(other);
  await expectAgreement([other], 1);
  await expect.poll(() => page.evaluate(() => session.status)).toBe('refused');
  await page.evaluate(() => terrain.update({ 'layers.0.amplitude': 30 }));
  await expectAgreement([page, other], 1);
});
