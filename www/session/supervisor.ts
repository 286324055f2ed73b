// Keeps one run going that suits the element's `room`, `threading` and world, and reports its errors.

import type { SessionOptions } from '../element/session.ts';
import type { Problem, Threading } from '../element/types.ts';
import type { WidgetContext } from '../element/widget.ts';
import { Run, type RunOptions, type Sim } from './run.ts';
import type { Checkpoint, Status } from './types.ts';

/** 48 random bits, which a JavaScript number holds exactly. */
export const randomId = (): number =>
  crypto.getRandomValues(new Uint8Array(6)).reduce((id, byte) => id * 256 + byte, 0);

export const coded = (code: string, message: string): Error => Object.assign(new Error(message), { code });

/** A replay that only carries travellers over to a new run. */
const atOnce = (text: string | undefined): RunOptions['replay'] =>
  text === undefined ? undefined : { text, speed: Number.POSITIVE_INFINITY, maxDelay: 0 };

export class SessionSupervisor {
  status: Status = 'starting';
  /** Why the room has turned this page away, until it is let in. */
  refusal: Problem | undefined;
  tick = 0;
  checkpoint: Checkpoint | undefined;
  /** Undefined only between two runs, and after the last. */
  run: Run | undefined;
  readonly #widget: WidgetContext;
  readonly #sim: Sim;
  readonly #onChange: (what: string) => void;
  readonly #key = randomId();
  readonly #options: SessionOptions;
  /** What the present run was started for. */
  #asked = { room: undefined as string | undefined, threading: '', world: '' };
  /** Changes of run, and commands, take turns on this. */
  #turn: Promise<unknown> = Promise.resolve();
  /** Settles once every command so far has been applied. */
  #applied: Promise<unknown> = Promise.resolve();
  #lastError = '';

  /** `onChange` is told `status`, `picture` or `people`. */
  constructor(widget: WidgetContext, sim: Sim, options: SessionOptions, onChange: (what: string) => void) {
    this.#widget = widget;
    this.#sim = sim;
    this.#options = options;
    this.#onChange = onChange;
    const reconsider = () => this.#inTurn(() => this.#suit()).catch((error) => this.#report('session', error));
    widget.on('session', reconsider);
    reconsider();
    widget.signal.addEventListener('abort', () => this.#end());
  }

  /** Calls `use` with the run once it has started, after any earlier call or change. */
  async withRun<Result>(use: (run: Run) => Result): Promise<Awaited<Result>> {
    // Wrapped, so that the next turn does not wait for a promise that `use` returns.
    const [result] = await this.#inTurn(async () => {
      if (!this.run) throw coded('session', 'The session could not start');
      return [use(this.run)] as const;
    });
    return await result;
  }

  /** Asks the room again after it has refused this page for good. */
  rejoin(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.status === 'refused') await this.#start(this.#options.threading);
    });
  }

  /** Resolves once the command has been carried out. */
  command(command: unknown): Promise<unknown> {
    return this.withRun((run) => {
      run.core.command(JSON.stringify(command));
      const applied = run.next('applied');
      this.#applied = applied.catch(() => {});
      return applied;
    });
  }

  async save(run: Run): Promise<string> {
    run.core.save(JSON.stringify(this.#widget.world?.settings));
    const text = await run.next<string | Error>('saved');
    if (text instanceof Error) throw text;
    return text;
  }

  /** Starts again from a saved session, and resolves to the hash at its end. */
  async replay(replay: NonNullable<RunOptions['replay']>): Promise<string> {
    const [end] = await this.#inTurn(async () => {
      if (this.#options.room)
        throw coded('session', 'A session cannot be replayed in a room; remove the room attribute first');
      return await this.#start(this.#options.threading, replay);
    });
    return (await end) ?? '';
  }

  fingerprint(settings: unknown = this.#widget.world?.settings): string {
    return this.#sim.worldFingerprint(JSON.stringify(settings ?? null));
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#turn.then(() => {
      this.#widget.signal.throwIfAborted();
      return work();
    });
    this.#turn = result.catch(() => {});
    return result;
  }

  async #suit(): Promise<void> {
    const { room, threading, world } = this.#asked;
    const sameRoom = room === this.#options.room && (!room || world === this.fingerprint());
    if (this.run && sameRoom && threading === this.#options.threading) return;
    let replay: RunOptions['replay'];
    // Without a room to rejoin, travellers move to the new threads by way of a saved session.
    if (this.run && sameRoom && !room) {
      await this.#applied;
      replay = atOnce(await this.save(this.run));
    }
    const [end] = await this.#start(this.#options.threading, replay);
    await end;
  }

  /** Resolves when a run has started, to the promise of its replay's end. Without workers it uses none. */
  async #start(threading: Threading, replay?: RunOptions['replay']): Promise<[Promise<string> | undefined]> {
    this.#end();
    this.#widget.signal.throwIfAborted();
    this.#asked = { room: this.#options.room, threading: this.#options.threading, world: this.fingerprint() };
    const options = {
      threading,
      room: this.#options.room,
      key: this.#key,
      settings: this.#widget.world?.settings,
      replay,
    };
    const run = new Run(this.#sim, options, (kind, detail) => this.#hear(run, kind, detail));
    [this.run, this.tick, this.checkpoint, this.#lastError] = [run, 0, undefined, ''];
    this.refusal = undefined;
    this.#setStatus('starting');
    const end = replay && run.next<string>('replayed');
    end?.catch(() => {});
    try {
      await run.started;
    } catch (error) {
      if (threading === 'single') throw error;
      if (!this.#widget.signal.aborted) return this.#start('single', replay);
    }
    return [end];
  }

  #end(): void {
    this.run?.end();
    this.run = undefined;
  }

  #hear(run: Run, kind: string, detail: string): void {
    const { room, replay } = run.options;
    switch (kind) {
      case 'picture':
        this.tick = Number(detail);
        this.#onChange(kind);
        break;
      case 'people':
        this.#onChange(kind);
        break;
      case 'checked':
        this.checkpoint = JSON.parse(detail);
        break;
      case 'joined':
        [this.#lastError, this.refusal] = ['', undefined];
        this.#setStatus(room ? 'online' : replay ? 'replaying' : 'local');
        break;
      case 'replayed':
        this.#setStatus('local');
        break;
      case 'offline':
        // A drop is mended in silence, unless the first try at that fails too.
        if (this.status !== 'online') this.#report('room', detail);
        this.#setStatus('offline');
        break;
      case 'refused': {
        const { code, message, final } = JSON.parse(detail);
        this.refusal = { code: code === 'world' ? 'different-world' : code, message };
        const error = coded(this.refusal.code, `Not admitted to ${room}: ${message}`);
        this.#report(code, error);
        if (final) queueMicrotask(() => run.fail(error));
        this.#setStatus(final ? 'refused' : 'offline');
        break;
      }
      case 'mismatch':
        this.#report('mismatch', `The travellers differed from the room's after tick ${detail}, and were reloaded`);
        break;
      case 'fault':
        this.#report('threading', `${detail}. The session goes on with threading="single"`);
        if (this.status === 'starting') break;
        this.#inTurn(async () => this.run === run && (await this.#start('single', atOnce(run.core.rescue())))[0]).catch(
          () => {},
        );
    }
  }

  #setStatus(status: Status): void {
    this.status = status;
    this.#onChange('status');
  }

  /** The same error is reported once, however often it is tried again. */
  #report(code: string, error: unknown): void {
    if (this.#widget.signal.aborted || this.#lastError === String(error)) return;
    this.#lastError = String(error);
    this.#widget.report(code, error);
  }
}
