// `?bench`: flies a fixed way through a fixed world, and shows the frame times for the user to report.
import type { Controls, View } from '../element/types.ts';
import { copyable } from './share.ts';
import { jumpTo, type Terrain } from './state/terrain.ts';
import { showDialog } from './ui/dialog.ts';
import { h } from './ui/dom.ts';

interface Leg {
  name: string;
  view: View;
  controls: Controls;
  /** In metres a second. */
  speed: number;
}

const SETTINGS = { preset: 'alpine', seed: 4402 } as const;
const LEG_MS = 6000;
const LEGS: Leg[] = [
  {
    name: 'Walk in a wood',
    view: { x: -29154, z: 33831, height: 1.8, heading: 0, pitch: 0 },
    controls: 'walk',
    speed: 4,
  },
  { name: 'Low flight', view: { x: -29154, z: 33831, height: 40, heading: 0, pitch: -10 }, controls: 'fly', speed: 60 },
  {
    name: 'In the clouds',
    view: { x: -29400, z: 33600, y: 2700, heading: 150, pitch: -8 },
    controls: 'fly',
    speed: 400,
  },
];
const COLUMNS = ['Leg', 'Drawn at', 'Frames/s', 'Median ms', '95th % ms', 'Triangles', 'Draw calls', 'MB'];

/** Gives a row of `COLUMNS`. A frame's time runs from one new picture to the next. */
async function fly(terrain: Terrain, { name, view, controls, speed }: Leg): Promise<string[]> {
  terrain.controls = controls;
  terrain.setAttribute('speed', String(speed));
  jumpTo(terrain, view);
  await terrain.settled();
  terrain.setAttribute('autoplay', '');
  terrain.play();
  const [start, times] = [await new Promise(requestAnimationFrame), [] as number[]];
  for (let [now, last, frames] = [start, start, terrain.stats.frames]; now < start + LEG_MS || times.length === 0; ) {
    now = await new Promise(requestAnimationFrame);
    if (terrain.stats.frames === frames) continue;
    times.push(now - last);
    [last, frames] = [now, terrain.stats.frames];
  }
  const { width, height, triangles, drawCalls, bytes } = terrain.stats;
  terrain.removeAttribute('autoplay');
  terrain.pause();
  const [sorted, total] = [times.toSorted((a, b) => a - b), times.reduce((sum, time) => sum + time)];
  const figures = [
    (times.length * 1000) / total,
    ...[0.5, 0.95].map((share) => sorted[Math.floor(times.length * share)] ?? 0),
  ];
  return [
    name,
    `${width}×${height}`,
    ...figures.map((figure) => figure.toFixed(1)),
    ...[triangles, drawCalls, Math.round(bytes / 1e6)].map(String),
  ];
}

function rendererName(terrain: Terrain): string {
  const gl = terrain.shadowRoot?.querySelector('canvas')?.getContext('webgl2');
  const names = gl?.getExtension('WEBGL_debug_renderer_info');
  return names ? gl?.getParameter(names.UNMASKED_RENDERER_WEBGL) : 'unknown';
}

/** `quality` is that attribute's value. */
export async function runBench(terrain: Terrain, quality: string): Promise<void> {
  terrain.setAttribute('quality', quality || 'auto');
  terrain.settings = SETTINGS;
  await terrain.settled();
  const rows = [COLUMNS];
  for (const leg of LEGS) rows.push(await fly(terrain, leg));

  const widths = COLUMNS.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const lines = [
    ...rows.map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    ),
    '',
    `Quality: ${terrain.quality}, in ${innerWidth}×${innerHeight} at ${devicePixelRatio}×, with ${terrain.stats.workers} workers`,
    `Renderer: ${rendererName(terrain)}`,
    `Browser: ${navigator.userAgent}`,
  ];
  const report = h('textarea', { rows: lines.length + 1, wrap: 'off' });
  const about =
    "No frame is faster than the display's refresh. Add =low, =medium or =high to the address to fix the quality.";
  showDialog('Frame times', copyable('Report', about, report, lines.join('\n'))).classList.add('wide');
}
