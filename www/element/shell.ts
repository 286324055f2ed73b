import { type Fault, Outcomes } from './outcomes.ts';
import css from './shell.css' with { type: 'text' };
import { adoptStyles } from './styles.ts';
import type { Labels } from './types.ts';

interface Label {
  key: string;
  text: string;
  attribute: string | undefined;
}

/** What the element shows without the engine: its box, the poster, the progress bar, and why it failed. */
export class Shell {
  readonly host: HTMLElement;
  readonly root: ShadowRoot;
  readonly outcomes = new Outcomes();
  /** Fills the element's box, and holds everything else. Its `data-state` is idle, loading, drawn or failed. */
  readonly frame: HTMLElement;
  /** Holds the picture, carries the accessible name, and takes input. */
  readonly surface: HTMLElement;
  readonly #poster: HTMLImageElement;
  readonly #progress: HTMLElement;
  readonly #message: HTMLElement;
  readonly #labelled = new Map<Element, Label>();
  readonly #styles = new Set<string>();
  readonly #outerStyles = new Set<string>();
  #labels: Labels = {};

  constructor(host: HTMLElement) {
    this.host = host;
    // With manual slots, markers and captions are placed without touching the author's elements.
    this.root = host.attachShadow({ mode: 'open', delegatesFocus: true, slotAssignment: 'manual' });
    this.addStyles(css);
    this.frame = this.add(this.root, 'div', 'frame');
    this.surface = this.add(this.frame, 'div', 'surface');
    this.#poster = this.add(this.frame, 'img', 'poster');
    this.#poster.alt = '';
    this.#poster.onerror = () => this.#poster.removeAttribute('src');
    this.#message = this.add(this.frame, 'div', 'message');
    this.#message.setAttribute('role', 'status');
    this.#progress = this.add(this.frame, 'div', 'progress');
    this.#progress.setAttribute('role', 'progressbar');
    this.label(this.#progress, 'loading', 'Loading the terrain', 'aria-label');
    this.setState('idle');
  }

  get state(): string | undefined {
    return this.frame.dataset.state;
  }

  get labels(): Labels {
    return this.#labels;
  }

  set labels(labels: Labels) {
    this.#labels = labels;
    for (const [node, { key, text, attribute }] of this.#labelled) this.label(node, key, text, attribute);
    this.describe();
  }

  setState(state: 'idle' | 'loading' | 'drawn' | 'failed'): void {
    this.frame.dataset.state = state;
    if (state !== 'failed') this.#message.replaceChildren();
    if (state !== 'drawn') this.setProgress(state === 'loading' ? 0 : 1);
    this.describe();
  }

  /** From 0 to 1. The bar shows only below 1. */
  setProgress(share: number): void {
    this.#progress.style.setProperty('--share', String(share));
    this.#progress.setAttribute('aria-valuenow', String(Math.round(share * 100)));
    this.#progress.toggleAttribute('data-done', share >= 1);
  }

  /** Brings the role, the name and the poster in line with the attributes. */
  describe(): void {
    const { host, surface } = this;
    const [alt, poster] = [host.getAttribute('alt'), host.getAttribute('poster')];
    const backdrop = host.getAttribute('controls')?.toLowerCase() === 'none';
    const interactive = !backdrop && this.state !== 'failed';
    this.frame.dataset.controls = host.getAttribute('controls')?.toLowerCase() ?? 'fly';
    surface.setAttribute('role', interactive ? 'application' : 'img');
    surface.setAttribute('aria-label', alt || this.text('terrain', '3D terrain'));
    surface.setAttribute('aria-hidden', String(backdrop && !alt));
    if (interactive) surface.tabIndex = 0;
    else surface.removeAttribute('tabindex');
    if (!poster || this.state === 'idle') this.#poster.removeAttribute('src');
    else if (this.#poster.getAttribute('src') !== poster) this.#poster.src = poster;
  }

  /** Appends an element whose class and `::part` name are `part`. */
  add<Tag extends keyof HTMLElementTagNameMap>(parent: ParentNode, tag: Tag, part: string): HTMLElementTagNameMap[Tag] {
    const node = parent.appendChild(document.createElement(tag));
    node.className = part;
    node.setAttribute('part', part);
    return node;
  }

  addStyles(text: string): void {
    this.#styles.add(text);
    adoptStyles(this.root, text);
  }

  /** Styles the author's content, which the shadow root's sheets cannot reach into. */
  addOuterStyles(text: string): void {
    this.#outerStyles.add(text);
    if (this.host.isConnected) adoptStyles(this.host.getRootNode() as Document | ShadowRoot, text);
  }

  /** A move to another document drops every sheet, and one to another tree leaves the outer ones behind. */
  restoreStyles(): void {
    for (const text of this.#styles) this.addStyles(text);
    for (const text of this.#outerStyles) this.addOuterStyles(text);
  }

  /** The author's translation of a label, or else `text`. */
  text(key: string, text: string): string {
    const own = this.#labels[key];
    return typeof own === 'string' ? own : text;
  }

  /** Keeps a node's text, or one of its attributes, at the label `key`. It replaces the node's earlier label. */
  label(node: Element, key: string, text: string, attribute?: string): void {
    this.#labelled.set(node, { key, text, attribute });
    if (attribute) node.setAttribute(attribute, this.text(key, text));
    else node.textContent = this.text(key, text);
  }

  emit(type: string, detail?: unknown): void {
    this.host.dispatchEvent(new CustomEvent(type, { detail }));
  }

  /** Tells the author of a problem, by an event and in the console. An error's own code wins over `code`. */
  report(code: string, error: unknown): Fault {
    const known = Object(error);
    const detail = {
      code: typeof known.code === 'string' ? known.code : code,
      message: String(known.message ?? error),
    };
    // Later, so that a listener added just after the faulty write hears of it.
    queueMicrotask(() => this.emit('error', detail));
    console.warn(`<endless-terrain>: ${detail.message}`);
    return Object.assign(new Error(detail.message, { cause: error }), detail);
  }

  /** Reports a problem that stands until `cause` is put right. If it leaves nothing to draw, the reader is told too. */
  fail(cause: string, code: string, error: unknown, nothingToDraw = false): void {
    const fault = this.report(code, error);
    this.outcomes.faults.set(cause, fault);
    this.outcomes.check();
    if (!nothingToDraw) return;
    this.setState('failed');
    this.#message.replaceChildren();
    const reason =
      fault.code === 'webgl'
        ? this.text('no-webgl', 'This 3D view needs WebGL2, which this browser does not offer.')
        : `${this.text('failed', 'This 3D view could not be loaded.')} ${fault.message}`;
    this.add(this.#message, 'p', 'alt').textContent = this.host.getAttribute('alt');
    this.add(this.#message, 'p', 'reason').textContent = reason;
  }

  /** Takes away all that the engine's side has added. */
  reset(reason: unknown): void {
    const own = [this.surface, this.#poster, this.#message, this.#progress];
    this.surface.replaceChildren();
    this.frame.replaceChildren(...own);
    for (const node of this.#labelled.keys()) if (node !== this.#progress) this.#labelled.delete(node);
    this.outcomes.abort(reason);
    this.setState('idle');
  }
}
