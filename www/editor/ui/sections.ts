// The parts that a tab is laid out with.
import { type Child, h, icon, liveText, uniqueId } from './dom.ts';

export function section(title: string, ...children: Child[]): HTMLElement {
  return h('section', { class: 'section' }, h('h2', {}, title), ...children);
}

/** One control under a heading, with a line below it that may change. */
export function notedSection(title: string, control: Child, note: () => string): HTMLElement {
  return h('div', { class: 'fields' }, h('h2', {}, title), control, liveText('p', 'note', note));
}

export interface Fold {
  /** The whole, whose `data-open` follows its state. */
  element: HTMLElement;
  toggle: HTMLButtonElement;
  setOpen(open: boolean): void;
}

/** A disclosure whose content is made when it first opens. `lead` stands before its button, and stays usable. */
export function fold(className: string, title: Child[], content: () => Child[], lead?: Child): Fold {
  const body = h('div', { class: 'fold-body', id: uniqueId() });
  const toggle = h(
    'button',
    { type: 'button', class: 'fold-toggle', 'aria-controls': body.id },
    ...title,
    icon('chevron'),
  );
  const element = h('div', { class: `fold ${className}` }, h('div', { class: 'fold-head' }, lead, toggle), body);
  const setOpen = (open: boolean) => {
    if (open && !body.hasChildNodes())
      body.append(...content().filter((child) => child !== undefined && child !== false));
    body.hidden = !open;
    toggle.setAttribute('aria-expanded', String(open));
    element.toggleAttribute('data-open', open);
  };
  toggle.addEventListener('click', () => setOpen(Boolean(body.hidden)));
  setOpen(false);
  return { element, toggle, setOpen };
}

/** A section of a tab that starts closed. */
export function foldedSection(title: string, content: () => Child[], status?: Child): HTMLElement {
  return fold('section', [h('span', { class: 'title' }, title), status], content).element;
}

/** A closed group of settings within a section or an item. */
export function foldedGroup(title: string, content: () => Child[]): HTMLElement {
  return fold('group', [h('span', { class: 'title' }, title)], content).element;
}
