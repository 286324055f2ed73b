// Fetches the code for markers when the first one appears.
import type { WidgetContext } from './widget.ts';

export function markerLoader(widget: WidgetContext): void {
  const layer = widget.add(widget.frame, 'div', 'markers');
  let wanted = false;
  const load = () => {
    if (wanted || !widget.host.querySelector('terrain-marker')) return;
    wanted = true;
    const started = import('./markers.ts').then(
      ({ Markers }) => widget.signal.aborted || new Markers(widget, layer),
      (error) => {
        // The next change of children tries again.
        wanted = false;
        widget.report('load', error);
      },
    );
    widget.settleAfter(started);
  };
  widget.on('children', load);
  load();
}
