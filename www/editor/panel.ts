// The collapsible panel and its tabs. On a phone it is a sheet at the bottom.
import { recall, remember } from './state/memory.ts';
import { h, icon, iconButton, uniqueId } from './ui/dom.ts';
import type { IconName } from './ui/icons.ts';

export interface Tab {
  label: string;
  icon: IconName;
  /** Called when the tab first shows. */
  content(): HTMLElement[];
}

/** As in the style sheets. */
const small = matchMedia('(width < 720px) or (height < 500px)');
const phone = matchMedia('(width < 720px) and (orientation: portrait)');

/** Sends `toggle` when it opens or closes. */
export class Panel extends EventTarget {
  readonly element: HTMLElement;
  readonly #tabs: { tab: Tab; button: HTMLElement; page: HTMLElement }[];
  readonly #toggle: HTMLElement;
  #selected: number;
  #open: boolean;

  constructor(tabs: Tab[]) {
    super();
    [this.#selected, this.#open] = recall<[number, boolean]>('panel') ?? [0, !small.matches];
    remember('panel', () => [this.#selected, this.#open]);
    this.#tabs = tabs.map((tab, index) => {
      const [buttonId, pageId] = [uniqueId(), uniqueId()];
      const onclick = () => this.show(index, !(phone.matches && this.#open && index === this.#selected));
      const attributes = { type: 'button', role: 'tab', id: buttonId, 'aria-controls': pageId, onclick };
      return {
        tab,
        button: h('button', attributes, icon(tab.icon), tab.label),
        page: h('div', { class: 'page', role: 'tabpanel', id: pageId, 'aria-labelledby': buttonId }),
      };
    });
    this.#toggle = iconButton('Settings panel', 'chevron', () => this.show(this.#selected, !this.#open));
    const onkeydown = (event: KeyboardEvent) => this.#step(event);
    this.element = h(
      'section',
      { class: 'panel card', 'aria-label': 'World settings' },
      h('div', { class: 'brand' }, icon('logo'), h('h1', {}, 'Endless Terrain'), this.#toggle),
      h('div', { class: 'tabs', role: 'tablist', onkeydown }, ...this.#tabs.map(({ button }) => button)),
      ...this.#tabs.map(({ page }) => page),
    );
    this.show(this.#selected, this.#open);
  }

  get open(): boolean {
    return this.#open;
  }

  close(): void {
    this.show(this.#selected, false);
  }

  show(selected: number, open = true): void {
    [this.#selected, this.#open] = [selected, open];
    this.element.toggleAttribute('data-open', open);
    this.#toggle.setAttribute('aria-expanded', String(open));
    for (const [index, { tab, button, page }] of this.#tabs.entries()) {
      const shown = open && index === selected;
      if (shown && !page.hasChildNodes()) page.append(...tab.content());
      page.hidden = !shown;
      button.setAttribute('aria-selected', String(shown));
      button.tabIndex = index === selected ? 0 : -1;
    }
    this.dispatchEvent(new Event('toggle'));
  }

  #step(event: KeyboardEvent): void {
    const count = this.#tabs.length;
    const moves = { ArrowLeft: this.#selected - 1, ArrowRight: this.#selected + 1, Home: 0, End: count - 1 };
    const wanted = moves[event.key as keyof typeof moves];
    if (wanted === undefined) return;
    event.preventDefault();
    this.show((wanted + count) % count);
    this.#tabs[this.#selected]?.button.focus();
  }
}
