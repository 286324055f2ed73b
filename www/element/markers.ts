// <terrain-marker at="x z [height]"> pins its content to the ground.
import { childrenNamed } from './children.ts';
import { LIMIT } from './fields.ts';
import links from './links.css' with { type: 'text' };
import { LabelLayout, type Rectangle } from './marker-layout.ts';
import css from './markers.css' with { type: 'text' };
import type { WidgetContext } from './widget.ts';

interface Pin {
  node: HTMLElement;
  label: HTMLElement;
  /** The `at` attribute when it was last read. */
  at?: string | null;
  /** x, z and the height above the ground or the water; undefined if `at` is faulty. */
  place?: [number, number, number] | undefined;
  /** The absolute height, once it is known for the present world. */
  y?: number | undefined;
  /** The label's, which is a guess until it has been shown. */
  size: [width: number, height: number];
  isMeasured: boolean;
  /** Whether no hill hid it in the frame numbered `sighted`. */
  isInSight: boolean;
  sighted: number;
  /** The styles that it was last given; empty while it is hidden. */
  shown: string;
}

/** The milliseconds of a frame that go into looking for hills in front of pins. The rest keep their last answer. */
const SIGHT_BUDGET_MS = 2;

/** While frames come more often than this, what one leaves undone waits for the next. */
const REST_MS = 150;

function parsePlace(at: string | null): [number, number, number] {
  const numbers = at?.match(/[^\s,]+/g)?.map(Number) ?? [];
  const [x, z, height = 0] = numbers;
  if (x === undefined || z === undefined || numbers.length > 3 || !numbers.every((value) => Math.abs(value) <= LIMIT)) {
    throw new Error(`<terrain-marker> at must be "x z" or "x z height", each within ±1e9, but is "${at ?? ''}"`);
  }
  return [x, z, height];
}

export class Markers {
  readonly #widget: WidgetContext;
  readonly #layer: HTMLElement;
  /** The last marker comes first, and so has the first choice of room. */
  #pins = new Map<Element, Pin>();
  /** `x, y, z` of each; undefined once any has changed. */
  #points: Float64Array | undefined;
  #frame = 0;
  #drawnMs = -Infinity;
  /** The pins that last had room, whether or not a hill hid them. */
  #contenders: Pin[] = [];
  #isScheduled = false;
  readonly #sizes = new ResizeObserver((entries) => {
    const changed = entries.map(({ target }) => target);
    for (const pin of this.#pins.values()) pin.isMeasured &&= !changed.includes(pin.label);
    this.#arrangeSoon();
  });

  constructor(widget: WidgetContext, layer: HTMLElement) {
    [this.#widget, this.#layer] = [widget, layer];
    widget.addStyles(css);
    widget.shell.addOuterStyles(links);
    widget.signal.addEventListener('abort', () => this.#sizes.disconnect());
    widget.on('children', () => this.#readChildren());
    widget.on('ground', () => {
      for (const pin of this.#pins.values()) pin.y = undefined;
      this.#points = undefined;
    });
    widget.on('frame', () => {
      this.#frame++;
      this.#drawnMs = performance.now();
      this.#arrange();
    });
    this.#readChildren();
  }

  #createPin(marker: Element): Pin {
    const node = this.#widget.add(this.#layer, 'div', 'pin');
    const label = this.#widget.add(node, 'div', 'marker');
    node.hidden = true;
    this.#widget.add(label, 'slot', 'marker-content').assign(marker);
    const size: Pin['size'] = [Math.min(20 + 6 * (marker.textContent?.trim().length ?? 0), 200), 26];
    return { node, label, size, isMeasured: false, isInSight: false, sighted: -1, shown: '' };
  }

  #readChildren(): void {
    const before = this.#pins;
    const markers = childrenNamed(this.#widget.host, 'terrain-marker');
    this.#pins = new Map(
      markers.map((marker) => [marker, before.get(marker) ?? this.#createPin(marker)] as const).reverse(),
    );
    for (const [marker, pin] of before) {
      if (this.#pins.has(marker)) continue;
      this.#sizes.unobserve(pin.label);
      pin.node.remove();
    }
    for (const [marker, pin] of this.#pins) {
      if (pin.at === marker.getAttribute('at')) continue;
      Object.assign(pin, { at: marker.getAttribute('at'), place: undefined, y: undefined, sighted: -1 });
      try {
        pin.place = parsePlace(pin.at ?? null);
      } catch (error) {
        this.#widget.report('marker', error);
      }
    }
    this.#points = undefined;
    this.#arrangeSoon();
  }

  /** On a timer, which also runs in a hidden tab. */
  #arrangeSoon(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    const arranged = new Promise((resolve) => setTimeout(resolve, this.#drawnMs + REST_MS - performance.now())).then(
      () => {
        this.#isScheduled = false;
        if (this.#widget.signal.aborted) return;
        if (performance.now() < this.#drawnMs + REST_MS) this.#arrangeSoon();
        else this.#arrange();
      },
    );
    this.#widget.settleAfter(arranged);
  }

  #pointOf(pin: Pin): [number, number, number] {
    if (!pin.place) return [Number.NaN, 0, 0];
    const [x, z, height] = pin.place;
    pin.y ??= this.#widget.source.floorAt(x, z) + height;
    return [x, pin.y, z];
  }

  #arrange(): void {
    const { viewer, picture } = this.#widget;
    const pins = [...this.#pins.values()];
    this.#points ??= Float64Array.from(pins.flatMap((pin) => this.#pointOf(pin)));
    const projected = viewer.project(this.#points);
    const layout = new LabelLayout(picture.width, picture.height);
    const { offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height } = this.#widget.toolbar;
    layout.take({ left, top, width, height });
    this.#sight();
    const contenders: Pin[] = [];
    for (const [index, pin] of pins.entries()) {
      const [x, y] = [projected[2 * index] as number, projected[2 * index + 1] as number];
      const room = picture.contains(x, y) ? layout.find(x, y, ...pin.size) : undefined;
      if (room) contenders.push(pin);
      if (room && pin.isInSight) layout.take(room);
      this.#show(pin, Math.round(x), Math.round(y), pin.isInSight ? room : undefined);
    }
    this.#contenders = contenders;
    if (this.#measure(contenders) || contenders.some(({ sighted }) => sighted < this.#frame)) this.#arrangeSoon();
  }

  /** Renews the oldest answers. */
  #sight(): void {
    const deadline = performance.now() + SIGHT_BUDGET_MS;
    const stale = this.#contenders.filter(({ sighted }) => sighted < this.#frame).sort((a, b) => a.sighted - b.sighted);
    for (const pin of stale) {
      [pin.isInSight, pin.sighted] = [this.#widget.viewer.isInSight(...this.#pointOf(pin)), this.#frame];
      if (performance.now() > deadline) return;
    }
  }

  /** Reads the sizes of labels that have just appeared or changed, in one layout, and says whether any is new. */
  #measure(pins: Pin[]): boolean {
    let hasChanged = false;
    for (const pin of pins.filter(({ shown, isMeasured }) => shown && !isMeasured)) {
      const size: Pin['size'] = [pin.label.offsetWidth, pin.label.offsetHeight];
      hasChanged ||= String(size) !== String(pin.size);
      [pin.size, pin.isMeasured] = [size, true];
    }
    return hasChanged;
  }

  #show(pin: Pin, x: number, y: number, room: Rectangle | undefined): void {
    let styles = '';
    if (room) {
      const top = room.top - y;
      const [stemTop, stemEnd] = [Math.min(top + room.height, 0), Math.max(top, 0)];
      styles = `left:${x}px;top:${y}px;--label:${room.left - x}px ${top}px;--stem:${stemTop}px -1px ${-stemEnd}px`;
    }
    if (styles === pin.shown) return;
    if (!styles || !pin.shown) this.#sizes[styles ? 'observe' : 'unobserve'](pin.label);
    pin.shown = pin.node.style.cssText = styles;
    pin.node.hidden = !styles;
  }
}
