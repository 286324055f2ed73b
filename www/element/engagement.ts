// The wheel and vertical swipes belong to the page until the reader steps into the widget. A hint says how.
import { keywordIn } from './options.ts';
import type { WidgetContext } from './widget.ts';

const HINTS = {
  click: 'Click to explore',
  tap: 'Tap to explore',
  fly: 'Drag to look · W A S D to fly · E Q up and down · Double-click to walk there',
  walk: 'Drag to look · W A S D to walk · Double-click to walk there',
  orbit: 'Drag or use the arrows to orbit · Scroll to zoom · Double-click to walk there',
  touch: 'Drag to look · Stick or pinch to move · Double-tap to walk there',
};

export interface Engagement {
  /** Whether the widget takes any input at all. */
  readonly enabled: boolean;
  /** Whether it takes input from the start, and from all over the page. */
  readonly greedy: boolean;
  /** Whether the wheel and every touch are the widget's. */
  readonly active: boolean;
  /** Whether keys are. A click on one of its buttons gives it the focus, but is no step into it. */
  readonly takesKeys: boolean;
  /** `how` is a pointer's type, or `key`. */
  enter(how: string): void;
  leave(): void;
}

export function engagement(widget: WidgetContext): Engagement {
  const { host, frame, surface, signal, shell } = widget;
  const hint = widget.add(frame, 'div', 'hint');
  hint.classList.add('glass');
  hint.id = 'hint';
  surface.setAttribute('aria-describedby', hint.id);
  let touch = matchMedia('(pointer: coarse)').matches;
  let [entered, greedy, pressedBesideView] = [false, false, false];

  const refresh = () => {
    const controls = frame.dataset.controls;
    const keys = controls === 'walk' || controls === 'orbit' ? controls : 'fly';
    const name = touch ? (state.takesKeys ? 'touch' : 'tap') : state.takesKeys ? keys : 'click';
    widget.label(hint, `hint-${name}`, name === keys && !greedy ? `${HINTS[name]} · Esc to leave` : HINTS[name]);
    frame.toggleAttribute('data-engaged', state.active);
    frame.toggleAttribute('data-greedy', greedy);
    frame.toggleAttribute('data-touch', touch);
  };
  const release = () => {
    entered = false;
    frame.removeAttribute('data-pointed');
    widget.pilot.releaseAll();
    refresh();
  };
  const state: Engagement = {
    get enabled() {
      return frame.dataset.controls !== 'none' && shell.state !== 'failed';
    },
    get greedy() {
      return greedy;
    },
    get active() {
      return entered || (greedy && frame.dataset.controls !== 'none');
    },
    get takesKeys() {
      return state.active || (shell.root.activeElement === surface && !pressedBesideView);
    },
    enter(how) {
      if (!state.enabled || (state.active && how === 'key')) return;
      if (how !== 'key') surface.focus({ preventScroll: true });
      [entered, touch] = [true, how === 'touch'];
      // The focus ring is for those who came by keyboard. A browser would also show it at the first key after a click.
      frame.toggleAttribute('data-pointed', how !== 'key');
      refresh();
    },
    leave() {
      (shell.root.activeElement as HTMLElement | null)?.blur();
      release();
    },
  };

  frame.addEventListener('focusin', refresh, { signal });
  frame.addEventListener(
    'focusout',
    ({ relatedTarget }) => (frame.contains(relatedTarget as Node | null) ? widget.pilot.releaseAll() : release()),
    { signal },
  );
  widget.inWindow((view, signal) => {
    const [listening, { visualViewport }] = [{ signal, capture: true }, view];
    const onPress = (event: Event) => {
      const path = event.composedPath();
      pressedBesideView = path.includes(host) && !path.includes(surface);
      // On a touch screen, tapping elsewhere need not move the focus.
      if (entered && !path.includes(host)) state.leave();
    };
    const onKey = ({ code }: KeyboardEvent) => {
      if (code !== 'Tab') return;
      pressedBesideView = false;
      frame.removeAttribute('data-pointed');
    };
    // A magnified page may show nothing but the view, so a pinch on that must be able to undo it.
    const noteZoom = () => frame.toggleAttribute('data-magnified', (visualViewport?.scale ?? 1) > 1.01);
    view.addEventListener('pointerdown', onPress, listening);
    view.addEventListener('keydown', onKey, listening);
    view.addEventListener('blur', () => widget.pilot.releaseAll(), { signal });
    visualViewport?.addEventListener('resize', noteZoom, { signal });
    noteZoom();
  });
  widget.watch('gestures', (text) => {
    greedy = keywordIn('gestures', text, ['cooperative', 'greedy']) === 'greedy';
    refresh();
  });
  widget.watch('controls', () => (state.enabled ? refresh() : state.leave()));
  if (host.autofocus && host.ownerDocument.activeElement?.matches('body, endless-terrain'))
    state.enter(touch ? 'touch' : 'mouse');
  return state;
}
