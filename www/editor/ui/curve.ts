// The curve editor: points to drag, or to move with the arrow keys, on a plot that fits them.
import { type Binding, numberBox } from './controls.ts';
import { h, iconButton, live, refresh, setAvailable, setText, svg } from './dom.ts';
import type { Schema } from './schema.ts';

export type CurvePoint = [input: number, output: number];
type Span = [low: number, high: number];

/** The plot's margin around the points, as a share of their spread. */
const MARGIN = 0.08;
const ARROWS: Record<string, CurvePoint> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

/**
 * SVG path data for the curve as the engine joins it: cubic spans whose tangents are harmonic means of the secants.
 * The engine does not export its curve, which would add to every first view, so a test holds the two together.
 */
function pathThrough(points: CurvePoint[]): string {
  const at = (index: number) => points[clamp(index, 0, points.length - 1)] as CurvePoint;
  const secant = (span: number) => {
    const start = clamp(span, 0, points.length - 2);
    return (at(start + 1)[1] - at(start)[1]) / (at(start + 1)[0] - at(start)[0]);
  };
  const handle = (index: number, run: number) => {
    const [before, after] = [secant(index - 1), secant(index)];
    const slope = before * after > 0 ? (2 * before * after) / (before + after) : 0;
    return [at(index)[0] + run, at(index)[1] + run * slope];
  };
  const spans = points.slice(1).map((end, index) => {
    const third = (end[0] - at(index)[0]) / 3;
    return `C${handle(index, third)} ${handle(index + 1, -third)} ${end}`;
  });
  return `M${handle(0, -100)}L${at(0)}${spans.join('')}L${handle(points.length - 1, 100)}`;
}

function fit(values: number[]): Span {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const margin = (high - low || 1) * MARGIN;
  return [low - margin, high + margin];
}

export class CurveEditor {
  readonly element: HTMLElement;
  readonly #binding: Binding<CurvePoint[]>;
  readonly #limit: number;
  readonly #maxPoints: number;
  readonly #unit: string;
  readonly #area = svg('path', { class: 'area' });
  readonly #line = svg('path', { class: 'line' });
  readonly #axes = svg('path', { class: 'axes' });
  readonly #handles = h('div');
  readonly #caption = h('span', { class: 'caption' });
  readonly #plot: HTMLElement;
  readonly #tools: HTMLElement;
  #points: CurvePoint[] = [];
  #spans: [Span, Span] = [
    [0, 1],
    [0, 1],
  ];
  #selected = 0;
  /** The plot keeps its scale, and ignores refreshes, during a drag. */
  #dragging = false;

  /** `reach` is how far the input strays from zero, which sizes the plot of an empty curve. */
  constructor(label: string, schema: Schema, binding: Binding<CurvePoint[]>, reach: () => number) {
    this.#binding = binding;
    this.#limit = schema.items?.items?.maximum ?? 1;
    this.#maxPoints = schema.maxItems ?? 2;
    this.#unit = this.#limit > 1 ? 'm' : '';
    const drawing = { viewBox: '0 0 100 100', preserveAspectRatio: 'none', 'aria-hidden': 'true' };
    const picture = svg('svg', drawing, this.#axes, this.#area, this.#line);
    this.#plot = h('div', { class: 'plot' }, picture, this.#caption, this.#handles);
    const load = () => {
      if (this.#dragging) return;
      const [given, end] = [binding.get() ?? [], clamp(reach(), 1, this.#limit)];
      this.#points = given.length > 0 ? given : [-end, end].map((value) => [value, value]);
      setText(this.#caption, given.length > 0 ? '' : 'No curve yet. Click or tap to add a point.');
      this.#draw();
    };
    this.#tools = h('div', { class: 'tools' });
    const group = { class: 'curve', role: 'group', 'aria-label': label, 'data-help': schema.description };
    this.element = live(h('div', group, this.#plot, this.#tools), load);
    this.#tools.append(...this.#makeTools());
    this.#listen();
  }

  #makeTools(): HTMLElement[] {
    const coordinate = (axis: 0 | 1, label: string) => {
      const get = () => this.#point(this.#selected)[axis];
      const set = (value: number) => {
        const point = this.#point(this.#selected).with(axis, value) as CurvePoint;
        this.#binding.set(this.#points.with(this.#selected, point));
      };
      return numberBox({ get, set }, this.#unit, label);
    };
    const add = iconButton('Add a point', 'plus', () => {
      const index = Math.min(this.#selected, this.#points.length - 2);
      const [before, after] = [this.#point(index), this.#point(index + 1)];
      this.#insert([(before[0] + after[0]) / 2, (before[1] + after[1]) / 2]);
    });
    const remove = iconButton('Remove the point', 'minus', () => this.#remove());
    return [
      coordinate(0, 'Input of the point'),
      coordinate(1, 'Output of the point'),
      live(add, () => setAvailable(add, this.#points.length < this.#maxPoints)),
      live(remove, () => setAvailable(remove, this.#points.length > 2)),
      iconButton('Remove the curve', 'trash', () => this.#binding.set([])),
    ];
  }

  #listen(): void {
    const plot = this.#plot;
    /** From the pointer to the middle of the handle that it holds, in pixels. */
    let grip = { x: 0, y: 0 };
    /** Presses since the one that last added a point. The double click that adds one must not remove it again. */
    let presses = Infinity;
    let mayTap = false;
    const pointAt = (event: MouseEvent): CurvePoint => {
      const [clientX, clientY] = [event.clientX + grip.x, event.clientY + grip.y];
      const { left, bottom, width, height } = plot.getBoundingClientRect();
      const along = ([low, high]: Span, share: number) => low + (high - low) * clamp(share, 0, 1);
      return [along(this.#spans[0], (clientX - left) / width), along(this.#spans[1], (bottom - clientY) / height)];
    };
    plot.addEventListener('pointerdown', (event) => {
      if (event.button !== 0) return;
      const index = [...this.#handles.children].indexOf(event.target as Element);
      // A finger beside the points may mean to scroll, so it adds one only by a tap.
      mayTap = index < 0 && event.pointerType === 'touch';
      if (mayTap) return;
      event.preventDefault();
      this.#dragging = true;
      if (index >= 0) {
        const { x, y, width, height } = (event.target as Element).getBoundingClientRect();
        grip = { x: x + width / 2 - event.clientX, y: y + height / 2 - event.clientY };
        this.#selected = index;
        presses++;
      } else {
        [grip, presses] = [{ x: 0, y: 0 }, 0];
        this.#dragging = this.#insert(pointAt(event));
      }
      if (this.#dragging) this.#focus().setPointerCapture(event.pointerId);
    });
    plot.addEventListener('click', (event) => {
      if (!mayTap) return;
      [grip, presses] = [{ x: 0, y: 0 }, 0];
      this.#insert(pointAt(event));
    });
    plot.addEventListener('pointermove', (event) => this.#dragging && this.#move(pointAt(event)));
    plot.addEventListener('lostpointercapture', () => {
      this.#dragging = false;
      this.#draw();
    });
    plot.addEventListener('dblclick', () => presses > 1 && this.#remove());
    plot.addEventListener('keydown', (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow && event.key !== 'Delete' && event.key !== 'Backspace') return;
      event.preventDefault();
      if (!arrow) return this.#remove();
      const stride = (axis: 0 | 1) => arrow[axis] * this.#grain(axis) * (event.shiftKey ? 50 : 5);
      const [input, output] = this.#point(this.#selected);
      this.#move([input + stride(0), output + stride(1)]);
    });
  }

  #point(index: number): CurvePoint {
    return this.#points[index] ?? [0, 0];
  }

  /** The power of ten that a drag rounds to. */
  #grain(axis: 0 | 1): number {
    const [low, high] = this.#spans[axis];
    return 10 ** Math.floor(Math.log10((high - low) / 200));
  }

  #tidy(point: CurvePoint): CurvePoint {
    const round = (axis: 0 | 1) => {
      const grain = this.#grain(axis);
      return clamp(Number((Math.round(point[axis] / grain) * grain).toPrecision(12)), -this.#limit, this.#limit);
    };
    return [round(0), round(1)];
  }

  #move([input, output]: CurvePoint): void {
    const index = this.#selected;
    const [before = -Infinity, after = Infinity] = [this.#points[index - 1]?.[0], this.#points[index + 1]?.[0]];
    const point = this.#tidy([clamp(input, before + this.#grain(0), after - this.#grain(0)), output]);
    if (point[0] <= before || point[0] >= after) point[0] = this.#point(index)[0];
    this.#change(this.#points.with(index, point));
  }

  #insert(wanted: CurvePoint): boolean {
    const point = this.#tidy(wanted);
    if (this.#points.length >= this.#maxPoints || this.#points.some(([input]) => input === point[0])) return false;
    this.#selected = this.#points.filter(([input]) => input < point[0]).length;
    this.#change(this.#points.toSpliced(this.#selected, 0, point));
    return true;
  }

  #remove(): void {
    if (this.#points.length <= 2) return;
    const focused = this.#plot.matches(':focus-within');
    this.#change(this.#points.toSpliced(this.#selected, 1));
    if (focused) this.#focus();
  }

  #change(points: CurvePoint[]): void {
    this.#points = points;
    setText(this.#caption, '');
    this.#draw();
    this.#binding.set(points);
  }

  #focus(): HTMLElement {
    const handle = this.#handles.children[this.#selected] as HTMLElement;
    handle.focus({ preventScroll: true });
    this.#draw();
    return handle;
  }

  #draw(): void {
    const points = this.#points;
    this.#selected = Math.min(this.#selected, points.length - 1);
    if (!this.#dragging) this.#spans = [fit(points.map(([input]) => input)), fit(points.map(([, output]) => output))];
    const [[left, right], [bottom, top]] = this.#spans;
    const place = ([x, y]: CurvePoint): CurvePoint => [
      (100 * (x - left)) / (right - left),
      (100 * (top - y)) / (top - bottom),
    ];
    const [path, [zeroX, zeroY]] = [pathThrough(points.map(place)), place([0, 0])];
    this.#line.setAttribute('d', path);
    this.#area.setAttribute('d', `${path}V1000H-100z`);
    this.#axes.setAttribute('d', `M${zeroX} 0V100M0 ${zeroY}H100`);

    while (this.#handles.childElementCount > points.length) this.#handles.lastChild?.remove();
    points.forEach((point, index) => {
      const handle = (this.#handles.children[index] ?? this.#addHandle(index)) as HTMLElement;
      const [x, y] = place(point);
      Object.assign(handle.style, { left: `${x}%`, top: `${y}%` });
      handle.setAttribute('aria-label', `Point ${index + 1}: ${point[0]} becomes ${point[1]}`);
      handle.classList.toggle('selected', index === this.#selected);
    });
    refresh(this.#tools);
  }

  #addHandle(index: number): HTMLElement {
    const onfocus = () => {
      this.#selected = index;
      this.#draw();
    };
    const help = 'The arrow keys move it, further with Shift. Delete removes it.';
    return this.#handles.appendChild(
      h('div', { class: 'handle', role: 'application', tabindex: 0, 'aria-description': help, onfocus }),
    );
  }
}
