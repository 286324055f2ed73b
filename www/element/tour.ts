// Flights, and the guided tour that <terrain-stop> children make.

import { childrenNamed } from './children.ts';
import { checkFields } from './fields.ts';
import type { Panel } from './tour-panel.ts';
import type { FlyOptions, View } from './types.ts';
import { walkGestures } from './walk.ts';
import type { WidgetContext } from './widget.ts';

export interface TourCommands {
  /** Resolves to true on arrival, and to false if the reader or a later order takes over. */
  flyTo(view: Partial<View> | string, options?: FlyOptions): Promise<boolean>;
  /** The same, on foot. Rejects, with the `code` `unreachable`, if no way is found. */
  walkTo(goal: { x: number; z: number }): Promise<boolean>;
  play(): void;
  pause(): void;
  next(): void;
  previous(): void;
  /** The index of the stop that the tour is at or is heading for. */
  currentStop(): { stop: number | undefined; arrived: boolean };
}

export interface TourState {
  /** Those without a fault. */
  stops: Element[];
  /** The stop that the tour is at or is heading for. */
  index?: number | undefined;
  /** That stop, once it has been reached. */
  arrived?: Element | undefined;
  playing?: boolean;
}

export function tour(widget: WidgetContext): TourCommands {
  const { pilot, host, signal } = widget;
  const state: TourState = { stops: [] };
  const children = () => childrenNamed(host, 'terrain-stop');
  const report = (stop: Element, error: unknown) =>
    widget.report('tour', `<terrain-stop> ${children().indexOf(stop) + 1}: ${Object(error).message ?? error}`);
  let written = '[]';
  let panel: Promise<Panel | undefined> | undefined;

  async function refresh(): Promise<Panel | undefined> {
    panel ??= import('./tour-panel.ts').then(
      ({ createPanel }) => (signal.aborted ? undefined : createPanel(widget, report)),
      (error) => void widget.report('load', error),
    );
    const loaded = await panel;
    if (!signal.aborted) loaded?.show(state);
    return loaded;
  }

  function readStops(): void {
    const fields = children().map((stop) => ({
      view: stop.getAttribute('view') ?? '',
      fly: stop.getAttribute('fly'),
      hold: stop.getAttribute('hold'),
    }));
    const before = written;
    written = JSON.stringify(fields);
    if (before === '[]' && written === before) return;
    const errors = pilot.setStops(fields);
    state.stops = children().filter((stop, index) => {
      if (errors[index] && written !== before) report(stop, errors[index]);
      return !errors[index];
    });
    state.arrived &&= state.stops[state.index ?? -1];
    widget.settleAfter(refresh());
  }

  walkGestures(widget, async (reason) => (await refresh())?.sayUnreachable(reason));
  widget.on<Partial<TourState>>('tour', (now) => {
    if (now.index !== state.index) state.arrived = undefined;
    Object.assign(state, now);
    if (panel || state.playing) refresh();
  });
  widget.on<{ index: number }>('tourstop', ({ index }) => {
    state.arrived = state.stops[index];
    refresh();
  });
  widget.on('children', readStops);
  widget.on('landscape', () => panel && refresh());
  widget.watch('autoplay', (autoplay) => (panel || autoplay !== null) && refresh());
  readStops();

  return {
    flyTo(view, options = {}) {
      checkFields('options', options, [], ['duration']);
      return pilot.flyTo(view, options);
    },
    walkTo: (goal) => pilot.walkTo(goal, false),
    play: () => pilot.play(),
    pause: () => pilot.pause(),
    next: () => pilot.next(),
    previous: () => pilot.previous(),
    currentStop: () => ({ stop: state.index, arrived: Boolean(state.arrived) }),
  };
}
