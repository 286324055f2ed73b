// Settings files and heightmaps, on their way in and out.
import { IMAGE_EXTENSIONS, MAX_IMAGE_BYTES } from '#formats';
import type { ExpandedSettings, ImageSettings } from '#settings';
import { readText } from '../element/text.ts';
import { loadEngine } from '../engine/index.ts';
import { World } from '../world.ts';
import { askForFormat } from './image-format.ts';
import { adoptImage, embedImages, imageName, keepImage } from './state/images.ts';
import { firstSight } from './state/store.ts';
import { groundAhead } from './state/terrain.ts';
import { chooseFiles, download, h, icon } from './ui/dom.ts';
import type { Form } from './ui/form.ts';
import { describeImage } from './ui/format.ts';
import { causeOf, messageOf } from './ui/messages.ts';

/** `.bin` does not say what its samples are, so the editor asks. */
const EXTENSIONS = [...IMAGE_EXTENSIONS, 'bin'];
const ACCEPTED_IMAGES = EXTENSIONS.map((extension) => `.${extension}`).join();

/** Any other file goes to the decoder, which says what it is. */
const isSettings = ({ name, type }: File) => /\.(json\w*|txt)$|^[^.]*$/i.test(name) && !type.startsWith('image/');

function checkSize(size: number, limit: number, what: string): void {
  const mebibytes = (count: number) => `${Math.ceil(count / 2 ** 20)} MiB`;
  if (size > limit) throw new Error(`${what} ${mebibytes(size)}, and the limit is ${mebibytes(limit)}.`);
}

/** The settings that name `file`. */
async function adopt(file: File): Promise<Partial<ImageSettings>> {
  checkSize(file.size, MAX_IMAGE_BYTES, 'The file has');
  return { src: await adoptImage(file) };
}

/** Sends `image` when a heightmap has been added. */
export class Files extends EventTarget {
  /** Covers the page while files are dragged over it. */
  readonly dropZone = h(
    'div',
    { class: 'drop-zone', hidden: true },
    h('p', { class: 'card' }, icon('image'), 'Drop a settings file or a heightmap'),
  );
  readonly #form: Form;
  /** An embedded image may fill a whole settings file, so the schema gives both one limit. */
  readonly #maxSettingsBytes: number;

  constructor(form: Form) {
    super();
    this.#form = form;
    this.#maxSettingsBytes = form.schema('images.0.src').maxLength ?? 0;
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      this.dropZone.hidden = event.type === 'drop';
      if (event.type === 'drop') this.open([...event.dataTransfer.files]);
    };
    addEventListener('dragover', onDrag);
    addEventListener('drop', onDrag);
    addEventListener('dragleave', ({ relatedTarget }) => {
      if (!relatedTarget) this.dropZone.hidden = true;
    });
  }

  choose(): void {
    chooseFiles(`.json,${ACCEPTED_IMAGES}`, (files) => this.open(files));
  }

  chooseImages(): void {
    chooseFiles(ACCEPTED_IMAGES, (files) => this.open(files));
  }

  /**
   * Opens settings, with the images that they name from among `files`. Any other image is added to the world, as its
   * sidecar says if that is among them.
   */
  async open(files: File[]): Promise<void> {
    this.#form.notices.clear();
    const images = new Set(files.filter((file) => !isSettings(file)));
    const sidecarOf = (image: File) => files.find(({ name }) => name === `${image.name}.json`);
    const sidecars = new Set([...images].map(sidecarOf));
    for (const file of [...files.filter((given) => isSettings(given) && !sidecars.has(given)), ...images]) {
      const endWait = this.#form.notices.wait(`Opening ${file.name}`);
      try {
        if (isSettings(file)) await this.#openSettings(file, images);
        else if (images.has(file)) await this.#addImage(file, sidecarOf(file));
      } catch (error) {
        return this.#form.notices.fail(`${file.name} could not be opened`, isSettings(file) ? error : causeOf(error));
      } finally {
        endWait();
      }
    }
  }

  /** Downloads the settings, fully expanded and with dropped images inside. */
  async save(): Promise<void> {
    const { store, notices } = this.#form;
    const text = `${JSON.stringify(await embedImages(store.settings), null, 2)}\n`;
    const file = new Blob([text], { type: 'application/json' });
    checkSize(file.size, this.#maxSettingsBytes, 'Give the heightmaps URLs: with them inside, the file would have');
    download('world.json', file);
    notices.tell('Saved world.json');
  }

  async #openSettings(file: File, beside: Set<File>): Promise<void> {
    checkSize(file.size, this.#maxSettingsBytes, 'The file has');
    const offered = [...beside];
    const adoptNamed = async ({ src }: ImageSettings, index: number) => {
      if (src.startsWith('data:')) {
        const blob = await (await fetch(src).catch(() => undefined))?.blob();
        if (!blob) throw new Error(`images.${index}.src: the embedded image is not a valid data URL`);
        const name = decodeURIComponent(/^[^,]*;name=([^;,]+)/.exec(src)?.[1] ?? `embedded-${index + 1}`);
        return adopt(new File([blob], name, { type: blob.type, lastModified: file.lastModified }));
      }
      const match = offered.find(({ name }) => name === imageName(src.replaceAll('\\', '/')));
      if (!match) return {};
      beside.delete(match);
      return adopt(match);
    };
    const given = await World.expand(await readText(file));
    const images = given.images.map(async (image, index) => ({ ...image, ...(await adoptNamed(image, index)) }));
    const settings = { ...given, images: await Promise.all(images) };
    const { store } = this.#form;
    const imagesFrom = await store.preload(settings.images).catch((error) => {
      if (error.code !== 'image') throw error;
      throw new Error(`${messageOf(error)}. If the image is on this computer, open both files together.`);
    });
    await store.rewrite(() => ({ ...settings }), { viewpoint: firstSight, imagesFrom });
    await this.#keep(settings, `Opened ${file.name}`);
  }

  async #addImage(file: File, sidecar: File | undefined): Promise<void> {
    const { store } = this.#form;
    const exported = sidecar && (await loadEngine()).exportedImage(await readText(sidecar));
    const image: Partial<ImageSettings> = { ...(await adopt(file)), ...exported };
    const add = (format: Partial<ImageSettings>) =>
      store.addImage({ ...image, ...format }, firstSight, (placed) => {
        // An export knows its place. Any other file goes where the reader is looking.
        if (exported || placed.x || placed.z) return {};
        const { x, z } = groundAhead(store.terrain, placed.extent);
        return { x: Math.round(x - placed.extent / 2), z: Math.round(z - placed.depth / 2) };
      });
    try {
      await add({});
    } catch (error) {
      if (!/set (columns|encoding|unit|extent)/.test(messageOf(error))) throw error;
      if (!(await askForFormat(this.#form, file.name, image, error, add))) return;
    }
    this.dispatchEvent(new Event('image'));
    await this.#keep(store.settings, `Added ${file.name}: ${describeImage(store.world.images.at(-1))}`);
  }

  async #keep({ images }: ExpandedSettings, news: string): Promise<void> {
    const { notices } = this.#form;
    try {
      await Promise.all(images.map(({ src }) => keepImage(src)));
      notices.tell(news);
    } catch (error) {
      notices.fail('Save the world to keep its heightmap', `This browser would not store it. ${messageOf(error)}`);
    }
  }
}
