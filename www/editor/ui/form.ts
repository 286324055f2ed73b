// Joins the controls to the settings, by path.
import { valueAt } from '../../element/fields.ts';
import type { Changes } from '../../element/types.ts';
import type { Store } from '../state/store.ts';
import { type Binding, control, type Option, pair, row, select } from './controls.ts';
import { CurveEditor, type CurvePoint } from './curve.ts';
import { inPanelWords } from './messages.ts';
import type { Notices } from './notices.ts';
import { labelOf, type Schema, schemaAt } from './schema.ts';
import { foldedGroup } from './sections.ts';

export class Form {
  readonly store: Store;
  readonly notices: Notices;
  readonly #root: Schema;

  constructor(store: Store, notices: Notices, schema: Schema) {
    this.store = store;
    this.notices = notices;
    this.#root = schema;
  }

  schema(path: string): Schema {
    return schemaAt(this.#root, path);
  }

  /** Tells the user if the engine refuses a change. */
  attempt(change: Promise<void>): Promise<void> {
    return this.notices.guard('That change was not made', change, (error) => inPanelWords(error, this.store.settings));
  }

  edit(changes: Changes): void {
    this.attempt(this.store.edit(changes));
  }

  bind<Value>(path: string): Binding<Value> {
    return { get: () => valueAt(this.store.settings, path) as Value, set: (value) => this.edit({ [path]: value }) };
  }

  /** The control of one setting, or a closed group for a record of them. */
  field(path: string, label = labelOf(path.slice(path.lastIndexOf('.') + 1))): HTMLElement {
    const schema = this.schema(path);
    if (schema.properties) return foldedGroup(label, () => this.fields(path));
    if (schema.items?.items) return foldedGroup(label, () => [this.curve(path, label, () => 1)]);
    const ends = [this.bind<number>(`${path}.0`), this.bind<number>(`${path}.1`)];
    return this.mark(path, schema.items ? pair(label, schema, ends) : control(label, schema, this.bind(path)));
  }

  /** The controls of some of a record's settings, or of all. */
  fields(path: string, keys = this.otherKeys(path, [])): HTMLElement[] {
    return keys.map((key) => this.field(`${path}.${key}`));
  }

  /** The keys of a record that are not among `placed`, so that a new setting needs no line in the editor. */
  otherKeys(path: string, placed: string[]): string[] {
    return Object.keys(this.schema(path).properties ?? {}).filter((key) => !placed.includes(key));
  }

  curve(path: string, label: string, reach: () => number): HTMLElement {
    return this.mark(path, new CurveEditor(label, this.schema(path), this.bind<CurvePoint[]>(path), reach).element);
  }

  /** A drop-down list for a setting that refers to another part of the settings. */
  reference(path: string, label: string, options: () => Option[], binding = this.bind<string>(path)): HTMLElement {
    return this.mark(path, row(label, this.schema(path).description, select(options, binding)));
  }

  /** Notes on a control which setting it edits. */
  mark(path: string, element: HTMLElement): HTMLElement {
    element.dataset.path = path;
    return element;
  }
}
