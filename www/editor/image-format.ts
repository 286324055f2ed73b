// Asks what a heightmap file does not say about itself.
import type { ImageSettings } from '#settings';
import { control } from './ui/controls.ts';
import { showDialog } from './ui/dialog.ts';
import { button, h } from './ui/dom.ts';
import type { Form } from './ui/form.ts';
import { causeOf } from './ui/messages.ts';
import { labelOf } from './ui/schema.ts';

const KEYS = ['encoding', 'unit', 'columns', 'rows', 'byteOrder', 'firstRow', 'extent'] as const;

/** Offers each answer to `add` until one works. Resolves to whether one did. */
export function askForFormat(
  form: Form,
  name: string,
  given: Partial<ImageSettings>,
  refusal: unknown,
  add: (format: Partial<ImageSettings>) => Promise<void>,
): Promise<boolean> {
  const format: Record<string, unknown> = {};
  const fields = KEYS.map((key) => {
    const schema = form.schema(`images.0.${key}`);
    const set = (value: unknown) => {
      format[key] = value;
    };
    return control(labelOf(key), schema, { get: () => format[key] ?? given[key] ?? schema.default, set });
  });
  const problem = h('p', { class: 'warning', role: 'alert' }, causeOf(refusal));
  const submit = button('Add heightmap', () => {}, { primary: true });
  submit.type = 'submit';

  return new Promise((resolve) => {
    const onsubmit = async (event: Event) => {
      event.preventDefault();
      if (submit.disabled) return;
      submit.disabled = true;
      try {
        await add(format);
        resolve(true);
        dialog.close();
      } catch (error) {
        problem.textContent = causeOf(error);
        submit.disabled = false;
        if (!dialog.open) resolve(false);
      }
    };
    const dialog = showDialog(
      `How is ${name} stored?`,
      problem,
      h('form', { class: 'fields', onsubmit }, ...fields, submit),
    );
    dialog.addEventListener('close', () => submit.disabled || resolve(false));
  });
}
