import type { World } from '../world.ts';
import type { Changes, View } from './types.ts';

/** A settings object before it is checked. */
export type Fields = Record<string, unknown>;

/** What tells two written values apart, even if the author has changed the first one since. */
export function fingerprint(value: unknown): unknown {
  try {
    return JSON.stringify(value ?? null);
  } catch {
    // A cycle, for the engine to refuse.
    return {};
  }
}

/**
 * What the author has written that attributes cannot hold. It outlives loading and unloading, which is how the last
 * write wins whenever it was made.
 */
export class Inputs {
  /** Attribute text or an object; undefined asks for a scenic spot. */
  view: string | View | undefined;
  /** Counts writes of `view`, so that an older `flyTo` that is still waiting can give way. */
  viewWrites = 0;
  /** JSON text or an object. */
  settings: string | Fields | undefined;
  /** The attributes, of `preset` and `seed`, that a later write of the `settings` property has replaced. */
  readonly replaced = new Set<string>();
  /** The settings that `update` last led to. They are laid over the rest when the world is made anew. */
  updated: Fields | undefined;
  /** The calls of `update` that have yet to be applied. */
  pending: Changes[] = [];
  /** A world whose images they reuse. */
  imagesFrom: World | undefined;
  readonly #written = new Map<string, unknown>();

  /** Notes a write, and says whether it repeats the last one of its name, as a framework does at each render. */
  repeats(name: 'view' | 'settings', value: unknown): boolean {
    const [before, now] = [this.#written.get(name) ?? fingerprint(undefined), fingerprint(value)];
    this.#written.set(name, now);
    return now === before;
  }

  writeView(view: string | View | null | undefined): void {
    this.view = view && typeof view === 'object' ? { ...view } : (view ?? undefined);
    this.viewWrites++;
  }

  writeSettings(settings: string | Fields | null | undefined): void {
    this.wroteWorld('settings');
    this.replaced.clear();
    this.settings = settings ?? undefined;
    if (!settings || typeof settings !== 'object') return;
    if ('preset' in settings || 'layers' in settings) this.replaced.add('preset');
    if ('seed' in settings) this.replaced.add('seed');
  }

  /** Notes a write of `src`, `settings`, `preset` or `seed`. */
  wroteWorld(name: string): void {
    const withoutSeed = ({ seed: _, ...others }: Fields) => others;
    this.replaced.delete(name);
    this.updated = name === 'seed' && this.updated ? withoutSeed(this.updated) : undefined;
    this.pending = name === 'seed' ? this.pending.map(withoutSeed) : [];
  }

  /** Whether `view` leaves nothing to the scenic spot. Text has defaults of its own. */
  isViewWhole(): boolean {
    const { x, z, height, y, heading, pitch } = this.writtenView() ?? {};
    return ![x, z, ...(typeof this.view === 'string' ? [] : [height ?? y, heading, pitch])].includes(undefined);
  }

  /** `view` as an object, for reading it back before the engine has loaded. */
  writtenView(): View | undefined {
    if (typeof this.view !== 'string') return this.view && { ...this.view };
    const names = ['x', 'z', 'height', 'heading', 'pitch'];
    const numbers = this.view.match(/[^\s,]+/g) ?? [];
    return Object.fromEntries(numbers.map((text, index) => [names[index], Number(text)]));
  }

  /** `settings` as an object, likewise. */
  writtenSettings(): Fields {
    try {
      return typeof this.settings === 'string' ? JSON.parse(this.settings) : (this.settings ?? {});
    } catch {
      return {};
    }
  }
}
