// Turns `src`, `settings`, `preset`, `seed` and `update` into the viewer's world.
import type { WorldSettings } from '#settings';
import { World } from '../world.ts';
import { valueAt } from './fields.ts';
import { parseSettings, type SettingsFile } from './settings-file.ts';
import type { Changes } from './types.ts';
import type { WidgetContext } from './widget.ts';

/** A hidden tab has no animation frames, and waits this long instead. */
const HIDDEN_FRAME_MS = 100;

function nextFrame(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, HIDDEN_FRAME_MS);
  });
}

export class WorldSource {
  /** The author's world. */
  world: World | undefined;
  readonly #widget: WidgetContext;
  readonly #file: SettingsFile;
  /** The author's world under a tour stop's changes, while there are any. */
  #overridden: World | undefined;
  #override: Changes = {};
  /** The worlds that the page has been given. Whether it still holds one, only the garbage collector knows. */
  #lent: WeakRef<World>[] = [];
  /** The work under way. Aborting it keeps its result off the screen. */
  #work: AbortController | undefined;
  #reloading = false;
  #changed = false;

  constructor(widget: WidgetContext, file: SettingsFile) {
    this.#widget = widget;
    this.#file = file;
    widget.signal.addEventListener('abort', () => {
      this.#work?.abort();
      this.#overridden?.dispose();
      this.world?.dispose();
      for (const lent of this.#lent) lent.deref()?.dispose();
    });
    this.reload();
  }

  /** Whether a write has yet to reach the viewer. */
  get busy(): boolean {
    return this.#work !== undefined;
  }

  /** The world that is drawn. */
  get drawn(): World | undefined {
    return this.#overridden ?? this.world;
  }

  /** Undefined while a newer world is on its way. */
  get settings(): WorldSettings | undefined {
    return this.#reloading ? undefined : this.world?.settings;
  }

  /** The author's world, which from now on outlasts its replacement. */
  lend(): World | undefined {
    if (this.world && !this.#isLent(this.world)) {
      this.#lent = [...this.#lent.filter((lent) => lent.deref()), new WeakRef(this.world)];
    }
    return this.world;
  }

  #isLent(world: World | undefined): boolean {
    return this.#lent.some((lent) => lent.deref() === world);
  }

  /** The height of the ground that is drawn, or of the water over it. */
  floorAt(x: number, z: number): number {
    return this.drawn?.core.floorAt(x, z) ?? 0;
  }

  /** Makes the world anew, in place of any that is still loading. */
  reload(): void {
    this.#widget.notify('reload');
    this.#run(true);
  }

  /** Applies the pending changes at the next frame. */
  update(): void {
    this.#changed = true;
    if (!this.busy) this.#run(!this.world);
  }

  override(changes: Changes): void {
    if (JSON.stringify(changes) === JSON.stringify(this.#override)) return;
    this.#override = changes;
    this.update();
  }

  async #run(reload: boolean): Promise<void> {
    const { shell } = this.#widget;
    this.#work?.abort();
    this.#work = new AbortController();
    const { signal } = this.#work;
    this.#reloading = reload;
    shell.outcomes.faults.delete('world');
    if (shell.state === 'failed') shell.setState('loading');

    try {
      // Writes made in one go make one world. The first gets a task of its own: starting the viewer has filled this one.
      await (this.world ? undefined : globalThis.scheduler?.yield?.());
      if (reload) await this.#show(await this.#create(signal), signal);
      while (this.#changed && this.world) {
        await nextFrame();
        signal.throwIfAborted();
        await this.#show(this.world, signal);
      }
    } catch (error) {
      if (signal.aborted) return;
      this.#file.forget();
      shell.fail('world', 'settings', error, !this.world);
    }
    if (signal.aborted) return;
    this.#work = undefined;
    this.#reloading = false;
    shell.outcomes.check();
    this.#widget.notify('idle');
  }

  async #create(signal: AbortSignal): Promise<World> {
    signal.throwIfAborted();
    const { host, inputs, engine } = this.#widget;
    const file = await this.#file.read(host.getAttribute('src'));
    signal.throwIfAborted();
    const inline =
      typeof inputs.settings === 'string' ? parseSettings(engine, inputs.settings, 'settings') : inputs.settings;
    const sources: unknown[] = [parseSettings(engine, file.text, file.url ?? 'src')];
    if (inline !== undefined) sources.push(inline);
    for (const name of ['preset', 'seed']) {
      const value = host.getAttribute(name);
      if (value && !inputs.replaced.has(name)) sources.push({ [name]: value });
    }
    if (inputs.updated) sources.push(inputs.updated);
    return World.createOn({ engine, inline: false, baseUrl: file.url }, sources, { signal });
  }

  /** Lays the changes over `base`, which is the present world or a new one, and hands the result to the viewer. */
  async #show(base: World, signal: AbortSignal): Promise<void> {
    const { inputs, viewer, shell } = this.#widget;
    const [before, overriddenBefore] = [this.world, this.#overridden];
    const [pending, { imagesFrom }] = [[...inputs.pending], inputs];
    [this.#changed, inputs.imagesFrom] = [false, undefined];

    const changed = await this.#tryChanges(base, pending, signal, imagesFrom);
    const world = changed ?? base;
    if (before) this.#yieldOverride(before, world, changed ? pending : []);
    const overrides = Object.keys(this.#override).length > 0 ? [this.#override] : [];
    const overridden = await this.#tryChanges(world, overrides, signal);
    // Found beforehand, so that `view` is right as soon as `world` is. After a failure the viewer searches for itself.
    if (base !== before && !inputs.isViewWhole())
      await (overridden ?? world).findScenicView({ signal }).catch(() => {});
    if (!signal.aborted) {
      inputs.pending.splice(0, pending.length);
      if (changed) inputs.updated = { ...changed.settings };
      [this.world, this.#overridden, this.#reloading] = [world, overridden, false];
      viewer.setWorld((overridden ?? world).core);
      this.#widget.notify('ground');
      if (base !== before) this.#widget.notify('landscape', !before);
    }
    for (const old of new Set([before, overriddenBefore, base, changed, overridden])) {
      if (old !== this.world && old !== this.#overridden && !this.#isLent(old)) old?.dispose();
    }
    if (signal.aborted || world === before) return;
    this.#widget.notify('world');
    shell.outcomes.check();
    shell.emit('worldchange');
  }

  /** Drops a stop's value for each setting that the author has written since, so that the last write wins. */
  #yieldOverride(before: World, after: World, updates: Changes[]): void {
    const isKept = ([path]: [string, unknown]) =>
      !updates.some((changes) => path in changes) &&
      JSON.stringify(valueAt(before.settings, path)) === JSON.stringify(valueAt(after.settings, path));
    this.#override = Object.fromEntries(Object.entries(this.#override).filter(isKept));
  }

  /** A new world, or undefined if there are no changes or they are refused. */
  async #tryChanges(
    world: World,
    updates: Changes[],
    signal: AbortSignal,
    imagesFrom?: World,
  ): Promise<World | undefined> {
    if (updates.length === 0 || signal.aborted) return undefined;
    try {
      return await world.updatedInTurn(updates, { imagesFrom, signal });
    } catch (error) {
      if (!signal.aborted) this.#widget.shell.fail('world', 'settings', error);
      return undefined;
    }
  }
}
