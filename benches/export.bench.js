// Each format through the program, Node and a page: time and peak memory. Arguments pick sizes and formats.
import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { table, times, withBrowser } from './support/index.js';
import { buildProgram, inNode, inPage, medians, program, runProcess } from './world/processes.js';

/** Each format, and the call that computes the same samples. */
const FORMATS = {
  png16: 'heightmap',
  r16: 'heightmap',
  f32: 'heightmap',
  tiff: 'heightmap',
  normal: 'mesh',
  color: 'mesh',
  splat: 'mesh',
  props: 'props',
  glb: 'mesh',
  obj: 'mesh',
};
const picked = (all, given) => (given.length > 0 ? given : all);
const sizes = picked([1025, 4097], process.argv.map(Number).filter(Boolean));
const formats = picked(
  Object.keys(FORMATS),
  process.argv.filter((word) => word in FORMATS),
);

async function inFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), 'endless-terrain-'));
  try {
    return await work(join(folder, 'out'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const exportTo = (path, ...flags) => runProcess(program, ['export', '--seed', 'survey', ...flags, '-o', path]);

function writeMs(path, bytes) {
  const [start, file, block] = [performance.now(), openSync(path, 'w'), Buffer.alloc(1 << 22, 1)];
  for (let left = bytes; left > 0; left -= block.length) writeSync(file, block, 0, Math.min(left, block.length));
  closeSync(file);
  return performance.now() - start;
}

buildProgram();
await withBrowser(async (context) => {
  for (const size of sizes) {
    const runs = size > 2048 ? 1 : 5;
    const sampling = {};
    const rows = [];
    for (const format of formats) {
      const method = FORMATS[format];
      sampling[method] ??= (await medians(runs, () => inNode('samplesOnce', method, size))).value;
      const native = await medians(runs, () => inFolder((path) => exportTo(path, '--format', format, '--size', size)));
      const node = await medians(runs, () => inNode('exportOnce', format, size));
      const page = await medians(runs, () => inPage(context, 'exportOnce', format, size));
      const floor = sampling[method] + (await medians(runs, () => inFolder((path) => writeMs(path, node.value.bytes))));
      const cells = (ms, peak) => [ms, times(ms / floor), peak];
      rows.push([
        format,
        node.value.bytes / 1e6,
        floor,
        ...cells(native.ms, native.peak),
        ...cells(node.value.ms, node.peak),
        ...cells(page.value.ms, page.peak),
        page.value.longest,
      ]);
    }
    const columns = ['Program', 'Node', 'Page'].flatMap((name) => [`${name}, ms`, 'Over floor', 'Peak MB']);
    table(
      `Exports of alpine at ${size}², ${runs > 1 ? `medians of ${runs} fresh processes` : 'one run'}. The floor computes the samples in Node and writes as many bytes to a file`,
      ['Format', 'File MB', 'Floor, ms', ...columns, "Page's longest stall, ms"],
      rows,
    );
  }
});

const tiled = [];
for (const tiles of ['2x1', '5x4']) {
  const { ms, peak } = await inFolder((path) => exportTo(path, '--format', 'png16', '--size', 513, '--tiles', tiles));
  tiled.push([tiles, ms, peak]);
}
table("The program's png16 tiles of 513²", ['Tiles', 'ms', 'Peak MB'], tiled);
