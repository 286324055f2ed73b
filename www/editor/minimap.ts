// A map about the eye, north up. A click, or an arrow key, goes there.
import type { Point } from '../world.ts';
import { sameSettings } from './state/history.ts';
import { recall, remember } from './state/memory.ts';
import { pause } from './state/pause.ts';
import type { Store } from './state/store.ts';
import { jumpTo, viewOf } from './state/terrain.ts';
import type { Square } from './tabs/export.ts';
import { h, iconButton, setAvailable, setText, svg } from './ui/dom.ts';
import { distance } from './ui/format.ts';

/** Metres across the map at each zoom. */
const SPANS = [1000, 2000, 4000, 8000, 16_000, 32_000, 64_000, 128_000];
/** The picture is this much wider than the map, so that it can slide under the eye before it is made again. */
const OVERSCAN = 1.4;
/** The picture is made at most this often, and waits at most this long for the view's own chunks. */
const PAUSE_MS = 300;
const PATIENCE_MS = 1500;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class Minimap {
  readonly element: HTMLElement;
  readonly #store: Store;
  readonly #canvas = h('canvas');
  readonly #outline = h('div', { class: 'region', hidden: true });
  readonly #scale = h('span', { class: 'scale' });
  readonly #eye = svg(
    'svg',
    { class: 'eye', viewBox: '-50 -50 100 100', 'aria-hidden': 'true' },
    svg('path', { class: 'cone', d: 'M0 0L-29-36A46 46 0 0 1 29-36z' }),
    svg('circle', { r: 8 }),
  );
  readonly #map: HTMLElement;
  readonly #zoomIn = iconButton('Zoom the map in', 'plus', () => this.#zoomBy(-1));
  readonly #zoomOut = iconButton('Zoom the map out', 'minus', () => this.#zoomBy(1));
  #zoom = recall<number>('map') ?? 4;
  #region: Square | null = null;
  /** What the canvas shows. */
  #painted: (Square & { ground: unknown }) | undefined;
  #painting = false;

  constructor(store: Store) {
    this.#store = store;
    const attributes = {
      class: 'map',
      role: 'application',
      tabindex: 0,
      'aria-label': 'Map',
      'aria-description': 'Click to go there. The arrow keys jump a quarter of the map.',
      onclick: ({ clientX, clientY }: MouseEvent) => {
        const { left, top, width, height } = this.#map.getBoundingClientRect();
        this.#jump((clientX - left) / width - 0.5, (clientY - top) / height - 0.5);
      },
      onkeydown: (event: KeyboardEvent) => {
        const arrow = ARROWS[event.key];
        if (!arrow) return;
        event.preventDefault();
        this.#jump(arrow[0] / 4, arrow[1] / 4);
      },
    };
    this.#map = h('div', attributes, this.#canvas, this.#outline, this.#eye);
    const bar = h('div', { class: 'map-bar' }, this.#zoomOut, this.#scale, this.#zoomIn);
    this.element = h('div', { class: 'minimap card' }, this.#map, bar);
    store.terrain.addEventListener('viewchange', () => this.#follow());
    store.addEventListener('change', () => this.#follow());
    new ResizeObserver(() => this.#follow()).observe(this.#map);
    remember('map', () => this.#zoom);
    this.#zoomBy(0);
  }

  showRegion(region: Square | null): void {
    this.#region = region;
    this.#follow();
  }

  get #span(): number {
    return SPANS[this.#zoom] as number;
  }

  #zoomBy(steps: number): void {
    if (this.#zoom + steps in SPANS) this.#zoom += steps;
    setAvailable(this.#zoomIn, this.#zoom > 0);
    setAvailable(this.#zoomOut, this.#zoom < SPANS.length - 1);
    setText(this.#scale, distance(this.#span));
    this.#follow();
  }

  /** Moves the eye by shares of the map, at the same height above the ground. */
  #jump(east: number, south: number): void {
    const view = viewOf(this.#store.terrain);
    jumpTo(this.#store.terrain, { ...view, x: view.x + east * this.#span, z: view.z + south * this.#span });
  }

  #follow(): void {
    const eye = viewOf(this.#store.terrain);
    this.#place(this.#canvas, this.#painted, eye);
    this.#place(this.#outline, this.#region, eye);
    this.#eye.style.rotate = `${eye.heading}deg`;
    if (!this.#painting) this.#paint();
  }

  /** By transforms alone, which cost no layout on each frame of a flight. */
  #place(node: HTMLElement, square: Square | null | undefined, eye: Point): void {
    node.hidden = !square;
    if (!square) return;
    const { x, z, extent } = square;
    node.style.width = node.style.height = `${(100 * extent) / this.#span}%`;
    node.style.translate = `${(100 * (x - eye.x)) / extent}% ${(100 * (z - eye.z)) / extent}%`;
  }

  /** The settings that the map depends on. */
  #ground(): unknown {
    const { core, settings } = this.#store.world;
    return [core.ground(), settings.water.shallow, settings.water.deep];
  }

  /** The picture's width in pixels, which is 0 while the map is hidden. */
  get #size(): number {
    return Math.round(this.#map.offsetWidth * OVERSCAN * Math.min(devicePixelRatio, 1.5));
  }

  #isStale(): boolean {
    if (this.#size === 0) return false;
    if (!this.#painted || this.#canvas.width !== this.#size) return true;
    const { x, z, extent, ground } = this.#painted;
    const eye = viewOf(this.#store.terrain);
    const drift = Math.max(Math.abs(x + extent / 2 - eye.x), Math.abs(z + extent / 2 - eye.z));
    const slack = (extent - this.#span) / 2;
    return extent !== this.#span * OVERSCAN || drift > slack * 0.7 || !sameSettings(ground, this.#ground());
  }

  async #paint(): Promise<void> {
    const { terrain } = this.#store;
    this.#painting = true;
    try {
      await pause(PAUSE_MS);
      if (!this.#isStale()) return;
      await Promise.race([terrain.settled(), ...(this.#painted ? [pause(PATIENCE_MS)] : [])]).catch(() => {});
      const [eye, extent, ground] = [viewOf(terrain), this.#span * OVERSCAN, this.#ground()];
      const size = this.#size;
      if (size === 0) return;
      const [x, z, spacing] = [eye.x - extent / 2, eye.z - extent / 2, extent / size];
      const region = { x: x + spacing / 2, z: z + spacing / 2, size, spacing };
      const picture = new ImageData(await this.#store.world.map({ ...region, priority: 'lowest' }), size);
      this.#canvas.width = this.#canvas.height = size;
      this.#canvas.getContext('2d')?.putImageData(picture, 0, 0);
      this.#painted = { x, z, extent, ground };
    } catch {
      // At the very edge of the world there is no ground to map. The next move tries again.
      return;
    } finally {
      this.#painting = false;
    }
    this.#follow();
  }
}
