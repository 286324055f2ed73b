// The buttons: leave, reset and fullscreen.
import type { Engagement } from './engagement.ts';
import type { WidgetContext } from './widget.ts';

const ICONS = {
  leave: 'M6 6l12 12M18 6L6 18',
  reset: 'M4.6 13.5A7.6 7.6 0 1 0 6.4 7L4 9.5M4 5v4.5h4.5',
  fullscreen: 'M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5',
  exitFullscreen: 'M9 4v5H4M20 9h-5V4M15 20v-5h5M4 15h5v5',
};

export function toolbar(widget: WidgetContext, engagement: Engagement): void {
  const { host, toolbar, signal } = widget;
  toolbar.classList.add('glass');
  // A touch screen has no Escape key, and the widget may leave no page to tap beside it.
  widget.button(toolbar, 'leave', 'Back to the page', ICONS.leave, () => engagement.leave());
  widget.button(toolbar, 'reset', 'Reset the view', ICONS.reset, () => widget.pilot.reset());
  if (!document.fullscreenEnabled) return;

  const isFullscreen = () => host.matches(':fullscreen');
  const button = widget.button(toolbar, 'fullscreen', 'Full screen', ICONS.fullscreen, () => {
    const request = isFullscreen() ? host.ownerDocument.exitFullscreen() : host.requestFullscreen();
    request.catch((error) => widget.report('fullscreen', error));
  });
  const refresh = () => {
    const full = isFullscreen();
    widget.label(
      button,
      full ? 'exit-fullscreen' : 'fullscreen',
      full ? 'Exit full screen' : 'Full screen',
      'aria-label',
    );
    button.querySelector('path')?.setAttribute('d', full ? ICONS.exitFullscreen : ICONS.fullscreen);
    if (full) engagement.enter(widget.frame.hasAttribute('data-touch') ? 'touch' : 'mouse');
  };
  host.addEventListener('fullscreenchange', refresh, { signal });
}
