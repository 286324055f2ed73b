// "Under the hood": the pool at work, with a switch between its back ends. Closed, it is a line of figures.
import { type Engine, type PoolName, poolStats, switchPool, takeTimeline } from '../../engine/index.ts';
import { jumpTo, radians, viewOf } from '../state/terrain.ts';
import { optionsOf, segmented } from '../ui/controls.ts';
import { button, h, icon, liveText, refresh, uniqueId } from '../ui/dom.ts';
import type { Form } from '../ui/form.ts';
import { bytes, count, duration } from '../ui/format.ts';
import { notedSection } from '../ui/sections.ts';
import { Timeline } from './timeline.ts';
import { travellers } from './travellers.ts';

const POOLS: PoolName[] = ['rayon', 'workers', 'inline'];
/** Figures change no faster than they can be read. */
const FIGURES_MS = 250;
/** The chart stands still this long after the last job or frame, so that there is time to study it. */
const LINGER_MS = 300;
/** Further than the eye sees, in metres, so that no chunk is left over. */
const JUMP = 150_000;

/** Sends `toggle` when it opens or closes. */
export class Hood extends EventTarget {
  readonly element: HTMLElement;
  readonly #form: Form;
  readonly #engine: Engine;
  readonly #timeline = new Timeline();
  readonly #body = h('div', { class: 'hood-body', id: uniqueId(), hidden: true });
  readonly #toggle: HTMLElement;
  #figuresTimer: ReturnType<typeof setTimeout> | undefined;
  #settling: Promise<void> | undefined;
  #frameRequest = 0;
  #frameGap = 0;
  #lastJump = 'Try it on each pool, and compare.';

  constructor(form: Form, engine: Engine) {
    super();
    this.#form = form;
    this.#engine = engine;
    const { terrain } = form.store;
    const figure = (className: string, read: () => string) => liveText('span', `figure ${className}`, read);
    const onclick = () => this.setOpen(!this.open);
    this.#toggle = h(
      'button',
      { type: 'button', class: 'hood-toggle', 'aria-expanded': 'false', 'aria-controls': this.#body.id, onclick },
      icon('pulse'),
      h('span', { class: 'title' }, 'Under the hood'),
      h(
        'span',
        { id: 'stats' },
        figure('', () => this.#poolName()),
        figure('minor', () => `${terrain.stats.chunks} chunks`),
        figure('minor', () => `${count(terrain.stats.triangles)} triangles`),
        figure('', () => duration(terrain.stats.frameMs)),
      ),
      icon('chevron'),
    );
    this.element = h('section', { class: 'hood card', 'aria-label': 'Under the hood' }, this.#toggle, this.#body);
    for (const type of ['progress', 'viewchange', 'worldchange'] as const) {
      terrain.addEventListener(type, () => this.#followView());
    }
    this.#followView();
  }

  get open(): boolean {
    return !this.#body.hidden;
  }

  setOpen(open: boolean): void {
    if (open === this.open) return;
    if (!this.#body.hasChildNodes()) this.#body.append(...this.#content());
    this.#body.hidden = !open;
    this.element.toggleAttribute('data-open', open);
    this.#toggle.setAttribute('aria-expanded', String(open));
    this.#engine.recordTimeline(open);
    cancelAnimationFrame(this.#frameRequest);
    this.#timeline.clear();
    if (open) this.#watch();
    this.dispatchEvent(new Event('toggle'));
  }

  #pool() {
    return poolStats(this.#engine);
  }

  #queued(): number {
    return this.#pool()?.queued.reduce((sum, jobs) => sum + jobs, 0) ?? 0;
  }

  #poolName(): string {
    const { pool, workers } = this.#form.store.terrain.stats;
    return workers > 0 ? `${pool} × ${workers}` : String(pool);
  }

  #content(): HTMLElement[] {
    const { store, notices } = this.#form;
    const fact = (name: string, read: () => string) =>
      h('div', {}, h('dt', {}, name), h('dd', {}, liveText('span', '', read)));
    const pool = {
      get: () => this.#pool()?.pool ?? '',
      set: (name: string) => {
        switchPool(this.#engine, name as PoolName);
        this.#timeline.clear();
      },
    };
    const jump = () => notices.guard('The jump failed', this.#jump());
    const { canvas, legend } = this.#timeline;
    new ResizeObserver(() => this.#timeline.draw(this.#pool()?.workers ?? 0)).observe(canvas);
    const meters = h(
      'dl',
      { class: 'meters' },
      fact('Queued', () => String(this.#queued())),
      fact('Running', () => String(this.#pool()?.inFlight ?? 0)),
      fact('Done', () => count(this.#pool()?.completed ?? 0)),
      fact('Frame', () => duration(this.#frameGap)),
      fact('Memory', () => bytes(store.terrain.stats.bytes)),
    );
    return [
      h('div', {}, meters, canvas, legend),
      h(
        'div',
        { class: 'switches' },
        notedSection('Pool', segmented('Pool', optionsOf(POOLS), pool), () => this.#pool()?.poolReason ?? ''),
        notedSection('Give it work', button(`Jump ${JUMP / 1000} km`, jump, { icon: 'play' }), () => this.#lastJump),
        ...travellers(this.#form),
      ),
    ];
  }

  async #jump(): Promise<void> {
    const { terrain } = this.#form.store;
    const { x, z, heading, ...rest } = viewOf(terrain);
    const started = performance.now();
    jumpTo(terrain, {
      ...rest,
      heading,
      x: x + Math.sin(radians(heading)) * JUMP,
      z: z - Math.cos(radians(heading)) * JUMP,
    });
    this.#lastJump = 'Computing…';
    await terrain.settled();
    this.#lastJump = `Full detail after ${duration(performance.now() - started)} on ${this.#poolName()}.`;
  }

  /** The view's last and finest frame comes after its last event. */
  #followView(): void {
    const done = () => {
      this.#settling = undefined;
      this.#refreshSoon();
    };
    this.#settling ??= this.#form.store.terrain.settled().then(done, done);
    this.#refreshSoon();
  }

  #refreshSoon(): void {
    this.#figuresTimer ??= setTimeout(() => {
      this.#figuresTimer = undefined;
      refresh(this.element);
    }, FIGURES_MS);
  }

  /** Samples every animation frame, whose spacing is what shows a blocked page. */
  #watch(): void {
    const { terrain } = this.#form.store;
    let [before, active, frames] = [performance.now(), performance.now(), terrain.stats.frames];
    /** The chart's clock leaves out the milliseconds in which it stood still. */
    let skipped = 0;
    const sample = () => {
      const [time, stats, queued] = [performance.now(), terrain.stats, this.#queued()];
      const spans = takeTimeline(this.#engine).map((job) => ({
        ...job,
        start: job.start - skipped,
        end: job.end - skipped,
      }));
      const drew = stats.frames !== frames;
      if (drew || spans.length > 0 || queued > 0 || this.#pool()?.inFlight) active = time;
      if (time - active < LINGER_MS) {
        this.#frameGap = time - before;
        const script = drew ? stats.frameMs : 0;
        this.#timeline.add({ time: time - skipped, gap: this.#frameGap, script, queued }, spans);
        this.#timeline.draw(stats.workers);
      } else {
        skipped += time - before;
      }
      [before, frames] = [time, stats.frames];
      this.#refreshSoon();
      this.#frameRequest = requestAnimationFrame(sample);
    };
    this.#frameRequest = requestAnimationFrame(sample);
  }
}
