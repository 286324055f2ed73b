// Walking to a place: by script, by a double click, or by Enter for the centre of the view.
import type { Stage } from './stage.ts';

export interface WalkCommands {
  /**
   * Resolves to true on arrival, and to false if the reader or a later order takes over. Rejects, with the `code`
   * `unreachable`, if there is no way on foot.
   */
  walkTo(goal: { x: number; z: number }): Promise<boolean>;
}

const NOTICE_MS = 3000;

export function walking(stage: Stage): WalkCommands {
  const { pilot, surface, signal } = stage;
  const notice = stage.add(stage.add(stage.frame, 'div', 'notices'), 'div', 'notice');
  notice.classList.add('glass');
  notice.hidden = true;
  notice.parentElement?.setAttribute('role', 'status');
  stage.label(notice, 'unreachable', 'There is no way there on foot');
  let timer: ReturnType<typeof setTimeout> | undefined;

  function walkToPoint(clientX: number, clientY: number): void {
    const goal = stage.frame.dataset.controls !== 'none' && stage.pick(clientX, clientY);
    if (!goal) return;
    // A page can give the gesture another meaning, such as ordering a traveller.
    if (!stage.host.dispatchEvent(new CustomEvent('walkrequest', { detail: goal, cancelable: true }))) return;
    notice.hidden = true;
    pilot.walkTo(goal, true).catch((error) => {
      if (error.code !== 'unreachable') return stage.report(error.code, error);
      notice.hidden = false;
      clearTimeout(timer);
      timer = setTimeout(() => notice.toggleAttribute('hidden', true), NOTICE_MS);
    });
  }

  surface.addEventListener('dblclick', (event) => walkToPoint(event.clientX, event.clientY), { signal });
  surface.addEventListener(
    'keydown',
    (event) => {
      if (event.key !== 'Enter' || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      event.stopPropagation();
      const { x, y, width, height } = surface.getBoundingClientRect();
      walkToPoint(x + width / 2, y + height / 2);
    },
    { signal },
  );

  return { walkTo: (goal) => pilot.walkTo(goal, false) };
}
