// Travellers and other people: what `element.session()` resolves to.

import type { SessionOptions } from '../element/session.ts';
import type { Place, Problem, Threading } from '../element/types.ts';
import type { WidgetContext } from '../element/widget.ts';
import { filesOf } from '../engine/files.ts';
import { loadWasm } from '../engine/wasm.ts';
import { World } from '../world.ts';
import { roomBar } from './room-bar.ts';
import type { Sim } from './run.ts';
import { coded, randomId, SessionSupervisor } from './supervisor.ts';
import type * as types from './types.ts';

/** Figures take a tick and a half to reach each state, so that a late one does not make them stall. */
const GLIDE_SECONDS = 0.1;
/** With four bytes to a character, this still fits a presence. */
const MAX_NAME_LENGTH = 48;

let loading: Promise<Sim> | undefined;

/** @internal */
export async function openSession(widget: WidgetContext, options: SessionOptions): Promise<Session> {
  loading ??= loadWasm<Sim>(...filesOf('sim'));
  const sim = await loading.catch((error) => {
    loading = undefined;
    throw error;
  });
  widget.signal.throwIfAborted();
  return await Session.open(widget, sim, options);
}

/**
 * A simulation of travellers, shared with everyone in the element's `room`. A command resolves once it has been carried
 * out. The events are `tick` (travellers have moved) and `change` (status or people).
 */
export class Session extends EventTarget {
  readonly #widget: WidgetContext;
  readonly #sim: Sim;
  readonly #supervisor: SessionSupervisor;
  /** The last order to each traveller that has one under way. */
  readonly #orders = new Map<number, Promise<unknown>>();
  #name = '';
  #presenting = false;
  #following = false;
  /** The presenter as they were last followed. */
  #followed: types.Person | undefined;
  #shown: Float64Array = new Float64Array();

  private constructor(widget: WidgetContext, sim: Sim, options: SessionOptions) {
    super();
    this.#widget = widget;
    this.#sim = sim;
    this.#supervisor = new SessionSupervisor(widget, sim, options, (what) => this.#refresh(what));
    widget.on<{ source: string }>('viewchange', ({ source }) => {
      if (source !== 'script' && this.#following) this.following = false;
      else this.#announce();
    });
    for (const type of ['tour', 'tourstop']) widget.on(type, () => this.#announce());
    roomBar(widget, this);
  }

  /** @internal */
  static open(widget: WidgetContext, sim: Sim, options: SessionOptions): Promise<Session> {
    const session = new Session(widget, sim, options);
    return session.#supervisor.withRun(() => session);
  }

  get status(): types.Status {
    return this.#supervisor.status;
  }

  /** Why the room has turned this page away, if it has. */
  get refusal(): Problem | undefined {
    return this.#supervisor.refusal;
  }

  /** Asks the room again while `status` is `refused`. */
  rejoin(): Promise<void> {
    return this.#supervisor.rejoin();
  }

  /** The mode in use, which is `single` if the workers of another could not start. */
  get threading(): Threading {
    return this.#supervisor.run?.options.threading ?? 'single';
  }

  /** How many ticks of 66 ms have run. They run only while some traveller has work. */
  get tick(): number {
    return this.#supervisor.tick;
  }

  /** The last hash that was compared: every 30 ticks, and when the ticks stop. */
  get checkpoint(): types.Checkpoint | undefined {
    return this.#supervisor.checkpoint;
  }

  get travellers(): types.Traveller[] {
    return JSON.parse(this.#core?.travellers() ?? '[]');
  }

  get flags(): types.Flag[] {
    return JSON.parse(this.#core?.flags() ?? '[]');
  }

  /** Everyone in the room, this page included. */
  get people(): types.Person[] {
    return JSON.parse(this.#core?.people() ?? '[]');
  }

  /** What the others see in `people`. */
  get name(): string {
    return this.#name;
  }

  set name(name: string) {
    const { length } = [...String(name)];
    if (length > MAX_NAME_LENGTH) throw new RangeError(`name has at most ${MAX_NAME_LENGTH} characters, not ${length}`);
    this.#name = String(name);
    this.#announce();
  }

  /** Whether this page presents, or will as soon as nobody else does. */
  get presenting(): boolean {
    return this.#presenting;
  }

  set presenting(presenting: boolean) {
    this.#presenting = Boolean(presenting);
    this.#core?.present(this.#presenting);
    this.following &&= !presenting;
  }

  /** Whether the camera follows the presenter's. It ends when the reader steers, or the presenter stops. */
  get following(): boolean {
    return this.#following;
  }

  set following(following: boolean) {
    [this.#following, this.#followed] = [Boolean(following), undefined];
    this.#announce();
    this.#refresh('people');
  }

  /** Resolves to the new traveller's id. */
  async add(traveller: types.NewTraveller): Promise<number> {
    const id = randomId();
    await this.#supervisor.command({ add: { ...traveller, id } });
    if (!this.#find(id)) throw coded('limit', 'The session has all the travellers that it may: 4096');
    return id;
  }

  /** Replaces a traveller's tasks, or with `queue` adds to them. Rejects with the `code` `unreachable` if a walk is. */
  order(id: number, tasks: types.Task[], { queue = false } = {}): Promise<void> {
    // Each route starts where the last order leaves the traveller.
    const order = Promise.allSettled([this.#orders.get(id)]).then(() => this.#order(id, tasks, queue));
    this.#orders.set(id, order);
    return order.finally(() => this.#orders.get(id) === order && this.#orders.delete(id));
  }

  /** Halts a traveller, which keeps its tasks. */
  pause(id: number): Promise<void> {
    return this.#tell('pause', id);
  }

  resume(id: number): Promise<void> {
    return this.#tell('resume', id);
  }

  /** Ends a traveller's present task. */
  skip(id: number): Promise<void> {
    return this.#tell('skip', id);
  }

  remove(id: number): Promise<void> {
    return this.#tell('remove', id);
  }

  /** Removes every traveller and flag. */
  async clear(): Promise<void> {
    await this.#supervisor.command('clear');
  }

  /** A JSON file of the world and of all that has happened since this page joined. */
  async save(): Promise<Blob> {
    const text = await this.#supervisor.withRun((run) => this.#supervisor.save(run));
    return new Blob([text], { type: 'application/json' });
  }

  /** Plays a saved session in its own world, in place of this one. Resolves at its end, from where the session goes on. */
  async replay(file: Blob | string, { speed = 1, maxDelay = 0 }: types.ReplayOptions = {}): Promise<types.Checkpoint> {
    const { SessionFile } = this.#sim;
    if (!(speed >= 0.01)) throw new RangeError(`speed must be from 0.01 to Infinity, not ${speed}`);
    if (!(maxDelay >= 0 && maxDelay <= 1000)) throw new RangeError(`maxDelay must be from 0 to 1000, not ${maxDelay}`);
    if (this.#supervisor.run?.options.room) throw coded('session', 'A replay cannot run in a room; remove room first');
    if (file instanceof Blob && file.size > SessionFile.maxBytes()) {
      throw new RangeError(`A saved session has at most ${SessionFile.maxBytes()} bytes, not ${file.size}`);
    }
    const text = file instanceof Blob ? await file.text() : String(file);
    const saved = new SessionFile(text);
    const [settings, tick, expected] = [JSON.parse(saved.settings()), saved.end(), saved.hash()];
    saved.free();

    if (this.#supervisor.fingerprint(settings) !== this.#supervisor.fingerprint()) {
      // Made first, so that faulty settings leave everything as it is.
      (await World.create(settings)).dispose();
      this.#widget.inputs.writeSettings(settings);
      this.#widget.source.reload();
    }
    const hash = await this.#supervisor.replay({ text, speed, maxDelay: Math.round(maxDelay) });
    if (hash !== expected)
      throw coded('mismatch', `The replay ended on the hash ${hash}, and the file says ${expected}`);
    return { tick, hash };
  }

  get #core() {
    return this.#supervisor.run?.core;
  }

  #find(id: number): types.Traveller | undefined {
    return Number.isInteger(id) ? JSON.parse(this.#core?.travellers(id) ?? '[]')[0] : undefined;
  }

  /** Waits for a change of thread mode, during which there are no travellers to find. */
  #require(id: number): Promise<types.Traveller> {
    return this.#supervisor.withRun(
      () => this.#find(id) ?? Promise.reject(coded('traveller', `There is no traveller with the id ${id}`)),
    );
  }

  async #tell(verb: string, id: number): Promise<void> {
    await Promise.allSettled([this.#orders.get(id)]);
    await this.#require(id);
    await this.#supervisor.command({ [verb]: id });
  }

  async #order(id: number, tasks: types.Task[], queue: boolean): Promise<void> {
    const traveller = await this.#require(id);
    let from: Place = (queue && traveller.goal) || traveller;
    const written = [];
    for (const task of tasks) {
      const names = Object.keys(Object(task)).join();
      if (!['walk', 'path', 'wait', 'flag'].includes(names)) {
        throw new TypeError(`A task has one of walk, path, wait and flag, not ${JSON.stringify(task)}`);
      }
      // A route leaves out its start, which a traveller on the move has passed by now.
      let path = 'path' in task ? task.path : undefined;
      if ('walk' in task) path = (await this.#route(from, task.walk)).slice(1);
      written.push(path ? { path: path.map(({ x, z }) => [x, z]) } : task);
      from = path?.at(-1) ?? from;
    }
    await this.#supervisor.command({ order: { id, tasks: written, queue: Boolean(queue) } });
    if (this.#core?.declined(id)) throw coded('limit', 'The travellers have all the waypoints that they may: 200000');
  }

  async #route(from: Place, to: Place): Promise<Place[]> {
    const route = await this.#widget.world?.route(from, to, { priority: 'high' });
    if (!route) throw coded('unreachable', `No route was found from ${from.x}, ${from.z} to ${to.x}, ${to.z}`);
    return route;
  }

  #announce(): void {
    if (this.status !== 'online' || this.#widget.signal.aborted) return;
    const [view, stop] = [this.#widget.pilot.view(), this.#widget.commands.currentStop()];
    if (view) this.#core?.setPresence(JSON.stringify({ name: this.#name, view, following: this.#following, ...stop }));
  }

  #follow(): void {
    const [{ pilot }, { people }, before] = [this.#widget, this, this.#followed];
    const presenter = people.find((person) => person.presenting && !person.self);
    this.#followed = presenter;
    if (!presenter) {
      // When this page's own connection drops, everyone is gone, and it goes on following once they are back.
      if (before && people.length > 0) this.following = false;
      return;
    }
    const { view, stop, arrived } = presenter;
    if (stop !== before?.stop || arrived !== before.arrived) pilot.mirrorStop(stop, arrived);
    if (JSON.stringify(view) !== JSON.stringify(before?.view))
      pilot.follow(view.x, view.y, view.z, view.heading, view.pitch);
  }

  #refresh(what: string): void {
    const { pilot } = this.#widget;
    const core = this.#core;
    if (!core) return;
    if (what === 'status') {
      this.#announce();
      core.present(this.#presenting);
    }
    // The last run's figures stay until the new one has its own.
    const figures = this.status === 'starting' ? this.#shown : core.figures();
    if (figures.length !== this.#shown.length || figures.some((number, at) => number !== this.#shown[at])) {
      pilot.setFigures(figures, GLIDE_SECONDS);
      this.#shown = figures;
    }
    if (what === 'people' && this.#following) this.#follow();
    this.dispatchEvent(new Event(what === 'picture' ? 'tick' : 'change'));
  }
}
