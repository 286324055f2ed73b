// Gets the viewer's picture on to the page, at the size of the element's box, and only while it can be seen.
import type { WidgetContext } from './widget.ts';

/** All widgets draw on the page's one GL canvas. A lone widget shows it; where there are more, each shows a copy. */
const pictures = new Set<Picture>();

/** Drawing starts a little outside the viewport, so that a widget scrolls in with its picture. */
const MARGIN = '100px';

function copyOf(source: HTMLCanvasElement, copy = document.createElement('canvas')): HTMLCanvasElement {
  if (copy.width !== source.width || copy.height !== source.height) {
    copy.width = source.width;
    copy.height = source.height;
  }
  copy.getContext('2d', { alpha: false })?.drawImage(source, 0, 0);
  return copy;
}

export class Picture {
  /** The box in CSS pixels. */
  width = 0;
  height = 0;
  readonly #widget: WidgetContext;
  readonly #shared: HTMLCanvasElement;
  #copy: HTMLCanvasElement | undefined;
  #onScreen = false;
  #active: boolean | undefined;
  #ratio = 0;
  /** Callers of `snapshot` that wait for a frame. */
  #takers: ((copy: HTMLCanvasElement) => void)[] = [];

  constructor(widget: WidgetContext) {
    const { surface, signal } = widget;
    this.#widget = widget;
    this.#shared = widget.engine.Viewer.canvas();
    pictures.add(this);
    for (const other of pictures) if (other.#showsShared()) other.#redraw();

    const box = new ResizeObserver(() => this.#measure());
    const margins = { rootMargin: MARGIN, scrollMargin: MARGIN };
    const viewport = new IntersectionObserver((entries) => {
      this.#onScreen = entries.at(-1)?.isIntersecting ?? false;
      this.updateActivity();
    }, margins);
    box.observe(surface);
    viewport.observe(surface);
    document.addEventListener('visibilitychange', () => this.updateActivity(), { signal });
    this.#followPixelRatio();
    // The observer's first report is a frame away, and the first chunks should be asked for before that.
    const { top, bottom } = surface.getBoundingClientRect();
    this.#onScreen = bottom > 0 && top < innerHeight;
    this.#measure();

    widget.on('frame', () => this.#present());
    for (const type of ['settled', 'idle']) widget.on(type, () => queueMicrotask(() => this.updateActivity()));
    signal.addEventListener('abort', () => {
      box.disconnect();
      viewport.disconnect();
      pictures.delete(this);
      // Browsers are slow to collect a canvas's pixels.
      if (this.#copy) this.#copy.width = 0;
    });
  }

  /** Whether the viewer has a box to draw. It first learns of a change that the observer has yet to report. */
  isSized(): boolean {
    this.#measure();
    return this.width > 0 && this.height > 0;
  }

  /** Whether a point, in CSS pixels from the box's corner, lies in it. */
  contains(left: number, top: number): boolean {
    return left >= 0 && left <= this.width && top >= 0 && top <= this.height;
  }

  /** Draws while the widget can be seen, and also while a promise or a copy waits on it. */
  updateActivity(): void {
    const { shell, viewer, signal } = this.#widget;
    const seen = this.#onScreen && !document.hidden;
    const needed = shell.outcomes.waiting || (pictures.size > 1 && this.#showsShared());
    const active = this.width > 0 && this.height > 0 && (seen || needed);
    if (active === this.#active || signal.aborted) return;
    this.#active = active;
    viewer.setActive(active);
    // Another widget may have drawn on the canvas while this one had no box.
    if (active && this.#showsShared()) viewer.redraw();
  }

  /** A copy of the next frame. */
  async snapshot(): Promise<HTMLCanvasElement> {
    const { outcomes } = this.#widget.shell;
    let taken: HTMLCanvasElement | undefined;
    this.#takers.push((copy) => {
      taken = copy;
    });
    const done = outcomes.until(() => {
      const fault = outcomes.faults.get('world');
      if (fault?.code === 'render') throw fault;
      return taken !== undefined;
    });
    this.#redraw();
    await done.finally(() => this.updateActivity());
    return taken as HTMLCanvasElement;
  }

  #showsShared(): boolean {
    return this.#shared.parentNode === this.#widget.surface;
  }

  #redraw(): void {
    this.updateActivity();
    this.#widget.viewer.redraw();
  }

  #present(): void {
    const { surface, shell } = this.#widget;
    const handedOver = pictures.size > 1 && this.#showsShared();
    this.#copy = pictures.size > 1 ? copyOf(this.#shared, this.#copy) : undefined;
    const canvas = this.#copy ?? this.#shared;
    if (canvas.parentNode !== surface) surface.replaceChildren(canvas);

    const takers = this.#takers.splice(0);
    for (const take of takers) take(copyOf(this.#shared));
    if (handedOver || takers.length > 0) {
      queueMicrotask(() => {
        shell.outcomes.check();
        this.updateActivity();
      });
    }
  }

  #measure(): void {
    const { surface, viewer } = this.#widget;
    const [width, height] = [surface.clientWidth, surface.clientHeight];
    const ratio = devicePixelRatio * (surface.currentCSSZoom ?? 1);
    if (width !== this.width || height !== this.height || ratio !== this.#ratio) {
      [this.width, this.height, this.#ratio] = [width, height, ratio];
      if (width > 0 && height > 0) viewer.resize(width, height, ratio);
      // A box that comes back at its old size needs no new frame, so no event would end the wait.
      queueMicrotask(() => this.#widget.shell.outcomes.check());
    }
    this.updateActivity();
  }

  /** Zooming, or a move to another screen, changes the ratio and may leave the box as it is. */
  #followPixelRatio(): void {
    const changed = () => {
      this.#followPixelRatio();
      this.#measure();
    };
    const listening = { once: true, signal: this.#widget.signal };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', changed, listening);
  }
}
