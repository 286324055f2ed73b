// The settings being edited. Every change goes through here, one at a time, and the engine validates it before the
// view or the history hears of it.
import type { ExpandedSettings, ImageSettings } from '#settings';
import { valueAt } from '../../element/fields.ts';
import type { Changes, View } from '../../element/types.ts';
import type { Engine } from '../../engine/index.ts';
import type { PlacedImage, World } from '../../world.ts';
import { History } from './history.ts';
import { resolveImages } from './images.ts';
import { type Absence, Loader } from './loader.ts';
import { jumpTo, nextWorld, overviewOfImage, type Terrain, takeOff, viewOf, worldOf } from './terrain.ts';

/** Chooses where to look at a new world from. */
export type Viewpoint = (world: World, terrain: Terrain) => View | Promise<View>;

export const scenic = (world: World): Promise<View> => world.findScenicView();

/** Looks at the last heightmap, which is what a world that has any is about. */
export const firstSight: Viewpoint = (world, terrain) => {
  const image = world.images.at(-1);
  if (image) takeOff(terrain);
  return image ? overviewOfImage(world, image) : scenic(world);
};

export interface RewriteOptions {
  /** Moves the camera. */
  viewpoint?: Viewpoint | undefined;
  /** Whether an image that cannot be loaded is kept for later, and is no reason to refuse the change. */
  lenient?: boolean;
  /** A world from `preload`, which this disposes of. */
  imagesFrom?: World | undefined;
}

/**
 * Sends `change` whenever the settings are new, `jump` when a step has moved the camera, `imageerror` with the reason
 * why an image was left out, and `idle` once no change is waiting, refused ones included.
 */
export class Store extends EventTarget {
  readonly terrain: Terrain;
  /** Valid and fully expanded. */
  settings: ExpandedSettings;
  readonly #engine: Engine;
  readonly #history: History;
  readonly #loader = new Loader(
    (world) => this.reload(world),
    (detail) => this.dispatchEvent(new CustomEvent('imageerror', { detail })),
  );
  /** Resolves to whether the last task worked. */
  #queue = Promise.resolve(true);
  #waiting = 0;
  #gestures = 0;
  /** The last task in the queue, if it is an edit that has not begun. A newer edit of its gesture takes its place. */
  #lastEdit: { gesture: string; changes: Changes; done?: Promise<void> } | undefined;

  constructor(terrain: Terrain, engine: Engine, settings: ExpandedSettings) {
    super();
    this.terrain = terrain;
    this.#engine = engine;
    this.settings = settings;
    this.#history = new History(settings);
  }

  get world(): World {
    return worldOf(this.terrain);
  }

  get canUndo(): boolean {
    return this.#history.at(-1) !== undefined;
  }

  get canRedo(): boolean {
    return this.#history.at(1) !== undefined;
  }

  /** The images that are in the settings and not in the world, by `src`. */
  get absent(): ReadonlyMap<string, Absence> {
    return this.#loader.absent;
  }

  /** Where the image at a position in the settings lies, unless it is absent. */
  placed(index: number): PlacedImage | undefined {
    const { images } = this.settings;
    return this.world.images[this.#loader.present(images).indexOf(images[index] as ImageSettings)];
  }

  /** Resolves once the changes made so far have been applied or refused: to false if one was waiting and was refused. */
  async flushed(): Promise<boolean> {
    return this.#waiting === 0 || (await this.#queue);
  }

  /** Why `changes` would be refused, if they would. */
  objection(changes: Changes): unknown {
    try {
      this.#withChanges(changes);
      return undefined;
    } catch (error) {
      return error;
    }
  }

  /** Makes the next edit a step of its own, even if it is of the same setting. */
  beginGesture(): void {
    this.#gestures++;
  }

  /** Sets values by path. It may be called faster than the view follows. */
  edit(changes: Changes): Promise<void> {
    const gesture = `${this.#gestures} ${Object.keys(changes)}`;
    if (this.#lastEdit?.gesture === gesture && this.#lastEdit.done) {
      this.#lastEdit.changes = changes;
      return this.#lastEdit.done;
    }
    const edit: { gesture: string; changes: Changes; done?: Promise<void> } = { gesture, changes };
    edit.done = this.#enqueue(async () => {
      if (this.#lastEdit === edit) this.#lastEdit = undefined;
      await this.#show(this.#withChanges(edit.changes));
      this.#history.record({ settings: this.settings }, gesture);
    });
    this.#lastEdit = edit;
    return edit.done;
  }

  /** Makes a step of changes that depend on the settings as they are when its turn comes. */
  rewrite(changesOf: (settings: ExpandedSettings) => Changes, options: RewriteOptions = {}): Promise<void> {
    const { viewpoint, imagesFrom } = options;
    return this.#enqueue(async () => {
      const from = viewOf(this.terrain);
      await this.#show(this.#withChanges(changesOf(this.settings)), options);
      if (viewpoint) this.#jump(await viewpoint(this.world, this.terrain));
      this.#history.record({ settings: this.settings, jump: viewpoint && { from, to: viewOf(this.terrain) } });
    }).finally(() => imagesFrom?.dispose());
  }

  /** Loads images beside the queue, which goes on meanwhile, for a later `rewrite` to take. */
  async preload(images: Partial<ImageSettings>[]): Promise<World> {
    const resolved = await resolveImages({ images });
    return this.world.updated({ ...resolved });
  }

  /** Adds an image, which `place` may move once its size is known. */
  async addImage(
    image: Partial<ImageSettings>,
    viewpoint: Viewpoint,
    place: (placed: PlacedImage) => Changes,
  ): Promise<void> {
    const imagesFrom = await this.preload([...this.#loader.present(this.settings.images), image]);
    const placed = imagesFrom.images.at(-1) as PlacedImage;
    const add = ({ images }: ExpandedSettings) => ({ images: [...images, { ...image, ...place(placed) }] });
    return this.rewrite(add, { viewpoint, imagesFrom });
  }

  /** Shows the settings again, with the images that can now be had, and the eye as high over them as it was. */
  reload(imagesFrom?: World): Promise<void> {
    return this.#enqueue(async () => {
      const view = viewOf(this.terrain);
      await this.#show(this.settings, { lenient: true, imagesFrom });
      jumpTo(this.terrain, view);
    }).finally(() => imagesFrom?.dispose());
  }

  /** Asks again for an image that has failed. */
  retry(src: string): Promise<void> {
    this.#loader.absent.delete(src);
    return this.reload();
  }

  undo(): Promise<void> {
    return this.#travel(-1);
  }

  redo(): Promise<void> {
    return this.#travel(1);
  }

  #travel(offset: -1 | 1): Promise<void> {
    return this.#enqueue(async () => {
      const step = this.#history.at(offset);
      if (!step) return;
      const view = offset < 0 ? this.#history.at(0)?.jump?.from : step.jump?.to;
      await this.#show(step.settings, { lenient: true });
      if (view) this.#jump(view);
      this.#history.move(offset);
    });
  }

  #jump(view: View): void {
    jumpTo(this.terrain, view);
    this.dispatchEvent(new Event('jump'));
  }

  #withChanges(changes: Changes): ExpandedSettings {
    // An earlier change in the queue may have removed the item that a path leads through.
    const hasParent = ([path]: [string, unknown]) =>
      !path.includes('.') || valueAt(this.settings, path.replace(/\.[^.]*$/, ''));
    return this.#engine.expandSettings(this.settings, [Object.fromEntries(Object.entries(changes).filter(hasParent))]);
  }

  #enqueue(task: () => Promise<void>): Promise<void> {
    this.#lastEdit = undefined;
    this.#waiting++;
    const done = this.#queue.then(task);
    this.#queue = done
      .then(
        () => true,
        () => false,
      )
      .finally(() => {
        this.#loader.prune(this.settings);
        if (--this.#waiting === 0) this.dispatchEvent(new Event('idle'));
      });
    return done;
  }

  /** Every top-level setting is written, so nothing of the last world remains but its decoded images. */
  async #show(wanted: ExpandedSettings, { lenient = false, imagesFrom }: RewriteOptions = {}): Promise<void> {
    const before = this.world;
    const { world, settings } = await this.#loader.load(before, wanted, lenient, imagesFrom);
    this.terrain.update({ ...world.settings }, { imagesFrom: world });
    await nextWorld(this.terrain).finally(() => world.dispose());
    before.dispose();
    this.settings = settings;
    this.dispatchEvent(new Event('change'));
  }
}
