// In Chromium: travellers in each thread mode.
import { readFileSync } from 'node:fs';
import { median, percentile, table, times, withBrowser } from './support/index.js';

const FIXTURE = readFileSync(new URL('../tests/sim/fixtures/session-1.json', import.meta.url), 'utf8');
const MODES = ['single', 'net', 'split'];
const TRAVELLERS = 1000;

/** Runs in the page: the time of a whole replay, after one to warm up. */
async function timeReplay(file) {
  const session = await document.querySelector('endless-terrain').session();
  await session.replay(file, { speed: Infinity });
  const start = performance.now();
  await session.replay(file, { speed: Infinity });
  return performance.now() - start;
}

/** Runs in the page: sends a crowd off, and records the gaps between ticks and the script time of frames. */
async function watchCrowd(count) {
  const terrain = document.querySelector('endless-terrain');
  const session = await terrain.session();
  await session.clear();
  terrain.view = '0 200 80 0 -22';
  const walk = async (_, index) => {
    const at = { x: (index % 40) * 5 - 100, z: Math.floor(index / 40) * 5 };
    await session.order(await session.add(at), [{ path: [{ x: at.x, z: -5000 }] }]);
  };
  await Promise.all(Array.from({ length: count }, walk));
  const [gaps, frames] = [[], []];
  let last;
  await new Promise((resolve) => {
    session.addEventListener('tick', function record() {
      if (last) gaps.push(performance.now() - last);
      last = performance.now();
      frames.push(terrain.stats.frameMs);
      if (gaps.length < 60) return;
      session.removeEventListener('tick', record);
      resolve();
    });
  });
  return { gaps, frames };
}

await withBrowser(async ({ open }) => {
  const modes = [];
  for (const mode of MODES) {
    const page = await open(
      `<endless-terrain threading="${mode}" view="0 9000 10 180 60" quality="low" style="width:256px;height:144px"
        settings='${JSON.stringify(JSON.parse(FIXTURE).settings)}'></endless-terrain>`,
      { isolated: true },
    );
    await page.evaluate(() =>
      customElements.whenDefined('endless-terrain').then(() => document.body.firstChild.settled()),
    );
    const replay = await page.evaluate(timeReplay, FIXTURE);
    const { gaps, frames } = await page.evaluate(watchCrowd, TRAVELLERS);
    modes.push([
      mode,
      replay,
      times(replay / (modes[0]?.[1] ?? replay)),
      median(gaps),
      percentile(gaps, 1),
      median(frames),
    ]);
    await page.close();
  }
  table(
    'Thread modes: 10,000 ticks of 200 travellers at full speed, then 1,000 travellers live at 256×144',
    ['Mode', 'Replay ms', 'Against single', 'Tick gap: median ms (66 is ideal)', 'Worst ms', 'Frame script ms'],
    modes,
  );
});
