// The element in motion and at rest: frame rate, main-thread time, and how soon a change is on screen.
import { median, percentile, table, times, withBrowser } from './support/index.js';

const FLIGHT_MS = 10_000;
const fullWindow = (attributes) =>
  `<endless-terrain ${attributes} style="position:fixed;inset:0;width:100%;height:100%"></endless-terrain>`;

async function loaded(open, attributes, options) {
  const page = await open(fullWindow(attributes), options);
  await page.evaluate(async () => {
    await customElements.whenDefined('endless-terrain');
    window.terrain = document.querySelector('endless-terrain');
    await window.terrain.settled();
  });
  return page;
}

/** Script time on the page's main thread from each animation frame to the next, and its longest task, from a trace. */
function mainThread(trace) {
  const events = JSON.parse(trace).traceEvents.filter((event) => event.ph === 'X');
  const { pid, tid } = events.find((event) => event.name === 'FireAnimationFrame');
  const own = events
    .filter((event) => event.pid === pid && event.tid === tid)
    .sort((a, b) => a.ts - b.ts || b.dur - a.dur);
  const frames = [];
  let busyUntil = 0;
  for (const { name, ts, dur, tdur = 0 } of own) {
    if (name === 'FireAnimationFrame') frames.push({ wall: 0, cpu: 0 });
    if (frames.length === 0 || ts < busyUntil || !['FunctionCall', 'RunMicrotasks'].includes(name)) continue;
    busyUntil = ts + dur;
    frames.at(-1).wall += dur / 1000;
    frames.at(-1).cpu += tdur / 1000;
  }
  const longest = Math.max(...own.filter((event) => event.name === 'RunTask').map((event) => event.dur / 1000));
  return { wall: frames.map((frame) => frame.wall), cpu: frames.map((frame) => frame.cpu), longest };
}

/** Runs in the page: the least that a flight does. A triangle keeps the renderer busy, and a worker has jobs. */
function bareFlight() {
  const gl = Object.assign(document.body.appendChild(document.createElement('canvas')), {
    width: 480,
    height: 270,
  }).getContext('webgl2', { antialias: false });
  const program = gl.createProgram();
  for (const [type, source] of [
    [
      gl.VERTEX_SHADER,
      'void main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0, .25) - vec4(.25, .25, 0, 0); }',
    ],
    [
      gl.FRAGMENT_SHADER,
      'out highp vec4 c; void main() { c = gl_FragCoord; for (int i = 0; i < 80; i++) c = sin(c.yzwx); }',
    ],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, `#version 300 es\n${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  const target = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, target);
  gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, 480, 270);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, target);
  const job =
    'onmessage = () => { for (const end = performance.now() + 6; performance.now() < end; ); postMessage(0); }';
  const worker = new Worker(URL.createObjectURL(new Blob([job])));
  let fence;
  window.pictures = 0;
  requestAnimationFrame(function frame() {
    requestAnimationFrame(frame);
    if (fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) !== gl.SIGNALED) return;
    gl.deleteSync(fence);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    if (pictures++ % 3 > 0) worker.postMessage(0);
  });
}

/** Traces a page, after two seconds to warm up. `progress` runs in it before and after. */
async function traced(browser, page, progress) {
  await page.waitForTimeout(2000);
  await browser.startTracing(page, {
    categories: ['devtools.timeline', 'disabled-by-default-devtools.timeline', 'v8.execute'],
  });
  const start = await page.evaluate(progress);
  await page.waitForTimeout(FLIGHT_MS);
  const end = await page.evaluate(progress);
  const { wall, cpu, longest } = mainThread(await browser.stopTracing());
  await page.close();
  const seconds = (end.now - start.now) / 1000;
  const script = [median(wall), percentile(wall, 0.99), percentile(cpu, 0.99), longest];
  return { start, end, seconds, rate: (end.frames - start.frames) / seconds, script };
}

async function floorOfFlight({ open, browser }) {
  const page = await open('', { element: false });
  await page.evaluate(bareFlight);
  const { rate, script } = await traced(browser, page, () => ({ frames: pictures, now: performance.now() }));
  return ['Floor: one slow triangle and a worker', '', rate, '480×270', ...script];
}

async function flight({ open, browser }, preset, height, isolated) {
  const page = await loaded(open, `preset="${preset}" seed="4021" speed="500" view="0 0 ${height} 70 -8"`, {
    isolated,
  });
  await page.evaluate(() => terrain.setAttribute('autoplay', ''));
  const progress = () => ({ ...terrain.stats, ...terrain.view, rows: terrain.stats.height, now: performance.now() });
  const { start, end, seconds, rate, script } = await traced(browser, page, progress);
  const speed = Math.hypot(end.x - start.x, end.z - start.z) / seconds;
  return [`${preset}, ${height} m up, ${end.pool}`, speed, rate, `${end.width}×${end.rows}`, ...script];
}

/** Runs in the page: milliseconds from each change to its first picture and to its final one. */
async function changes() {
  const timed = async (change) => {
    const [start, frames] = [performance.now(), terrain.stats.frames];
    change();
    while (terrain.stats.frames === frames) await new Promise(requestAnimationFrame);
    const first = performance.now() - start;
    await terrain.settled();
    return [first, performance.now() - start];
  };
  const at = (x, heading) => Object.assign(terrain, { view: { x, z: 0, height: 400, heading, pitch: -10 } });
  const runs = { turn: [], teleport: [], light: [], seed: [] };
  for (let run = 1; run <= 3; run++) {
    runs.teleport.push(await timed(() => at(run * 3e5, 0)));
    runs.turn.push(await timed(() => at(run * 3e5, 0.01)));
    runs.light.push(await timed(() => terrain.update({ 'light.time': 8 + run })));
    runs.seed.push(await timed(() => terrain.update({ seed: 900 + run })));
  }
  return runs;
}

/** Runs in the page: rows of [call, milliseconds, floor's name, floor's milliseconds] for a settled view. */
async function calls() {
  const { medianMs } = await import('/benches/support/timing.js');
  const pixels = Array.from({ length: 200 }, (_, at) => [(at * 397) % 1280, 400 + ((at * 211) % 320)]);
  const pickAll = () => pixels.map((pixel) => terrain.pick(...pixel));
  const [eye, hits] = [terrain.view, pickAll().filter(Boolean)];
  const castAll = () =>
    hits.map(({ x, y, z }) =>
      terrain.world.raycast(eye, [x - eye.x, y - eye.y, z - eye.z], Math.hypot(x - eye.x, y - eye.y, z - eye.z) + 1),
    );
  const canvas = Object.assign(document.createElement('canvas'), { width: 1280, height: 720 });
  canvas.getContext('2d').drawImage(await createImageBitmap(await terrain.toBlob()), 0, 0);
  return [
    ['pick', (await medianMs(pickAll)) / pixels.length, 'world.raycast', (await medianMs(castAll)) / hits.length],
    [
      'toBlob',
      await medianMs(() => terrain.toBlob()),
      "a 2D canvas's toBlob",
      await medianMs(() => new Promise((done) => canvas.toBlob(done))),
    ],
  ];
}

await withBrowser(async (tools) => {
  table(
    'Flying at 500 m/s, 1280×720, quality="auto"',
    [
      'Flight',
      'm/s',
      'Pictures a second',
      'Drawn at',
      'Script ms a frame: median',
      '99th percentile',
      'The same in CPU time',
      'Longest task, ms',
    ],
    [await floorOfFlight(tools), await flight(tools, 'alpine', 300, false), await flight(tools, 'islands', 60, true)],
  );

  const page = await loaded(tools.open, 'preset="fjords" seed="77"');
  const runs = await page.evaluate(changes);
  const middle = (name, part) => median(runs[name].map((run) => run[part]));
  const row = (label, name) => [
    label,
    ...[0, 1].flatMap((part) => [middle(name, part), times(middle(name, part) / middle('turn', part))]),
  ];
  table(
    'From a change to its picture, fjords, 1280×720, quality="auto"',
    ['Change', 'First picture, ms', 'Over the floor', 'Settled, ms', 'Over the floor'],
    [
      row('Floor: redraw with every chunk resident', 'turn'),
      row('Teleport', 'teleport'),
      row('Time of day', 'light'),
      row('Seed', 'seed'),
    ],
  );
  table(
    "The element's calls, on that view",
    ['Call', 'ms', 'Floor', 'ms', 'Over floor'],
    (await page.evaluate(calls)).map(([call, ms, floor, least]) => [call, ms, floor, least, times(ms / least)]),
  );
  await page.close();
});
