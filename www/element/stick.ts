// On a touch screen: a joystick to move steadily, and buttons to rise and sink.
import type { WidgetContext } from './widget.ts';

/** The share of the stick's reach in which a resting thumb does nothing. */
const DEAD_ZONE = 0.15;

const LIFTS = [
  { name: 'up', text: 'Rise', key: 'KeyE', icon: 'M6 14.5l6-6 6 6' },
  { name: 'down', text: 'Sink', key: 'KeyQ', icon: 'M6 9.5l6 6 6-6' },
] as const;

/** Calls `hold` with each event of a pointer that is pressed on `node`, and with none once it has let go. */
function whileHeld(node: HTMLElement, hold: (event?: PointerEvent) => void): void {
  node.addEventListener('pointerdown', (event) => {
    // Moving the focus would release everything.
    event.preventDefault();
    node.setPointerCapture(event.pointerId);
    hold(event);
  });
  node.addEventListener('pointermove', (event) => node.hasPointerCapture(event.pointerId) && hold(event));
  node.addEventListener('lostpointercapture', () => hold());
  node.addEventListener('contextmenu', (event) => event.preventDefault());
}

export function stick(widget: WidgetContext): void {
  const { pilot, signal } = widget;
  const pad = widget.add(widget.frame, 'div', 'pad');
  const base = widget.add(pad, 'div', 'stick');
  const lifts = widget.add(pad, 'div', 'lifts');
  for (const box of [base, lifts]) box.classList.add('glass');

  whileHeld(base, (event) => {
    const { left, top, width } = base.getBoundingClientRect();
    const offset = (pixels: number) => (2 * pixels) / width - 1;
    const [right, down] = event ? [offset(event.clientX - left), offset(event.clientY - top)] : [0, 0];
    const length = Math.max(Math.hypot(right, down), DEAD_ZONE);
    const reach = Math.min(length, 1);
    const throttle = (reach - DEAD_ZONE) / (1 - DEAD_ZONE);
    base.style.setProperty('--knob', `${(right / length) * reach * 60}% ${(down / length) * reach * 60}%`);
    if (!signal.aborted) pilot.stick((right / length) * throttle, (-down / length) * throttle);
  });
  for (const { name, text, key, icon } of LIFTS) {
    const button = widget.button(lifts, name, text, icon, () => {});
    // A keyboard has keys for this.
    button.tabIndex = -1;
    whileHeld(button, (event) => signal.aborted || pilot.key(key, Boolean(event)));
  }
}
