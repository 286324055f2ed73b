// The captions and buttons of a tour, and the notice of a walk. Fetched only by a widget that comes to need them.
import type { Stage } from './stage.ts';
import css from './tour.css' with { type: 'text' };
import type { TourState } from './tour.ts';

export interface Panel {
  /** Brings the buttons, the caption and the stop's look in line with the state. */
  show(state: TourState): void;
  /** Tells the reader, for a moment, that a place cannot be reached. */
  sayUnreachable(): void;
}

const NOTICE_MS = 3000;

const ICONS = {
  previous: 'M14.5 6l-6 6 6 6',
  next: 'M9.5 6l6 6-6 6',
  play: 'M8 5.5v13l10.5-6.5z',
  pause: 'M9 6v12M15 6v12',
};

/** The draw mode and settings that a stop asks for. */
function lookOf(stop: Element): Parameters<Stage['override']>[0] {
  const [draw, time, settings] = ['draw', 'time', 'settings'].map((name) => stop.getAttribute(name)?.trim());
  if (time && Number.isNaN(Number(time))) throw new Error(`time must be a number of hours, not "${time}"`);
  return {
    ...(draw && { draw }),
    settings: { ...(settings && JSON.parse(settings)), ...(time && { 'light.time': Number(time) }) },
  };
}

export function createPanel(stage: Stage, report: (stop: Element, error: unknown) => void): Panel {
  const { pilot, host } = stage;
  let shown: Partial<TourState> = {};
  let timer: ReturnType<typeof setTimeout> | undefined;

  stage.addStyles(css);
  const panel = stage.add(stage.frame, 'div', 'tour');
  const captionBox = stage.add(panel, 'div', 'caption');
  const caption = stage.add(captionBox, 'slot', 'caption-content');
  const bar = stage.add(panel, 'div', 'tour-bar');
  const previous = stage.button(bar, 'previous', 'Previous stop', ICONS.previous, () => pilot.previous());
  const toggle = stage.button(bar, 'play', 'Play', ICONS.play, () => (shown.playing ? pilot.pause() : pilot.play()));
  const next = stage.button(bar, 'next', 'Next stop', ICONS.next, () => pilot.next());
  const counter = stage.add(bar, 'span', 'tour-counter');
  bar.role = 'group';
  stage.label(bar, 'tour', 'Tour', 'aria-label');

  const notices = stage.add(stage.frame, 'div', 'notices');
  const notice = stage.add(notices, 'div', 'notice');
  notices.role = 'status';
  notice.hidden = true;
  stage.label(notice, 'unreachable', 'There is no way there on foot');
  for (const box of [captionBox, bar, notice]) box.classList.add('glass');

  function show(state: TourState): void {
    const { stops, index, playing, arrived } = state;
    // Whatever moves by itself has a pause button.
    bar.hidden = stops.length === 0 && !playing && !host.hasAttribute('autoplay');
    for (const part of [previous, next, counter]) part.hidden = stops.length === 0;
    counter.textContent = `${index === undefined ? '–' : index + 1} / ${stops.length}`;
    stage.label(toggle, playing ? 'pause' : 'play', playing ? 'Pause' : 'Play', 'aria-label');
    toggle.querySelector('path')?.setAttribute('d', playing ? ICONS.pause : ICONS.play);

    // A screen reader is not interrupted by captions that change by themselves.
    panel.ariaLive = playing ? 'off' : 'polite';
    captionBox.hidden = !arrived?.textContent?.trim() && !arrived?.firstElementChild;
    if (arrived !== shown.arrived) caption.assign(...(arrived ? [arrived] : []));
    if (index === undefined && shown.index !== undefined) stage.override({});
    try {
      if (arrived && arrived !== shown.arrived) stage.override(lookOf(arrived));
    } catch (error) {
      if (arrived) report(arrived, error);
    }
    shown = { ...state };
  }

  function sayUnreachable(): void {
    notice.hidden = false;
    clearTimeout(timer);
    timer = setTimeout(() => notice.toggleAttribute('hidden', true), NOTICE_MS);
  }

  return { show, sayUnreachable };
}
