// Shows a setting's description beside the panel while the pointer or the focus is on its control.
import { h } from './dom.ts';

/** Screen readers have the same words from each control's `aria-description`. */
export function helpTip(panel: HTMLElement): HTMLElement {
  const tip = h('div', { class: 'help card', 'aria-hidden': 'true', hidden: true });
  const hide = () => {
    tip.hidden = true;
  };
  const show = ({ target }: Event) => {
    const owner = (target as Element).closest<HTMLElement>('[data-help]');
    if (!owner) return hide();
    tip.textContent = owner.dataset.help ?? '';
    tip.style.setProperty('--top', `${owner.getBoundingClientRect().top}px`);
    tip.hidden = false;
  };
  for (const type of ['pointerover', 'focusin']) panel.addEventListener(type, show);
  // While a control is in use, the terrain is what the user wants to see.
  for (const type of ['pointerleave', 'focusout', 'input', 'scroll']) {
    panel.addEventListener(type, hide, { capture: type === 'scroll' });
  }
  addEventListener('keydown', ({ key }) => key === 'Escape' && hide());
  return tip;
}
