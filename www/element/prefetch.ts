// Fetches the rest of the engine at the first sign that the widget will do more than show a still view.
import { loadRest } from '../engine/rest.ts';
import type { Stage } from './stage.ts';

/** Whether a widget's first view already does more: it moves by itself, or has stops. */
export const isLively = (host: Element): boolean =>
  host.hasAttribute('autoplay') || host.hasAttribute('room') || host.querySelector('terrain-stop') !== null;

export function prefetch(stage: Stage): void {
  const { frame, signal } = stage;
  // A failure shows when the code is needed, which tries again.
  const fetchRest = () => loadRest(stage.engine).catch(() => {});
  for (const type of ['pointermove', 'pointerdown', 'focusin'])
    frame.addEventListener(type, fetchRest, { signal, once: true });
  stage.on('attribute', fetchRest);
}
