// Water, wind and clouds keep moving in a still view for as long as a reader is in the widget and stirs now and then.
import type { Engagement } from './engagement.ts';
import type { WidgetContext } from './widget.ts';

/** After this long without input the reader counts as gone, and the widget costs nothing again. */
const PATIENCE_MS = 30_000;

export function attendance(widget: WidgetContext, engaged: Engagement): void {
  const { frame, viewer, signal } = widget;
  const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
  let timer: ReturnType<typeof setTimeout> | undefined;
  const leave = () => {
    clearTimeout(timer);
    viewer.setAttended(false);
  };
  const note = () => {
    if (!engaged.takesKeys || reducedMotion.matches) return leave();
    clearTimeout(timer);
    timer = setTimeout(leave, PATIENCE_MS);
    viewer.setAttended(true);
  };
  for (const type of ['pointermove', 'pointerup', 'keyup', 'wheel']) {
    frame.addEventListener(type, note, { signal, passive: true });
  }
  frame.addEventListener('focusout', leave, { signal });
  reducedMotion.addEventListener('change', leave, { signal });
  signal.addEventListener('abort', () => clearTimeout(timer));
}
