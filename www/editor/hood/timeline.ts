// The chart of the last few seconds: a lane of jobs for each worker, the queue's length, and each frame's time.
import type { JobSpan } from '../../engine/index.ts';
import { h } from '../ui/dom.ts';

/** The state of things at one animation frame. */
export interface Sample {
  time: number;
  /** Milliseconds since the frame before. */
  gap: number;
  /** Of those, the viewer's own script. */
  script: number;
  queued: number;
}

const WINDOW_MS = 5000;
/** A frame this long fills its lane. */
const SLOW_FRAME_MS = 100;
/** In CSS pixels. */
const LAYOUT = { labels: 60, jobs: 64, graph: 26, gap: 4 };
const HEIGHT = LAYOUT.jobs + 2 * (LAYOUT.graph + LAYOUT.gap);
const INK = { label: '#a3adba', lane: '#ffffff0d', queue: '#a99bff', gap: '#59667a', script: '#ffd479' };
const JOB_COLOURS = ['#6cc7f0', '#7ddba3', '#f59ac0', '#ffb067', '#c9d46b'];

export class Timeline {
  readonly canvas = h('canvas', { class: 'timeline', role: 'img', height: HEIGHT });
  readonly legend = h('div', { class: 'legend' });
  readonly #colours = new Map<string, string>();
  #spans: JobSpan[] = [];
  #samples: Sample[] = [];

  constructor() {
    this.canvas.style.height = `${HEIGHT}px`;
  }

  add(sample: Sample, spans: JobSpan[]): void {
    const start = sample.time - WINDOW_MS;
    this.#spans = [...this.#spans, ...spans].filter(({ end }) => end > start);
    this.#samples = [...this.#samples, sample].filter(({ time }) => time > start);
  }

  /** With no `workers`, the jobs run on the page's own thread. */
  draw(workers: number): void {
    const { canvas } = this;
    const [width, ratio] = [canvas.clientWidth, devicePixelRatio];
    [canvas.width, canvas.height] = [width * ratio, HEIGHT * ratio];
    const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
    pen.scale(ratio, ratio);
    pen.font = `11px ${getComputedStyle(canvas).fontFamily}`;
    pen.textBaseline = 'middle';

    const now = this.#samples.at(-1)?.time ?? 0;
    const xOf = (time: number) => width - Math.min((now - time) / WINDOW_MS, 1) * (width - LAYOUT.labels);
    const bar = (colour: string, start: number, end: number, top: number, height: number) => {
      pen.fillStyle = colour;
      pen.fillRect(xOf(start), top, Math.max(xOf(end) - xOf(start) - 0.5, 0.75), height);
    };
    const lane = (label: string, top: number, height: number) => {
      bar(INK.lane, now - WINDOW_MS, now, top, height);
      pen.fillStyle = INK.label;
      pen.fillText(label, 0, top + height / 2);
    };

    const lanes = Math.max(workers, 1);
    const pitch = (LAYOUT.jobs + LAYOUT.gap) / lanes;
    const thickness = pitch - Math.min(LAYOUT.gap, pitch / 4);
    for (let worker = 0; worker < lanes; worker++) {
      // Many lanes are too thin for a label each.
      const label = worker % Math.ceil(13 / pitch) === 0 ? `Worker ${worker + 1}` : '';
      lane(workers === 0 ? 'Page' : label, worker * pitch, thickness);
    }
    for (const { name, worker, start, end } of this.#spans) {
      if (worker < lanes) bar(this.#colourOf(name), start, end, worker * pitch, thickness);
    }

    const longest = Math.max(...this.#samples.map(({ queued }) => queued), 10);
    const [queueBase, frameBase] = [HEIGHT - LAYOUT.graph - LAYOUT.gap, HEIGHT];
    lane('Queue', queueBase - LAYOUT.graph, LAYOUT.graph);
    lane('Frames', frameBase - LAYOUT.graph, LAYOUT.graph);
    for (const { time, gap, script, queued } of this.#samples) {
      const column = (colour: string, base: number, share: number) =>
        bar(colour, time - gap, time, base, -LAYOUT.graph * Math.min(share, 1));
      column(INK.queue, queueBase, queued / longest);
      column(INK.gap, frameBase, gap / SLOW_FRAME_MS);
      column(INK.script, frameBase, script / SLOW_FRAME_MS);
    }
    const busy = new Set(this.#spans.map(({ worker }) => worker)).size;
    canvas.setAttribute('aria-label', `Timeline: ${this.#spans.length} jobs on ${busy} of ${lanes} threads`);
  }

  clear(): void {
    this.#spans = [];
    this.#samples = [];
  }

  #colourOf(job: string): string {
    let colour = this.#colours.get(job);
    if (!colour) {
      colour = JOB_COLOURS[this.#colours.size % JOB_COLOURS.length] as string;
      this.#colours.set(job, colour);
      const key = h('i');
      key.style.background = colour;
      this.legend.append(h('span', {}, key, job));
    }
    return colour;
  }
}
