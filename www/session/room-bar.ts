// In a room: how many people are there, and the buttons to present and to follow.
import type { WidgetContext } from '../element/widget.ts';
import css from './room-bar.css' with { type: 'text' };
import type { Session } from './session.ts';

const ICONS = {
  rejoin: 'M19.4 13.5A7.6 7.6 0 1 1 17.6 7L20 9.5M20 5v4.5h-4.5',
  present: 'M3.5 5h17v11h-17zM12 16v4M8 20h8',
  follow:
    'M2.5 12S6 5.5 12 5.5s9.5 6.5 9.5 6.5-3.5 6.5-9.5 6.5S2.5 12 2.5 12zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5',
};

export function roomBar(widget: WidgetContext, session: Session): void {
  widget.addStyles(css);
  const bar = widget.add(widget.frame, 'div', 'room');
  bar.classList.add('glass');
  bar.hidden = true;
  const status = widget.add(bar, 'span', 'room-status');
  status.role = 'status';
  const words = widget.add(status, 'span', 'room-words');
  const count = widget.add(status, 'span', 'room-count');
  const reason = widget.add(status, 'span', 'room-reason');
  const rejoin = widget.button(bar, 'rejoin', 'Try again', ICONS.rejoin, () => {
    // Another refusal is reported as the first was.
    session.rejoin().catch(() => {});
  });
  const present = widget.button(bar, 'present', 'Present to the room', ICONS.present, () => {
    session.presenting = !session.presenting;
  });
  const follow = widget.button(bar, 'follow', 'Follow the presenter', ICONS.follow, () => {
    session.following = !session.following;
  });

  let shown = '';
  session.addEventListener('change', () => {
    const { status, people, presenting, following, refusal } = session;
    const otherPresents = people.some((person) => person.presenting && !person.self);
    // Cameras move many times a second, and a screen reader must not hear of it.
    const state = [status, people.length, presenting, following, otherPresents, refusal?.message].join();
    if (state === shown) return;
    shown = state;

    const online = status === 'online';
    bar.hidden = !online && status !== 'offline' && status !== 'refused';
    bar.dataset.status = status;
    if (online) widget.label(words, 'room-people', 'People here:');
    else if (status === 'refused') widget.label(words, 'room-refused', 'Not in the room');
    else widget.label(words, 'room-offline', 'Connecting to the room');
    count.textContent = online ? ` ${Math.max(people.length, 1)}` : '';
    const why = refusal?.message ?? '';
    reason.textContent = refusal?.code === 'different-world' ? widget.shell.text('room-different-world', why) : why;
    rejoin.hidden = status !== 'refused';
    present.hidden = !online || otherPresents;
    follow.hidden = !online || !otherPresents;
    present.ariaPressed = String(presenting);
    follow.ariaPressed = String(following);
  });
}
