// The loaded side of the element. Each feature is a function of the WidgetContext, in a file of its own.
import type { PilotHandle, Viewer } from '#wasm/view';
import { type Engine, faults, loadEngine, poolStats } from '../engine/index.ts';
import type { World } from '../world.ts';
import { attendance } from './attendance.ts';
import { dressButton } from './button.ts';
import { children } from './children.ts';
import css from './chrome.css' with { type: 'text' };
import { engagement } from './engagement.ts';
import type { Inputs } from './inputs.ts';
import { keyboard } from './keyboard.ts';
import { checkLabels, type LabelName } from './labels.ts';
import { markerLoader } from './marker-loader.ts';
import { options, workerCount } from './options.ts';
import { Picture } from './picture.ts';
import { type PlaceCommands, places } from './places.ts';
import { pointer } from './pointer.ts';
import { progress } from './progress.ts';
import { type SessionCommands, session } from './session.ts';
import { SettingsFile } from './settings-file.ts';
import type { Shell } from './shell.ts';
import { WorldSource } from './source.ts';
import { stick } from './stick.ts';
import { toolbar } from './toolbar.ts';
import { type TourCommands, tour } from './tour.ts';
import type { Changes, Stats } from './types.ts';
import { view } from './view.ts';

/** What the element's methods are forwarded to. */
export type Commands = PlaceCommands & TourCommands & SessionCommands;

/** Loads the engine, and the settings file beside it. The function that it resolves to makes the widget. */
export async function prepareWidget(shell: Shell, inputs: Inputs, signal: AbortSignal): Promise<() => WidgetContext> {
  const file = new SettingsFile(signal);
  // The world's source asks again, and reports a failure then.
  file.read(shell.host.getAttribute('src')).catch(() => {});
  const engine = await loadEngine({ workers: workerCount(shell) });
  return () => new WidgetContext(shell, inputs, engine, file, signal);
}

/** One widget's viewer and world, from when the engine has loaded until the element leaves the page. */
export class WidgetContext {
  readonly shell: Shell;
  readonly inputs: Inputs;
  readonly engine: Engine;
  /** Aborts when the widget ends, before the viewer is freed. */
  readonly signal: AbortSignal;
  readonly host: HTMLElement;
  /** The parent for overlays. */
  readonly frame: HTMLElement;
  /** The layer that takes focus and input. */
  readonly surface: HTMLElement;
  readonly toolbar: HTMLElement;
  readonly viewer: Viewer;
  readonly pilot: PilotHandle;
  readonly picture: Picture;
  readonly source: WorldSource;
  readonly commands: Commands;
  readonly #listeners = new Map<string, ((detail: never) => void)[]>();
  /** Calls of `settleAfter` that are under way. */
  #unsettled = 0;

  constructor(shell: Shell, inputs: Inputs, engine: Engine, file: SettingsFile, signal: AbortSignal) {
    this.shell = shell;
    this.inputs = inputs;
    this.engine = engine;
    this.signal = signal;
    this.host = shell.host;
    this.frame = shell.frame;
    this.surface = shell.surface;
    try {
      this.viewer = new engine.Viewer((type: string, detail: unknown) => this.#receive(type, detail));
    } catch (error) {
      throw Object.assign(Object(error), { code: 'webgl' });
    }
    this.pilot = this.viewer.pilot();
    shell.outcomes.faults.delete('start');
    shell.setState('loading');
    this.addStyles(css);

    this.picture = new Picture(this);
    this.source = new WorldSource(this, file);
    children(this);
    markerLoader(this);
    this.toolbar = this.add(this.frame, 'div', 'toolbar');
    const engaged = engagement(this);
    keyboard(this, engaged);
    pointer(this, engaged);
    attendance(this, engaged);
    stick(this);
    toolbar(this, engaged);
    progress(this);
    view(this);
    options(this);
    checkLabels(this);
    this.commands = { ...places(this), ...tour(this), ...session(this) };

    for (const type of ['viewchange', 'tourstop']) this.on(type, (detail) => this.emit(type, detail));
    this.on('error', (error) => shell.fail('world', 'render', error, true));
    this.on('warning', (warning) => this.report('render', warning));
    const reportFault = (event: Event) => {
      event.preventDefault();
      this.report('internal', (event as CustomEvent).detail);
    };
    faults.addEventListener('fault', reportFault, { signal });
    this.on('settled', () => shell.outcomes.check());
    // Added last, so that it runs after the features have cleaned up.
    signal.addEventListener('abort', () => {
      this.#listeners.clear();
      this.pilot.free();
      this.viewer.free();
    });
  }

  get world(): World | undefined {
    return this.source.world;
  }

  /**
   * Listens to the viewer's and the pilot's events, and to the widget's own: `world` (a new one is set),
   * `landscape` (and it is not an update of the last), `ground` (what is drawn is new, if only for a tour's stop),
   * `children` (they or their attributes changed), `connected` (the element has been moved), `session` (its options
   * are new), `walk` (the reader wants to, to the middle of the picture), `attribute` and `override`.
   */
  on<Detail = unknown>(type: string, listener: (detail: Detail) => void): void {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  }

  notify(type: string, detail?: unknown): void {
    for (const listener of this.#listeners.get(type) ?? []) listener(detail as never);
  }

  /** Calls `listen` with the window that the element is in, now and after each move. The signal ends with that stay. */
  inWindow(listen: (view: Window, signal: AbortSignal) => void): void {
    let stay = new AbortController();
    const begin = () => {
      stay.abort();
      stay = new AbortController();
      listen(this.host.ownerDocument.defaultView ?? window, stay.signal);
    };
    this.on('connected', begin);
    this.signal.addEventListener('abort', () => stay.abort());
    begin();
  }

  /** Applies an attribute now and after each change. If `apply` throws, that is reported and it is given null. */
  watch(attribute: string, apply: (value: string | null) => void): void {
    const refresh = () => {
      this.shell.outcomes.faults.delete(attribute);
      try {
        apply(this.host.getAttribute(attribute));
      } catch (error) {
        this.shell.fail(attribute, 'attribute', error);
        apply(null);
      }
    };
    this.on('attribute', (name) => name === attribute && refresh());
    refresh();
  }

  /** Lays a draw mode and settings over the author's, until the next call. */
  override({ draw, settings }: { draw?: string; settings?: Changes }): void {
    this.notify('override', draw);
    this.source.override(settings ?? {});
  }

  /** Keeps the view from counting as settled until `work` has ended. */
  async settleAfter(work: Promise<unknown>): Promise<void> {
    this.#unsettled++;
    await work;
    this.#unsettled--;
    this.shell.outcomes.check();
  }

  isSettled(): boolean {
    const waiting = this.source.busy || this.#unsettled > 0;
    return this.shell.state === 'drawn' && !waiting && this.picture.isSized() && this.viewer.isSettled();
  }

  stats(): Partial<Stats> {
    const { pool = null, poolReason = '', workers = 0 } = poolStats(this.engine) ?? {};
    return { ...this.viewer.stats(), pool, poolReason, workers };
  }

  emit(type: string, detail?: unknown): void {
    this.shell.emit(type, detail);
  }

  /** Sends an `error` event for a problem that leaves the view as it is. */
  report(code: string, error: unknown): void {
    this.shell.report(code, error);
  }

  add<Tag extends keyof HTMLElementTagNameMap>(parent: ParentNode, tag: Tag, part: string): HTMLElementTagNameMap[Tag] {
    return this.shell.add(parent, tag, part);
  }

  addStyles(text: string): void {
    this.shell.addStyles(text);
  }

  label(node: Element, key: LabelName, text: string, attribute?: string): void {
    this.shell.label(node, key, text, attribute);
  }

  /** Appends a button, labelled by the key `part`. */
  button(parent: ParentNode, part: LabelName, text: string, icon: string, onClick: () => void): HTMLButtonElement {
    const button = this.add(parent, 'button', part);
    this.label(button, part, text, 'aria-label');
    dressButton(button, icon);
    button.addEventListener('click', onClick);
    return button;
  }

  /** A frame must be taken at once. Other events wait until the engine's call has ended, so listeners may call it. */
  #receive(type: string, detail: unknown): void {
    if (type === 'frame') this.notify(type);
    else queueMicrotask(() => this.notify(type, detail));
  }
}
