// Settings files and heightmaps, on their way in and out.
import { FLOAT_EXTENSIONS, IMAGE_EXTENSIONS, MAX_IMAGE_BYTES } from '#formats';
import type { ExpandedSettings, ImageSettings } from '#settings';
import { World } from '../world.ts';
import { askForFormat } from './image-format.ts';
import { adoptImage, embedImages, imageName, keepImage } from './state/images.ts';
import { scenic, type Viewpoint } from './state/store.ts';
import { groundAhead, overviewOfImage } from './state/terrain.ts';
import { chooseFiles, download, h, icon } from './ui/dom.ts';
import type { Form } from './ui/form.ts';
import { messageOf } from './ui/notices.ts';

/** The decoder takes a file with any other name for bare samples, and `.bin` is the usual one. */
const EXTENSIONS = [...IMAGE_EXTENSIONS, 'bin'];
const ACCEPTED_IMAGES = EXTENSIONS.map((extension) => `.${extension}`).join();

const endsIn = (extensions: string[], { name }: File) =>
  extensions.some((extension) => name.toLowerCase().endsWith(`.${extension}`));

const isImage = (file: File) => file.type.startsWith('image/') || endsIn(EXTENSIONS, file);

function checkSize(size: number, limit: number, what: string): void {
  const mebibytes = (count: number) => `${Math.ceil(count / 2 ** 20)} MiB`;
  if (size > limit) throw new Error(`${what} ${mebibytes(size)}, and the limit is ${mebibytes(limit)}.`);
}

/** The settings that name `file`. The decoder never sees its extension, so they also say what that would. */
async function adopt(file: File): Promise<Partial<ImageSettings>> {
  checkSize(file.size, MAX_IMAGE_BYTES, 'The file has');
  return { src: await adoptImage(file), ...(endsIn(FLOAT_EXTENSIONS, file) && { encoding: 'f32' }) };
}

/** Looks at the last heightmap, which is what a world that has any is about. */
const firstSight: Viewpoint = (world) => {
  const image = world.settings.images.at(-1);
  return image ? overviewOfImage(world, image) : scenic(world);
};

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

  /** Opens settings, with the images that they name from among `files`. Any other image is added to the world. */
  async open(files: File[]): Promise<void> {
    const images = new Set(files.filter(isImage));
    for (const file of [...files.filter((given) => !images.has(given)), ...images]) {
      try {
        if (!isImage(file)) await this.#openSettings(file, images);
        else if (images.has(file)) await this.#addImage(file);
      } catch (error) {
        return this.#form.notices.fail(`${file.name} could not be opened`, error);
      }
    }
  }

  /** Downloads the settings, fully expanded and with dropped images inside. */
  async save(): Promise<void> {
    const { store, notices } = this.#form;
    await store.flushed();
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
        return adopt(new File([blob], `embedded-${index + 1}`, { type: blob.type, lastModified: file.lastModified }));
      }
      const match = offered.find(({ name }) => name === imageName(src.replaceAll('\\', '/')));
      if (!match) return {};
      beside.delete(match);
      return adopt(match);
    };
    const given = await World.expand(await file.text());
    const images = given.images.map(async (image, index) => ({ ...image, ...(await adoptNamed(image, index)) }));
    const settings = { ...given, images: await Promise.all(images) };
    await this.#form.store
      .rewrite(() => ({ ...settings }), firstSight)
      .catch((error) => {
        if (error.code !== 'image') throw error;
        throw new Error(`${messageOf(error)}. If the image is on this computer, open both files together.`);
      });
    await this.#keep(settings, `Opened ${file.name}`);
  }

  async #addImage(file: File): Promise<void> {
    const { store } = this.#form;
    const extent = Number(this.#form.schema('images.0.extent').default);
    const { x, z } = groundAhead(store.terrain, extent);
    const image: Partial<ImageSettings> = { ...(await adopt(file)), x: x - extent / 2, z: z - extent / 2 };
    const add = (format: Partial<ImageSettings>) =>
      store.rewrite(({ images }) => ({ images: [...images, { ...image, ...format }] }), firstSight);
    try {
      await add({});
    } catch (error) {
      if (!/set (columns|encoding)/.test(messageOf(error))) throw error;
      if (!(await askForFormat(this.#form, file.name, image, error, add))) return;
    }
    this.dispatchEvent(new Event('image'));
    await this.#keep(store.settings, `Added ${file.name}`);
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
