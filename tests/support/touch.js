// Real touches, which scroll and zoom the page unless it takes them.

/** Fingers that go from `[x, y]` to `[x, y]`, slowly enough to start no fling. They stay down while `hold` runs. */
export async function swipe(page, paths, hold = async () => {}) {
  const devtools = await page.context().newCDPSession(page);
  const start = Date.now() / 1000;
  const at = (share) =>
    paths.map(([[x, y], [toX, toY]], id) => ({ id, x: x + (toX - x) * share, y: y + (toY - y) * share }));
  const send = (type, touchPoints, seconds) =>
    devtools.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp: start + seconds });
  await send('touchStart', at(0), 0);
  for (const share of [0.25, 0.5, 0.75, 1]) await send('touchMove', at(share), share);
  await hold();
  await send('touchEnd', [], 2);
  await devtools.detach();
}

/** A point of a locator's box, by shares of its width and height. */
export async function pointIn(locator, across = 0.5, down = 0.5) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width * across, y + height * down];
}
