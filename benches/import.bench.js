// Reading each kind of heightmap through the program, Node and a page, beside the readers on npm.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromArrayBuffer } from 'geotiff';
import { PNG } from 'pngjs';
import { generated } from '../scripts/shell.js';
import { medianMs, table, times, withBrowser } from './support/index.js';
import { buildProgram, inNode, inPage, medians, program, runProcess } from './world/processes.js';

const folder = join(generated, 'imports');
const path = (name) => join(folder, name);

const pngjs = ['pngjs', (name) => PNG.sync.read(readFileSync(path(name)), { skipRescale: true })];
const geotiff = [
  'geotiff',
  async (name) =>
    (await (await fromArrayBuffer(new Uint8Array(readFileSync(path(name))).buffer)).getImage()).readRasters(),
];
const plain = [
  'reading it into floats',
  (name) => new Float32Array(new Uint16Array(new Uint8Array(readFileSync(path(name))).buffer)),
];
const FILES = [
  ['grey16.png', pngjs],
  ['grey8.png', pngjs],
  ['terrarium.png', pngjs, 'terrarium'],
  ['floats.tif', geotiff],
  ['bare.r16', plain],
];

async function writeFiles(size) {
  const flags = ['--preset', 'classic', '--size', size, '--force'];
  for (const name of ['grey16.png', 'floats.tif', 'bare.r16'])
    await runProcess(program, ['export', ...flags, '-o', path(name)]);
  const levels = new Uint16Array(new Uint8Array(readFileSync(path('bare.r16'))).buffer);
  const png = (name, colorType, data) => {
    const options = { colorType, inputColorType: colorType, inputHasAlpha: false, filterType: 1, deflateLevel: 1 };
    writeFileSync(path(name), PNG.sync.write({ width: size, height: size, data: Buffer.from(data) }, options));
  };
  png(
    'grey8.png',
    0,
    levels.map((level) => level >> 8),
  );
  const rgb = new Uint8Array(3 * levels.length).fill(128);
  for (let at = 0; at < levels.length; at++) {
    rgb[3 * at + 1] = levels[at] >> 8;
    rgb[3 * at + 2] = levels[at];
  }
  png('terrarium.png', 2, rgb);
}

function check(images, runs) {
  writeFileSync(path('world.json'), JSON.stringify({ images }));
  return medians(runs, () => runProcess(program, ['check', '--expand', path('world.json')]));
}

buildProgram();
mkdirSync(folder, { recursive: true });
await withBrowser(async (context) => {
  const rows = [];
  for (const size of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1025, 4097]) {
    const runs = size > 2048 ? 3 : 9;
    await writeFiles(size);
    for (const [name, [peer, read], encoding = 'auto'] of FILES) {
      const url = `/build/imports/${name}`;
      const theirs = await medianMs(() => read(name), runs);
      const [native, start] = [await check([{ src: name, encoding }], runs), await check([], runs)];
      const { value: node } = await inNode('importImage', { src: path(name), encoding }, runs);
      const { value: page } = await inPage(context, 'importImage', { src: url, encoding }, runs);
      const { value: fetching } = await inPage(context, 'fetchFile', url, runs);
      const cells = ({ ms }) => [ms, times(ms / theirs)];
      // Memory is polled, which misses the peak of a short run.
      rows.push([
        ...[`${name}, ${size}²`, peer, theirs],
        ...[...cells(native), start.ms, native.ms > 50 ? native.peak : ''],
        ...cells(node),
        ...[...cells(page), fetching, page.first],
      ]);
    }
  }
  table(
    'From a heightmap file to a world',
    [
      ...['File', 'Peer in Node', 'Peer, ms'],
      ...['Program, ms', 'Over peer', 'With no image, ms', 'Peak MB'],
      ...['Node, ms', 'Over peer'],
      ...['Page, ms', 'Over peer', 'Fetching alone, ms', "A page's first, ms"],
    ],
    rows,
  );
});
rmSync(folder, { recursive: true });
