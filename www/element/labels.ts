// The names by which an author replaces the interface's text.
import type { WidgetContext } from './widget.ts';

const NAMES = [
  ...(['terrain', 'loading', 'failed', 'no-webgl'] as const),
  ...(['hint-click', 'hint-tap', 'hint-fly', 'hint-walk', 'hint-orbit', 'hint-touch'] as const),
  ...(['reset', 'fullscreen', 'exit-fullscreen', 'leave', 'up', 'down'] as const),
  ...(['tour', 'previous', 'next', 'play', 'pause'] as const),
  ...([
    'unreachable',
    'walk-too-far',
    'walk-start',
    'walk-water',
    'walk-cliff',
    'walk-barred',
    'walk-gave-up',
  ] as const),
  ...(['room-people', 'room-offline', 'room-refused', 'room-different-world', 'rejoin', 'present', 'follow'] as const),
];

export type LabelName = (typeof NAMES)[number];

/** Reports each label that would have no effect. */
export function checkLabels(widget: WidgetContext): void {
  const refuse = (why: string) => widget.report('attribute', `labels: ${why}`);
  widget.watch('labels', () => {
    for (const [name, text] of Object.entries(widget.shell.labels)) {
      if (!NAMES.includes(name as LabelName)) refuse(`there is no label "${name}"; the labels are ${NAMES.join(', ')}`);
      else if (typeof text !== 'string') refuse(`${name} must be text, not ${JSON.stringify(text)}`);
    }
  });
}
