// <terrain-stop> children make a guided flight, with captions and buttons.
import type { Stage } from './stage.ts';
import css from './tour.css' with { type: 'text' };
import { type WalkCommands, walking } from './tour-walk.ts';
import type { Changes, View } from './types.ts';

export interface FlyOptions {
  /** Seconds; by default, a time that suits the distance. */
  duration?: number;
}

export interface TourCommands extends WalkCommands {
  /** Resolves to true on arrival, and to false if the reader or a later order takes over. */
  flyTo(view: Partial<View> | string, options?: FlyOptions): Promise<boolean>;
  play(): void;
  pause(): void;
  next(): void;
  previous(): void;
}

interface TourState {
  /** The stop that the tour is at or is heading for. */
  index?: number | undefined;
  playing: boolean;
}

const ICONS = {
  previous: 'M14.5 6l-6 6 6 6',
  next: 'M9.5 6l6 6-6 6',
  play: 'M8 5.5v13l10.5-6.5z',
  pause: 'M9 6v12M15 6v12',
};

/** The draw mode and settings that a stop asks for. */
function lookOf(stop: Element): { draw?: string; settings: Changes } {
  const [draw, time, settings] = ['draw', 'time', 'settings'].map((name) => stop.getAttribute(name)?.trim());
  if (time && Number.isNaN(Number(time))) throw new Error(`time must be a number of hours, not "${time}"`);
  return {
    ...(draw && { draw }),
    settings: { ...(settings && JSON.parse(settings)), ...(time && { 'light.time': Number(time) }) },
  };
}

export function tour(stage: Stage): TourCommands {
  const { pilot, host } = stage;
  let stops: Element[] = [];
  let written = '';
  let state: TourState = { playing: false };

  stage.addStyles(css);
  const panel = stage.add(stage.frame, 'div', 'tour');
  const captionBox = stage.add(panel, 'div', 'caption');
  const caption = stage.add(captionBox, 'slot', 'caption-content');
  const bar = stage.add(panel, 'div', 'tour-bar');
  const previous = stage.button(bar, 'previous', 'Previous stop', ICONS.previous, () => pilot.previous());
  const toggle = stage.button(bar, 'play', 'Play', ICONS.play, () => (state.playing ? pilot.pause() : pilot.play()));
  const next = stage.button(bar, 'next', 'Next stop', ICONS.next, () => pilot.next());
  const counter = stage.add(bar, 'span', 'tour-counter');
  for (const box of [captionBox, bar]) box.classList.add('glass');
  bar.role = 'group';
  stage.label(bar, 'tour', 'Tour', 'aria-label');

  function refresh(): void {
    const { index, playing } = state;
    // Whatever moves by itself has a pause button.
    bar.hidden = stops.length === 0 && !playing && !host.hasAttribute('autoplay');
    for (const part of [previous, next, counter]) part.hidden = stops.length === 0;
    counter.textContent = `${index === undefined ? '–' : index + 1} / ${stops.length}`;
    stage.label(toggle, playing ? 'pause' : 'play', playing ? 'Pause' : 'Play', 'aria-label');
    toggle.querySelector('path')?.setAttribute('d', playing ? ICONS.pause : ICONS.play);
    // A screen reader is not interrupted by captions that change by themselves.
    panel.ariaLive = playing ? 'off' : 'polite';
  }

  function showCaption(stop?: Element): void {
    caption.assign(...(stop ? [stop] : []));
    captionBox.hidden = !stop?.textContent?.trim() && !stop?.firstElementChild;
  }

  function report(stop: Element, error: unknown): void {
    const number = [...host.children].filter((child) => child.localName === stop.localName).indexOf(stop) + 1;
    stage.report('tour', `<terrain-stop> ${number}: ${error instanceof Error ? error.message : error}`);
  }

  function readStops(): void {
    const children = [...host.children].filter((child) => child.localName === 'terrain-stop');
    const fields = children.map((stop) => ({
      view: stop.getAttribute('view') ?? '',
      fly: stop.getAttribute('fly'),
      hold: stop.getAttribute('hold'),
    }));
    const errors = pilot.setStops(fields);
    stops = children.filter((stop, index) => {
      if (errors[index] && written !== JSON.stringify(fields)) report(stop, errors[index]);
      return !errors[index];
    });
    written = JSON.stringify(fields);
    refresh();
  }

  stage.on<TourState>('tour', (now) => {
    if (now.index !== state.index) showCaption();
    if (now.index === undefined && state.index !== undefined) stage.override({});
    state = now;
    refresh();
  });
  stage.on<{ index: number }>('tourstop', ({ index }) => {
    const stop = stops[index];
    if (!stop) return;
    showCaption(stop);
    try {
      stage.override(lookOf(stop));
    } catch (error) {
      report(stop, error);
    }
  });
  stage.on('children', readStops);
  stage.watch('autoplay', refresh);
  showCaption();
  readStops();

  return {
    ...walking(stage),
    flyTo: (view, options) => pilot.flyTo(view, options),
    play: () => pilot.play(),
    pause: () => pilot.pause(),
    next: () => pilot.next(),
    previous: () => pilot.previous(),
  };
}
