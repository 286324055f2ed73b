// Finds room for labels, so that none covers another or leaves the box.

/** In CSS pixels from the box's corner. */
export interface Rectangle {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** The shortest stem, and the least gap between two labels or a label and the box's edge. */
const STEM = 16;
const GAP = 3;
/** How many labels may stand above each other over one spot. */
const TIERS = 3;
/** Labels are filed by the bands of this height that they touch. */
const BAND = 32;

export class LabelLayout {
  readonly #width: number;
  readonly #height: number;
  readonly #bands: Rectangle[][] = [];

  constructor(width: number, height: number) {
    [this.#width, this.#height] = [width, height];
  }

  /** The nearest free place for the label of a pin at `x`, `y`: above it, or below where the box ends above. */
  find(x: number, y: number, width: number, height: number): Rectangle | undefined {
    const left = Math.round(Math.max(Math.min(x - width / 2, this.#width - width - GAP), GAP));
    let below = 0;
    for (let tier = 0; tier < TIERS; tier++) {
      let top = y - STEM - height - tier * (height + GAP + 1);
      if (top < GAP) top = y + STEM + below++ * (height + GAP + 1);
      // In a box too low for either, it lies over its pin.
      if (top + height > this.#height && tier === 0) top = Math.max(this.#height - height - GAP, 0);
      const place = { left, top: Math.round(top), width, height };
      if ((tier === 0 || top + height <= this.#height) && this.#isFree(place)) return place;
    }
    return undefined;
  }

  take(place: Rectangle): void {
    for (let band = Math.floor(place.top / BAND); band * BAND < place.top + place.height + GAP; band++) {
      this.#bands[band] ??= [];
      this.#bands[band]?.push(place);
    }
  }

  #isFree({ left, top, width, height }: Rectangle): boolean {
    for (let band = Math.floor(top / BAND); band * BAND < top + height + GAP; band++) {
      for (const other of this.#bands[band] ?? []) {
        const isBeside = left >= other.left + other.width + GAP || other.left >= left + width + GAP;
        if (!isBeside && top < other.top + other.height + GAP && other.top < top + height + GAP) return false;
      }
    }
    return true;
  }
}
