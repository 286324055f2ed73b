// Making elements, and keeping them in step with what they show. Text is only ever set as text.
import { ICONS, type IconName } from './icons.ts';

export type Child = Node | string | false | undefined;
/** A function is a listener, named as in `onclick`. Anything else is an attribute, which `false` leaves out. */
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;

const refreshers = new WeakMap<Element, () => void>();
let ids = 0;

function fill<Made extends Element>(node: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name.slice(2), value as EventListener);
    else if (value !== undefined && value !== false) node.setAttribute(name, value === true ? '' : String(value));
  }
  node.append(...children.filter((child) => child !== undefined && child !== false));
  return node;
}

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export const uniqueId = (): string => `e${++ids}`;

export function icon(name: IconName): SVGElement {
  return svg('svg', { class: 'icon', viewBox: '0 0 24 24', 'aria-hidden': 'true' }, svg('path', { d: ICONS[name] }));
}

export function button(label: string, onclick: () => unknown, options: { icon?: IconName; primary?: boolean } = {}) {
  const attributes = { type: 'button', class: options.primary ? 'button primary' : 'button', onclick };
  return h('button', attributes, options.icon && icon(options.icon), h('span', {}, label));
}

export function iconButton(label: string, name: IconName, onclick: () => unknown): HTMLButtonElement {
  return h('button', { type: 'button', class: 'icon-button', 'aria-label': label, title: label, onclick }, icon(name));
}

/** Unlike `disabled`, this leaves the keyboard's focus on a button that has just done its last job. */
export function setAvailable(node: Element, available: boolean): void {
  node.setAttribute('aria-disabled', String(!available));
}

/** Runs `update` now, and on each `refresh` of an ancestor. Nothing need be undone when the node is removed. */
export function live<Made extends Element>(node: Made, update: (node: Made) => void): Made {
  node.setAttribute('data-live', '');
  refreshers.set(node, () => update(node));
  update(node);
  return node;
}

export function refresh(root: Element): void {
  for (const node of root.querySelectorAll('[data-live]')) if (node.isConnected) refreshers.get(node)?.();
}

export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

export function liveText(tag: 'span' | 'p', className: string, read: () => string): HTMLElement {
  return live(h(tag, { class: className }), (node) => setText(node, read()));
}

export function download(name: string, blob: Blob): void {
  const url = URL.createObjectURL(blob);
  h('a', { href: url, download: name }).click();
  // Safari reads the blob only once the user has agreed to the download.
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** Opens the browser's file chooser. */
export function chooseFiles(accept: string, use: (files: File[]) => unknown): void {
  const input: HTMLInputElement = h('input', {
    type: 'file',
    accept,
    multiple: true,
    onchange: () => use([...(input.files ?? [])]),
  });
  input.click();
}
