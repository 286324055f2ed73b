// Mouse, pen, touch and wheel.
import type { Engagement } from './engagement.ts';
import type { WidgetContext } from './widget.ts';

/** A touch that moves less than this many CSS pixels is a tap. */
const TAP_SLOP = 10;
/** The same for a mouse or a pen, and a click. */
const CLICK_SLOP = 4;
/** CSS pixels in one unit of a wheel event's delta, by its `deltaMode`: pixel, line, page. */
const WHEEL_UNITS = [1, 33, 400];
const WHEEL_PIXELS_PER_ZOOM = 500;

interface Contact {
  x: number;
  y: number;
  /** Whether it moves the view. A touch from outside does only once it has clearly gone sideways. */
  steering: boolean;
}

export function pointer(widget: WidgetContext, engagement: Engagement): void {
  const { surface, pilot, signal } = widget;
  const contacts = new Map<number, Contact>();
  /** Where the first pointer went down, for as long as the press can still be a click. */
  let press: { x: number; y: number } | undefined;
  const listen = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    act: (event: HTMLElementEventMap[Type]) => void,
  ) => surface.addEventListener(type, (event) => engagement.enabled && act(event), { signal, passive: false });

  listen('pointerdown', (event) => {
    const steering = engagement.active || event.pointerType !== 'touch';
    press = contacts.size === 0 ? { x: event.clientX, y: event.clientY } : undefined;
    contacts.set(event.pointerId, { x: event.clientX, y: event.clientY, steering });
    if (steering) engagement.enter(event.pointerType);
    if (event.isTrusted) surface.setPointerCapture(event.pointerId);
  });

  listen('pointermove', (event) => {
    const contact = contacts.get(event.pointerId);
    if (!contact) return;
    const slop = event.pointerType === 'touch' ? TAP_SLOP : CLICK_SLOP;
    if (press && Math.hypot(event.clientX - press.x, event.clientY - press.y) > slop) press = undefined;
    const [dx, dy] = [event.clientX - contact.x, event.clientY - contact.y];
    contact.steering ||= Math.abs(dx) > Math.max(TAP_SLOP, Math.abs(dy));
    if (!contact.steering) return;

    const other = [...contacts.values()].find((candidate) => candidate !== contact);
    if (other) {
      const before = Math.hypot(contact.x - other.x, contact.y - other.y);
      const after = Math.hypot(event.clientX - other.x, event.clientY - other.y);
      if (before > 0 && after > 0) pilot.zoom(Math.log(after / before));
      pilot.drag(dx / 2, dy / 2, true);
    } else {
      pilot.drag(dx, dy, event.shiftKey || event.buttons > 1);
    }
    [contact.x, contact.y] = [event.clientX, event.clientY];
  });

  listen('pointerup', (event) => {
    if (contacts.get(event.pointerId)?.steering === false) engagement.enter(event.pointerType);
  });
  for (const type of ['pointerup', 'pointercancel', 'lostpointercapture'] as const) {
    surface.addEventListener(type, (event) => contacts.delete(event.pointerId), { signal });
  }

  listen('click', ({ clientX, clientY, detail }) => {
    // The second click of a double one asks for a walk.
    const ground = press && detail < 2 && widget.commands.pick(clientX, clientY);
    if (ground) widget.emit('groundclick', ground);
  });

  listen('wheel', (event) => {
    if (!engagement.active) return;
    event.preventDefault();
    pilot.zoom((-event.deltaY * (WHEEL_UNITS[event.deltaMode] ?? 1)) / WHEEL_PIXELS_PER_ZOOM);
  });

  // The right button pans, and the middle one would start the browser's own scrolling.
  listen('contextmenu', (event) => engagement.active && event.preventDefault());
  listen('mousedown', (event) => event.button === 1 && event.preventDefault());
}
