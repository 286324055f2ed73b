// Keys act while the widget has focus, and those that it takes never reach the page. A greedy one also takes those
// that nothing else on the page has a use for.
import type { Engagement } from './engagement.ts';
import type { WidgetContext } from './widget.ts';

const TAKES_ALL_KEYS =
  'dialog, textarea, [contenteditable], input:not([type="range"], [type="checkbox"], [type="radio"], [type="color"])';

/** Whether the browser does something with a key on an element of the page. */
function isNative(target: Element, code: string): boolean {
  if (target.closest(TAKES_ALL_KEYS) || code === 'Escape') return true;
  if (/Space|Enter/.test(code)) return target.localName !== 'body';
  return /Arrow|Page|Home/.test(code) && target.matches('input, select');
}

export function keyboard(widget: WidgetContext, engagement: Engagement): void {
  const { frame, pilot } = widget;
  const targetOf = (event: Event) => event.composedPath()[0] as Element;

  /** Acts on a key, and says whether it is the widget's. */
  function take(event: KeyboardEvent): boolean {
    const { code } = event;
    if (!engagement.enabled) return false;
    if (event.type === 'keyup') return pilot.key(code, false);
    if (event.ctrlKey || event.metaKey || event.altKey) {
      // macOS sends no keyup for a key that is released while Command is down.
      pilot.releaseAll();
      return false;
    }
    if (code === 'Escape') engagement.leave();
    else if (code === 'Home') pilot.reset();
    else if (event.key === 'Enter') event.repeat || widget.notify('walk');
    else if (!pilot.key(code, true)) return false;
    else if (!code.startsWith('Shift')) engagement.enter('key');
    return true;
  }

  function onOwnKey(event: KeyboardEvent): void {
    const target = targetOf(event);
    // The author's own content, such as a field in a marker, is slotted in and so not inside the frame.
    if (!target.nodeType || !frame.contains(target) || !engagement.takesKeys) return;
    if ((target.localName === 'button' && isNative(target, event.code) && event.code !== 'Escape') || !take(event))
      return;
    event.preventDefault();
    event.stopPropagation();
  }

  function onSpareKey(event: KeyboardEvent): void {
    const target = targetOf(event);
    if (!engagement.greedy || !target.closest) return;
    // The focus may have moved since the key went down.
    if (event.type === 'keyup') pilot.key(event.code, false);
    else if (!event.defaultPrevented && !isNative(target, event.code) && take(event)) event.preventDefault();
  }

  widget.inWindow((view, signal) => {
    for (const type of ['keydown', 'keyup'] as const) {
      // Capturing at the window gets ahead of a site's shortcuts, even those that capture at the document.
      view.addEventListener(type, onOwnKey, { signal, capture: true });
      view.addEventListener(type, onSpareKey, { signal });
    }
  });
}
