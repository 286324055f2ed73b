// The Export button, its progress, and the files that come of it.
import type { ExportOptions, ExportResult } from '../../world.ts';
import { imageName, nameImagesIn } from '../state/images.ts';
import { pause } from '../state/pause.ts';
import { button, download, h, icon, live } from '../ui/dom.ts';
import type { Form } from '../ui/form.ts';
import { bytes, plural } from '../ui/format.ts';
import { labelOf } from '../ui/schema.ts';

/** Browsers drop downloads that start in a burst. */
const DOWNLOAD_GAP_MS = 150;

/** Unlike a list of props, a sidecar is named after a whole file: `terrain.png.json`. */
const SIDECAR = /\.\w+\.json$/;

/** A blob URL ends with the page. With the file's name, a sidecar's settings work wherever that lies beside them. */
async function withImageNames({ name, blob }: ExportResult['files'][number]) {
  if (!SIDECAR.test(name)) return { name, blob };
  const text = nameImagesIn(await blob.text(), (image) => JSON.stringify(image).slice(1, -1));
  return { name, blob: new Blob([text], { type: blob.type }) };
}

async function downloadAll(files: ExportResult['files']): Promise<void> {
  for (const { name, blob } of files) {
    download(name, blob);
    await pause(DOWNLOAD_GAP_MS);
  }
}

function resultView({ files, min, max, engineFields = [], for: engine }: ExportResult): HTMLElement[] {
  const fileButtons = files.map(({ name, blob }) =>
    h(
      'button',
      { type: 'button', class: 'file', onclick: () => download(name, blob) },
      icon('download'),
      h('span', { class: 'title' }, name),
      h('span', { class: 'summary' }, bytes(blob.size)),
    ),
  );
  const facts = engine
    ? engineFields
    : [
        { field: 'Lowest', value: `${min.toFixed(2)} m` },
        { field: 'Highest', value: `${max.toFixed(2)} m` },
      ];
  return [
    h('div', { class: 'files' }, ...fileButtons),
    button(`Download ${plural(files.length, 'file')}`, () => downloadAll(files), { icon: 'download' }),
    h('h2', {}, engine ? `Enter these in ${labelOf(engine)}` : 'Height range'),
    h(
      'dl',
      { class: 'facts' },
      ...facts.map(({ field, value }) => h('div', {}, h('dt', {}, field), h('dd', {}, value))),
    ),
  ];
}

export function exportRunner({ store, notices }: Form, options: () => ExportOptions): HTMLElement {
  let running: AbortController | undefined;
  const start = button('Export', run, { icon: 'package', primary: true });
  const cancel = button('Cancel', () => running?.abort(new Error('Export cancelled')));
  const progress = h('progress', { 'aria-label': 'Export progress' });
  const underWay = h('div', { class: 'under-way', hidden: true }, progress, cancel);
  const result = h('div', { class: 'result' });

  /** All that decides the files. */
  const subject = () => JSON.stringify([options(), store.world.core.ground()]);
  let exportedSubject = '';
  // What is on offer is always of the world and the options on show. An undo brings it back.
  live(result, () => {
    result.hidden = exportedSubject !== subject();
    if (result.hidden) running?.abort(new Error('Export cancelled, since the world or the options have changed'));
  });

  /** Swaps the button and the progress bar, and hands the focus over with them. */
  function showRunning(shown: boolean): void {
    const focused = (shown ? start : cancel) === document.activeElement;
    [start.hidden, underWay.hidden] = [shown, !shown];
    if (focused) (shown ? cancel : start).focus();
  }

  async function run(): Promise<void> {
    await store.flushed();
    if (running) return;
    running = new AbortController();
    [exportedSubject, result.hidden] = [subject(), false];
    const { signal } = running;
    const onProgress = (done: number) => {
      if (!signal.aborted) progress.value = done;
    };
    notices.clear();
    result.replaceChildren();
    progress.value = 0;
    showRunning(true);
    try {
      const [absent] = store.absent.keys();
      if (absent)
        throw new Error(`${imageName(absent)} has not loaded. Wait for it, try it again or remove it, under Shape.`);
      // Below the view's own chunks, so that flying on meanwhile stays smooth.
      const exported = await store.world.export({ ...options(), signal, onProgress, priority: 'low' });
      result.append(...resultView({ ...exported, files: await Promise.all(exported.files.map(withImageNames)) }));
      result.scrollIntoView({ block: 'nearest' });
      notices.tell(`Exported ${plural(exported.files.length, 'file')}, ready to download`);
    } catch (error) {
      if (signal.aborted) notices.tell(signal.reason.message);
      else notices.fail('The export failed', error);
    }
    running = undefined;
    showRunning(false);
  }

  return h('div', { class: 'section' }, start, underWay, result);
}
