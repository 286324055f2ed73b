// The draw mode and the settings that each stop of a tour asks for.
import { parseSettings } from './settings-file.ts';
import type { Changes } from './types.ts';
import type { WidgetContext } from './widget.ts';

type Look = Parameters<WidgetContext['override']>[0];

/** `{ light: { time: 6 } }` as `{ 'light.time': 6 }`, so that each setting can give way to the author's by itself. */
function byPath(changes: Changes, prefix = ''): [string, unknown][] {
  return Object.entries(changes).flatMap(([name, value]) =>
    value?.constructor === Object ? byPath(value as Changes, `${prefix}${name}.`) : [[prefix + name, value]],
  );
}

export class StopLooks {
  readonly #widget: WidgetContext;
  readonly #report: (stop: Element, error: unknown) => void;
  readonly #known = new WeakMap<Element, { written: string; look: Look }>();

  constructor(widget: WidgetContext, report: (stop: Element, error: unknown) => void) {
    [this.#widget, this.#report] = [widget, report];
  }

  /** Reads the stops that are new or have changed, and reports their faults, as soon as there is a world to try them on. */
  check(stops: Element[]): void {
    for (const stop of this.#widget.world ? stops : []) {
      const fields = ['draw', 'time', 'settings'].map((name) => stop.getAttribute(name)?.trim());
      const known = { written: JSON.stringify(fields), look: {} };
      if (this.#known.get(stop)?.written === known.written) continue;
      this.#known.set(stop, known);
      try {
        known.look = this.#read(fields);
      } catch (error) {
        this.#report(stop, error);
      }
    }
  }

  /** A faulty one asks for nothing. */
  of(stop: Element): Look {
    return this.#known.get(stop)?.look ?? {};
  }

  #read([draw, time, text]: (string | undefined)[]): Look {
    const { engine, world } = this.#widget;
    if (draw) engine.Viewer.checkDraw(draw);
    if (time && !(Number(time) >= 0 && Number(time) <= 24)) {
      throw new Error(`time must be a number of hours from 0 to 24, not "${time}"`);
    }
    const given = text ? parseSettings(engine, text, 'settings') : {};
    const hour = time ? { 'light.time': Number(time) } : {};
    world?.core.updated([given, hour]).free();
    return { ...(draw && { draw }), settings: { ...Object.fromEntries(byPath(given)), ...hour } };
  }
}
