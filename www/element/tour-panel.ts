// The captions and buttons of a tour, and the notice of a walk. Fetched only by a widget that comes to need them.

import links from './links.css' with { type: 'text' };
import { StopLooks } from './stop-looks.ts';
import css from './tour.css' with { type: 'text' };
import type { TourState } from './tour.ts';
import type { WidgetContext } from './widget.ts';

export interface Panel {
  /** Brings the buttons, the caption and the stop's look in line with the state. */
  show(state: TourState): void;
  /** Tells the reader, for a moment, why a walk has not reached its goal. */
  sayUnreachable(reason: Shortfall): void;
}

const SHORTFALLS = {
  'too-far': 'That is too far to walk',
  start: 'There is no ground to walk on from here',
  water: 'That place is in the water. This is as near as one can walk.',
  cliff: 'That place is on a cliff. This is as near as one can walk.',
  barred: 'Water or cliffs bar the way on from here',
  'gave-up': 'No way on was found from here, though there may be one',
};

export type Shortfall = keyof typeof SHORTFALLS;

const NOTICE_MS = 5000;

const ICONS = {
  previous: 'M14.5 6l-6 6 6 6',
  next: 'M9.5 6l6 6-6 6',
  play: 'M8 5.5v13l10.5-6.5z',
  pause: 'M9 6v12M15 6v12',
};

export function createPanel(widget: WidgetContext, report: (stop: Element, error: unknown) => void): Panel {
  const { pilot, host } = widget;
  let shown: Partial<TourState> = {};
  let timer: ReturnType<typeof setTimeout> | undefined;

  const looks = new StopLooks(widget, report);
  widget.addStyles(css);
  widget.shell.addOuterStyles(links);
  const panel = widget.add(widget.frame, 'div', 'tour');
  const captionBox = widget.add(panel, 'div', 'caption');
  const caption = widget.add(captionBox, 'slot', 'caption-content');
  const bar = widget.add(panel, 'div', 'tour-bar');
  const previous = widget.button(bar, 'previous', 'Previous stop', ICONS.previous, () => pilot.previous());
  const toggle = widget.button(bar, 'play', 'Play', ICONS.play, () => (shown.playing ? pilot.pause() : pilot.play()));
  const next = widget.button(bar, 'next', 'Next stop', ICONS.next, () => pilot.next());
  const counter = widget.add(bar, 'span', 'tour-counter');
  bar.role = 'group';
  widget.label(bar, 'tour', 'Tour', 'aria-label');

  const notices = widget.add(widget.frame, 'div', 'notices');
  const notice = widget.add(notices, 'div', 'notice');
  notices.role = 'status';
  notice.hidden = true;
  // A long caption scrolls.
  captionBox.tabIndex = 0;
  for (const box of [captionBox, bar, notice]) box.classList.add('glass');

  function show(state: TourState): void {
    const { stops, index, playing, arrived } = state;
    // Whatever moves by itself has a pause button.
    bar.hidden = stops.length === 0 && !playing && !host.hasAttribute('autoplay');
    for (const part of [previous, next, counter]) part.hidden = stops.length === 0;
    counter.textContent = `${index === undefined ? '–' : index + 1} / ${stops.length}`;
    widget.label(toggle, playing ? 'pause' : 'play', playing ? 'Pause' : 'Play', 'aria-label');
    toggle.querySelector('path')?.setAttribute('d', playing ? ICONS.pause : ICONS.play);

    // A screen reader is not interrupted by captions that change by themselves.
    panel.ariaLive = playing ? 'off' : 'polite';
    captionBox.hidden = !arrived?.textContent?.trim() && !arrived?.firstElementChild;
    if (arrived !== shown.arrived) caption.assign(...(arrived ? [arrived] : []));
    if (index === undefined && shown.index !== undefined) widget.override({});
    looks.check(stops);
    if (arrived && arrived !== shown.arrived) {
      widget.override(looks.of(arrived));
      captionBox.scrollTop = 0;
    }
    shown = { ...state };
  }

  function sayUnreachable(reason: Shortfall): void {
    widget.label(notice, `walk-${reason}`, widget.shell.text('unreachable', SHORTFALLS[reason]));
    notice.hidden = false;
    clearTimeout(timer);
    timer = setTimeout(() => notice.toggleAttribute('hidden', true), NOTICE_MS);
  }

  return { show, sayUnreachable };
}
