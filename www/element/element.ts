import type { WorldSettings } from '#settings';
import type { Session } from '../session/session.ts';
import type { UpdateOptions, World } from '../world.ts';
import { type Fields, fingerprint, Inputs } from './inputs.ts';
import { importWidget, whenNear } from './lazy.ts';
import { propertyOf, REFLECTED, ReflectingElement } from './reflect.ts';
import { Shell } from './shell.ts';
import type {
  Changes,
  FlyOptions,
  Labels,
  Place,
  Position,
  Projection,
  Stats,
  TerrainEventMap,
  View,
} from './types.ts';
import type { Commands, WidgetContext } from './widget.ts';

/** After this long without the engine, the reader is told. Loading goes on, and may still succeed. */
const PATIENCE_MS = 30_000;

const WORLD_ATTRIBUTES = ['src', 'settings', 'preset', 'seed'];
const COUNTS = [
  'workers',
  'frames',
  'chunks',
  'pending',
  'triangles',
  'drawCalls',
  'bytes',
  'frameMs',
  'width',
  'height',
];

type Listener<Type extends keyof TerrainEventMap> = (this: EndlessTerrainElement, event: TerrainEventMap[Type]) => void;

interface TypedEvents {
  addEventListener<Type extends keyof TerrainEventMap>(
    type: Type,
    listener: Listener<Type>,
    options?: boolean | AddEventListenerOptions,
  ): void;
  removeEventListener<Type extends keyof TerrainEventMap>(
    type: Type,
    listener: Listener<Type>,
    options?: boolean | EventListenerOptions,
  ): void;
}

const Base = ReflectingElement as new () => TypedEvents & ReflectingElement;

/** An endless landscape to fly over. */
export class EndlessTerrainElement extends Base {
  static readonly observedAttributes = [...REFLECTED, 'settings', 'view', 'labels'];

  readonly #shell = new Shell(this);
  readonly #inputs = new Inputs();
  /** Exists while the element is in a document. Aborting it releases everything. */
  #life: AbortController | undefined;
  #started = false;
  #widget: WidgetContext | undefined;

  /** Where the eye is now. Writing an object, or text as in the attribute, jumps there, unless it repeats the last. */
  get view(): View | undefined {
    return this.#widget?.pilot.view() ?? this.#inputs.writtenView();
  }

  set view(view: View | string | null | undefined) {
    if (this.#inputs.repeats('view', view)) return;
    this.#inputs.writeView(view);
    this.#widget?.notify('attribute', 'view');
  }

  /** The world's settings, fully expanded once it has loaded. Writing other ones makes a new world. */
  get settings(): WorldSettings {
    return this.#widget?.source.settings ?? (this.#inputs.writtenSettings() as WorldSettings);
  }

  set settings(settings: WorldSettings | string | null | undefined) {
    if (this.#inputs.repeats('settings', settings) && !this.#hasFailed) return;
    const source = this.#widget?.source;
    const isOnShow =
      source?.busy === false && !this.#hasFailed && fingerprint(settings) === fingerprint(source.settings);
    this.#inputs.writeSettings(settings as Fields);
    if (!isOnShow) source?.reload();
  }

  /** Replacements for the interface's text, by name. */
  get labels(): Labels {
    return this.#shell.labels;
  }

  set labels(labels: Labels | string | null | undefined) {
    try {
      const given = (typeof labels === 'string' ? JSON.parse(labels) : labels) ?? {};
      if (typeof given !== 'object' || Array.isArray(given)) throw new TypeError(`It is ${JSON.stringify(given)}`);
      if (fingerprint(given) === fingerprint(this.labels)) return;
      this.#shell.labels = { ...given };
      this.#widget?.notify('attribute', 'labels');
    } catch (error) {
      this.#shell.report('attribute', `labels must be a JSON object of texts. ${error}`);
    }
  }

  /** The world on show, for queries and exports. It stays usable after a change, until the element leaves the page. */
  get world(): World | undefined {
    return this.#widget?.source.lend();
  }

  /** Figures on the pool and the last frame. */
  get stats(): Stats {
    const zeros = Object.fromEntries(COUNTS.map((name) => [name, 0]));
    return { pool: null, poolReason: 'not loaded', ...zeros, ...this.#widget?.stats() } as Stats;
  }

  /** Resolves once the view is drawn at its final detail, and rejects on an error. A lazy element starts loading. */
  settled(): Promise<void> {
    return this.#until(() => {
      this.#shell.outcomes.throwFault();
      return this.#widget?.isSettled() ?? false;
    });
  }

  /** Changes settings by path, as in `{ 'layers.0.octaves': 3 }`: merged, once a frame, never moving the camera. */
  update(changes: Changes, { imagesFrom }: Pick<UpdateOptions, 'imagesFrom'> = {}): void {
    this.#inputs.pending.push({ ...changes });
    this.#inputs.imagesFrom = imagesFrom ?? this.#inputs.imagesFrom;
    this.#widget?.source.update();
  }

  /**
   * Flies to a view, clearing the ground on the way, in `duration` seconds or a time that suits the distance.
   * Resolves to true on arrival, and to false if the reader or a later order takes over.
   */
  flyTo(view: Partial<View> | string, options?: FlyOptions): Promise<boolean> {
    const writes = this.#inputs.viewWrites;
    return this.#command((commands) => writes === this.#inputs.viewWrites && commands.flyTo(view, options));
  }

  /** Turns the eye, where it is, to face a place. Resolves as `flyTo` does. */
  lookAt(place: Place, options?: FlyOptions): Promise<boolean> {
    return this.#command((commands) => commands.lookAt(place, options));
  }

  /** Finds a route over land, draws it and follows it. Resolves as `flyTo` does, and rejects if none is found. */
  walkTo(goal: { x: number; z: number }): Promise<boolean> {
    return this.#command((commands) => commands.walkTo(goal));
  }

  /** Starts or resumes the tour, or cruises if there is none. */
  play(): Promise<void> {
    return this.#command((commands) => commands.play());
  }

  /** Pauses the tour or the cruise. */
  pause(): Promise<void> {
    return this.#command((commands) => commands.pause());
  }

  /** Goes on to the tour's next stop. */
  next(): Promise<void> {
    return this.#command((commands) => commands.next());
  }

  /** Goes back to the tour's previous stop. */
  previous(): Promise<void> {
    return this.#command((commands) => commands.previous());
  }

  /** The simulation of travellers, shared if there is a `room`. Its code loads on first use. */
  session(): Promise<Session> {
    return this.#command((commands) => commands.session());
  }

  /** The picture as an image file, without the interface; a PNG unless `type` says otherwise. */
  async toBlob(type?: string, quality?: number): Promise<Blob> {
    const copy = await this.#command((_, widget) => widget.picture.snapshot());
    return new Promise((resolve, reject) => {
      copy.toBlob(
        (blob) => (blob ? resolve(blob) : reject(new Error('The picture could not be encoded'))),
        type,
        quality,
      );
    });
  }

  /** The ground under a point of the viewport, as a mouse event gives it; null for the sky. */
  pick(clientX: number, clientY: number): Position | null {
    return this.#widget?.commands.pick(clientX, clientY) ?? null;
  }

  /** Where a place is in the viewport; null behind the eye, and before anything is drawn. */
  project(place: Place): Projection | null {
    return this.#widget?.commands.project(place) ?? null;
  }

  /** Outlines a square on the ground, from its north-west corner; null removes the outline. */
  outline(region: { x: number; z: number; extent: number } | null): Promise<void> {
    return this.#command((commands) => commands.outline(region));
  }

  connectedCallback(): void {
    this.#shell.restoreStyles();
    this.#widget?.notify('connected');
    if (this.#life) return;
    this.#life = new AbortController();
    this.#adoptEarlyProperties();
    if (this.loading.toLowerCase() === 'eager' || this.#shell.outcomes.waiting) this.#start();
    else whenNear(this, this.#life.signal, () => this.#start());
  }

  disconnectedCallback(): void {
    // A move is a removal and an insertion in one go, and keeps everything.
    queueMicrotask(() => {
      if (this.isConnected || !this.#life) return;
      const reason = new DOMException('<endless-terrain> was removed', 'AbortError');
      this.#life.abort(reason);
      this.#life = this.#widget = undefined;
      this.#started = false;
      this.#shell.reset(reason);
    });
  }

  attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    if (name === 'view' || name === 'settings' || name === 'labels') {
      // Through the prototype, since an early property may still hide the accessor.
      Reflect.set(EndlessTerrainElement.prototype, name, value?.trim() ? value : null, this);
    } else if (WORLD_ATTRIBUTES.includes(name)) {
      if (value === before && !this.#inputs.replaced.has(name) && !this.#hasFailed) return;
      this.#inputs.wroteWorld(name);
      this.#widget?.source.reload();
    } else {
      if (name === 'loading' && value?.toLowerCase() === 'eager') this.#start();
      else if (name === 'loading' && value && value.toLowerCase() !== 'lazy') {
        this.#shell.report('attribute', `loading: "${value}" is not allowed; use one of lazy, eager`);
      }
      this.#shell.describe();
      this.#widget?.notify('attribute', name);
    }
  }

  /** Whether the last world was refused. Writing it again then tries again. */
  get #hasFailed(): boolean {
    return this.#shell.outcomes.faults.has('world');
  }

  /** A property written before the element was defined hides the accessor of its name, until it is written again. */
  #adoptEarlyProperties(): void {
    const properties = EndlessTerrainElement.observedAttributes.map(propertyOf);
    for (const [name, value] of Object.entries(this)) {
      if (properties.includes(name) && Reflect.deleteProperty(this, name)) Reflect.set(this, name, value);
    }
  }

  async #start(): Promise<void> {
    if (!this.#life || this.#started) return;
    this.#started = true;
    const [shell, { signal }] = [this.#shell, this.#life];
    const fail = (code: string, error: unknown) => signal.aborted || shell.fail('start', code, error, true);
    const slow = setTimeout(fail, PATIENCE_MS, 'timeout', `Its files did not arrive within ${PATIENCE_MS / 1000} s.`);
    shell.setState('loading');
    try {
      const { prepareWidget } = await importWidget();
      const createWidget = await prepareWidget(shell, this.#inputs, signal);
      if (!signal.aborted) this.#widget = createWidget();
    } catch (error) {
      fail('load', error);
    } finally {
      clearTimeout(slow);
    }
  }

  #until(ready: () => boolean): Promise<void> {
    const outcome = this.#shell.outcomes.until(ready);
    this.#start();
    this.#widget?.picture.updateActivity();
    return outcome;
  }

  /** Runs a command as soon as there is a world, which may be at once. */
  async #command<Result>(command: (commands: Commands, widget: WidgetContext) => Result): Promise<Awaited<Result>> {
    const ready = () => Boolean(this.#widget?.world) || Boolean(this.#shell.outcomes.throwFault('start', 'world'));
    while (!this.#widget?.world) await this.#until(ready);
    const widget = this.#widget;
    const result = await command(widget.commands, widget);
    widget.signal.throwIfAborted();
    return result;
  }
}
