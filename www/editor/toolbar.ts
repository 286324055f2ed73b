// The actions on the whole world, and their keys.
import type { Files } from './files.ts';
import { enterTyped } from './ui/controls.ts';
import { button, download, h, iconButton, live, setAvailable } from './ui/dom.ts';
import type { Form } from './ui/form.ts';

interface Actions {
  screenshot(): Promise<Blob>;
  share(): Promise<void>;
}

export function toolbar(form: Form, files: Files, actions: Actions): HTMLElement {
  const { store, notices } = form;
  const undo = () => form.attempt(store.undo());
  const redo = () => form.attempt(store.redo());
  const save = async () => {
    enterTyped();
    // A value that is refused has its own notice, and the file would lack it.
    if (await store.flushed()) notices.guard('The world could not be saved', files.save());
  };
  const share = () => {
    enterTyped();
    notices.guard('The link could not be made', store.flushed().then(actions.share));
  };
  const screenshot = async () => {
    notices.tell('Taking the picture at full detail');
    await store.flushed();
    download('terrain.png', await actions.screenshot());
    notices.tell('Saved terrain.png');
  };

  addEventListener('keydown', (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector('dialog')) return;
    // Text that has yet to be entered has the browser's own undo.
    const typing = (event.target as Element).matches('[data-typing]');
    const steps = typing ? {} : { z: event.shiftKey ? redo : undo, y: redo };
    const keys: Record<string, (() => unknown) | undefined> = { ...steps, s: save, o: () => files.choose() };
    const action = keys[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  });

  return h(
    'div',
    { class: 'actions card', role: 'group', 'aria-label': 'Actions' },
    live(iconButton('Undo', 'undo', undo), (node) => setAvailable(node, store.canUndo)),
    live(iconButton('Redo', 'redo', redo), (node) => setAvailable(node, store.canRedo)),
    h('span', { class: 'divider' }),
    iconButton('Open a file', 'folder', () => files.choose()),
    iconButton('Save the world', 'download', save),
    iconButton('Take a screenshot', 'camera', () => notices.guard('The screenshot failed', screenshot())),
    button('Share', share, { icon: 'link', primary: true }),
  );
}
