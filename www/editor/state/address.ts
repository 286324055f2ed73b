// Keeps the address bar at the present scene, and opens the links that arrive in it.
import type { ExpandedSettings } from '#settings';
import { World } from '../../world.ts';
import type { Notices } from '../ui/notices.ts';
import { readLink, type Scene, writeLink } from './link.ts';
import { remember } from './memory.ts';
import { type Store, scenic } from './store.ts';
import { applyLook, jumpTo, showView, viewOf } from './terrain.ts';

/** Safari allows 100 writes of the address in 30 s. */
const WRITE_INTERVAL_MS = 400;

export class Address {
  readonly #store: Store;
  readonly #notices: Notices;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** Links being opened. The address is theirs meanwhile. */
  #opening = 0;
  /** Whether the address holds a link that did not open in full. It then stays in the browser's history. */
  #unopened = false;

  constructor(store: Store, notices: Notices) {
    this.#store = store;
    this.#notices = notices;
    store.addEventListener('change', () => this.#writeSoon());
    store.terrain.addEventListener('viewchange', ({ detail }) => {
      if (!this.#unopened || detail.source === 'user') this.#writeSoon();
    });
    new MutationObserver(() => this.#writeSoon()).observe(store.terrain, { attributeFilter: ['draw', 'controls'] });
    addEventListener('hashchange', () => this.open());
    remember('scene', () => (this.#unopened || this.#opening > 0 ? undefined : this.scene()));
    if (location.hash) this.#writeSoon();
  }

  scene(): Scene<ExpandedSettings> {
    const { settings, terrain } = this.#store;
    return { settings, view: viewOf(terrain), draw: terrain.draw, controls: terrain.controls };
  }

  /** The URL of the present scene. */
  async link(): Promise<string> {
    return new URL(await writeLink(this.scene()), location.href).href;
  }

  /** Opens the link in the address bar, as a step that can be undone. */
  async open(): Promise<void> {
    const fragment = location.hash;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#opening++;
    this.#unopened = true;
    try {
      const scene: Scene = fragment ? await readLink(fragment) : { settings: {} };
      // As text, because a link that holds a mere string must not be taken for JSON.
      const settings = await World.expand(JSON.stringify(scene.settings));
      if (fragment !== location.hash) return;
      const { view } = scene;
      this.#notices.clear();
      applyLook(this.#store.terrain, scene);
      await this.#store.rewrite(() => ({ ...settings }), { viewpoint: view ? () => view : scenic, lenient: true });
      this.#unopened = !(await this.#checkView(scene));
    } catch (error) {
      this.#notices.fail('This link could not be opened', error);
    } finally {
      this.#opening--;
    }
  }

  /** Falls back to a scenic spot if the element refuses the link's view, and says whether it took that. */
  async #checkView({ view }: Scene): Promise<boolean> {
    const { terrain, world } = this.#store;
    try {
      if (view) await showView(terrain, view);
      return true;
    } catch (error) {
      jumpTo(terrain, await scenic(world));
      this.#notices.fail('Part of this link could not be opened', error);
      return false;
    }
  }

  #writeSoon(): void {
    if (this.#timer !== undefined || this.#opening > 0) return;
    this.#timer = setTimeout(async () => {
      this.#timer = undefined;
      const before = location.href;
      const link = await this.link();
      if (location.href !== before || this.#opening > 0) return;
      history[this.#unopened ? 'pushState' : 'replaceState'](null, '', link);
      this.#unopened = false;
    }, WRITE_INTERVAL_MS);
  }
}
