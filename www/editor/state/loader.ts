// Makes worlds of the editor's settings, without letting a heightmap's server hold up the editor or cost the user the
// heightmap. One that is slow, or that has failed in settings which were already the user's, stays in the settings
// and is left out of the world.
import type { ExpandedSettings, ImageSettings } from '#settings';
import type { World } from '../../world.ts';
import { sameSettings } from './history.ts';
import { isLocal, localizeImages, resolveImages } from './images.ts';
import { pause } from './pause.ts';

/** A server that takes longer than this is waited for in the background. */
const PATIENCE_MS = 1000;

/** Why an image is not in the world: it has failed, or without an `error` it is on its way. */
export interface Absence {
  error?: unknown;
}

export interface Loaded {
  world: World;
  /** With the absent images, and with what the others' sidecars have added. */
  settings: ExpandedSettings;
}

/** The one of `images` that an error is about. */
function culprit(error: unknown, images: ImageSettings[]): ImageSettings | undefined {
  const { code, path } = Object(error);
  return code === 'image' ? images.find((_, index) => path === `images.${index}.src`) : undefined;
}

export class Loader {
  /** By `src`. */
  readonly absent = new Map<string, Absence>();
  readonly #onArrival: (world: World | undefined) => void;
  readonly #onFailure: (error: unknown) => void;

  /** `onArrival` is called when a wait in the background is over, with a world that holds the images if they came. */
  constructor(onArrival: (world: World | undefined) => void, onFailure: (error: unknown) => void) {
    [this.#onArrival, this.#onFailure] = [onArrival, onFailure];
  }

  /** Those of `images` that are in the world. */
  present(images: ImageSettings[]): ImageSettings[] {
    return images.filter(({ src }) => !this.absent.has(src));
  }

  /** Forgets the absences of images that the settings no longer have. */
  prune({ images }: ExpandedSettings): void {
    for (const src of this.absent.keys()) if (!images.some((image) => image.src === src)) this.absent.delete(src);
  }

  /** A `lenient` call leaves out an image that fails, where any other rejects. */
  async load(shown: World, settings: ExpandedSettings, lenient: boolean, imagesFrom?: World): Promise<Loaded> {
    const images = this.present(settings.images);
    const isNew = (image: ImageSettings) => !shown.settings.images.some((known) => sameSettings(known, image));
    const hosted = imagesFrom ? [] : images.filter((image) => !isLocal(image.src) && isNew(image));
    const trial = resolveImages({ ...settings, images }).then((resolved) =>
      shown.updated({ ...resolved }, { imagesFrom }),
    );
    try {
      const world = await (hosted.length > 0 ? Promise.race([trial, pause(PATIENCE_MS)]) : trial);
      if (world) {
        const loaded = await localizeImages(world.settings);
        const all = settings.images.map((image) => loaded.images[images.indexOf(image)] ?? image);
        return { world, settings: { ...loaded, images: all } };
      }
      this.#awaitLater(trial, images, hosted);
    } catch (error) {
      const failed = lenient && culprit(error, images);
      if (!failed) throw error;
      this.#fail(failed, error);
    }
    return this.load(shown, settings, lenient, imagesFrom);
  }

  #fail({ src }: ImageSettings, error: unknown): void {
    this.absent.set(src, { error });
    this.#onFailure(error);
  }

  async #awaitLater(trial: Promise<World>, images: ImageSettings[], slow: ImageSettings[]): Promise<void> {
    const absence: Absence = {};
    for (const { src } of slow) this.absent.set(src, absence);
    const [world, error] = await trial.then(
      (made) => [made],
      (cause) => [undefined, cause],
    );
    // The user may have removed them meanwhile.
    const awaited = slow.filter(({ src }) => this.absent.get(src) === absence);
    for (const { src } of awaited) this.absent.delete(src);
    const failed = error && (culprit(error, images) ?? awaited[0]);
    if (awaited.includes(failed)) this.#fail(failed, error);
    if (awaited.length > 0) this.#onArrival(world);
    else world?.dispose();
  }
}
