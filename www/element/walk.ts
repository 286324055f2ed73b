// A double click on the ground, or Enter, asks for a walk there.
import type { Shortfall } from './tour-panel.ts';
import type { WidgetContext } from './widget.ts';

export function walkGestures(widget: WidgetContext, onUnreachable: (reason: Shortfall) => void): void {
  const { pilot, host, surface, signal } = widget;

  function walkToPoint(clientX: number, clientY: number): void {
    const goal = widget.frame.dataset.controls !== 'none' && widget.commands.pick(clientX, clientY);
    // A page can give the gesture another meaning, such as ordering a traveller.
    if (!goal || !host.dispatchEvent(new CustomEvent('walkrequest', { detail: goal, cancelable: true }))) return;
    pilot.walkTo(goal, true).catch((error) => {
      if (error.code === 'unreachable') onUnreachable(error.reason);
      else widget.report('route', error);
    });
  }

  surface.addEventListener('dblclick', (event) => walkToPoint(event.clientX, event.clientY), { signal });
  widget.on('walk', () => {
    const { x, y, width, height } = surface.getBoundingClientRect();
    walkToPoint(x + width / 2, y + height / 2);
  });
}
