import { type Child, h, iconButton, uniqueId } from './dom.ts';

/** Shows a modal dialog, which removes itself when it closes. */
export function showDialog(title: string, ...content: Child[]): HTMLDialogElement {
  const heading = h('h2', { id: uniqueId() }, title);
  const close = iconButton('Close', 'close', () => dialog.close());
  const body = h('div', { class: 'dialog-body' }, h('div', { class: 'dialog-head' }, heading, close), ...content);
  const dialog = h('dialog', { class: 'card', 'aria-labelledby': heading.id }, body);
  // Only the backdrop is outside the body.
  dialog.addEventListener('pointerdown', ({ target }) => target === dialog && dialog.close());
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
