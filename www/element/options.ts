// The attributes that tune the viewer and the pilot.
import { checkWorkers } from '../engine/index.ts';
import type { Shell } from './shell.ts';
import type { WidgetContext } from './widget.ts';

/** An attribute's number, or undefined if it is absent or empty. The engine checks the range. */
function numberIn(attribute: string, text: string | null): number | undefined {
  if (!text?.trim()) return undefined;
  if (Number.isNaN(Number(text))) throw new Error(`${attribute} must be a number, but is "${text}"`);
  return Number(text);
}

/** An attribute's keyword. The first of `allowed` stands for an absent one. */
export function keywordIn<Name extends string>(attribute: string, text: string | null, allowed: Name[]): Name {
  const name = text?.trim() ? allowed.find((known) => known === text.trim().toLowerCase()) : allowed[0];
  if (!name) throw new Error(`${attribute}: "${text}" is not allowed; use one of ${allowed.join(', ')}`);
  return name;
}

/** The `workers` attribute, or undefined to let the pool choose. */
export function workerCount(shell: Shell): number | undefined {
  const text = shell.host.getAttribute('workers')?.trim();
  if (!text) return undefined;
  try {
    return checkWorkers(/^\d+$/.test(text) ? Number(text) : text);
  } catch (error) {
    shell.report('attribute', error);
    return undefined;
  }
}

export function options(widget: WidgetContext): void {
  const { viewer, pilot, signal } = widget;
  const keyword = (name: string, absent: string, apply: (value: string) => void) =>
    widget.watch(name, (text) => apply(text?.trim().toLowerCase() || absent));
  const number = (name: string, apply: (value: number | undefined) => void) =>
    widget.watch(name, (text) => apply(numberIn(name, text)));

  let [authorsDraw, stopsDraw]: [string, string | undefined] = ['shaded', undefined];
  keyword('draw', authorsDraw, (draw) => {
    viewer.setDraw(draw);
    [authorsDraw, stopsDraw] = [draw, undefined];
  });
  widget.on<string | undefined>('override', (draw) => {
    if (draw === stopsDraw) return;
    viewer.setDraw(draw?.toLowerCase() ?? authorsDraw);
    stopsDraw = draw;
  });

  keyword('quality', 'auto', (quality) => viewer.setQuality(quality));
  keyword('controls', 'fly', (controls) => pilot.setControls(controls));
  number('detail', (detail) => viewer.setDetail(detail ?? 1));
  number('fov', (degrees) => viewer.setFov(degrees));
  number('max-fps', (rate) => viewer.setMaxFps(rate ?? Number.POSITIVE_INFINITY));
  number('speed', (speed) => pilot.setSpeed(speed));

  const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
  reducedMotion.addEventListener('change', () => pilot.setReducedMotion(reducedMotion.matches), { signal });
  pilot.setReducedMotion(reducedMotion.matches);
  widget.watch('autoplay', (text) => pilot.setAutoplay(text !== null));
}
