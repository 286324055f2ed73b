// A native control for each kind of value. None of them validates: it reports what was entered, and shows what its
// binding holds at the next refresh.
import { type Child, h, live, uniqueId } from './dom.ts';
import { scaleOf } from './scale.ts';
import { labelOf, type Schema, unitOf } from './schema.ts';
import { slideByTouch } from './touch-slider.ts';

export interface Binding<Value> {
  get(): Value;
  set(value: Value): void;
}

/** A value, and the words for it. */
export type Option = [value: string, label: string];

/** Seeds, pixel counts and coordinates reach further than this, and are typed rather than dragged. */
const LONGEST_SLIDER = { integer: 1000, number: 1e8 };

export const optionsOf = (names: readonly string[]): Option[] => names.map((name) => [name, labelOf(name)]);

/** A line of a form, whose label names its first control. */
export function row(label: string, help: string | undefined, ...controls: Child[]): HTMLElement {
  const body = h('div', { class: 'inputs' }, ...controls);
  const first = body.querySelector('input, select') as Element;
  first.id = uniqueId();
  if (help) first.setAttribute('aria-description', help);
  return h('div', { class: 'row', 'data-help': help }, h('label', { for: first.id }, label), body);
}

/** A box to type in. A refresh leaves alone what is being typed. */
function box(attributes: Record<string, string | undefined>, binding: Binding<string>): HTMLInputElement {
  const input = h('input', { ...attributes, autocomplete: 'off', spellcheck: 'false' });
  for (const type of ['input', 'change', 'blur']) {
    input.addEventListener(type, () => {
      // After `enterTyped` the browser still sends a change of its own.
      const isEntered = type === 'change' && input.hasAttribute('data-typing');
      input.toggleAttribute('data-typing', type === 'input');
      if (isEntered) binding.set(input.value);
    });
  }
  return live(input, () => {
    if (!input.hasAttribute('data-typing')) input.value = binding.get();
  });
}

/** Enters what is being typed, as Enter would. */
export function enterTyped(): void {
  document.querySelector('[data-typing]')?.dispatchEvent(new Event('change'));
}

export function textBox(binding: Binding<string>, label?: string): HTMLInputElement {
  return box({ type: 'text', class: 'box', 'aria-label': label }, binding);
}

export function numberBox(binding: Binding<number>, unit: string, label?: string): HTMLElement {
  const input = box(
    { type: 'number', step: 'any', 'aria-label': label },
    { get: () => String(binding.get() ?? ''), set: (text) => binding.set(Number.parseFloat(text)) },
  );
  return h('span', { class: 'box number' }, input, unit && h('span', { class: 'unit' }, unit));
}

function slider(label: string, schema: Schema, binding: Binding<number>): HTMLElement {
  const { min, max, step, toValue, toPosition } = scaleOf(schema);
  const unit = unitOf(schema);
  const exact = numberBox(binding, unit, `${label}, exactly`);
  const range = h('input', { type: 'range', id: uniqueId(), min, max, step, 'aria-description': schema.description });
  const bar = h('div', { class: 'bar' }, range, h('label', { for: range.id }, label));
  const mark = (value: number) => {
    bar.style.setProperty('--share', String((range.valueAsNumber - min) / (max - min)));
    range.setAttribute('aria-valuetext', `${value} ${unit}`.trim());
  };
  range.addEventListener('input', () => {
    const value = toValue(range.valueAsNumber);
    (exact.firstChild as HTMLInputElement).value = String(value);
    mark(value);
    binding.set(value);
  });
  slideByTouch(bar, range);
  live(range, () => {
    const value = binding.get();
    // Neighbouring positions can round to one value, and the arrow keys must get past them.
    if (toValue(range.valueAsNumber) !== value) range.value = String(toPosition(value));
    mark(value);
  });
  return h('div', { class: 'row slider', 'data-help': schema.description }, bar, exact);
}

/** A drop-down list, whose options may change. */
export function select(options: () => Option[], binding: Binding<string>): HTMLSelectElement {
  const list: HTMLSelectElement = h('select', { class: 'box', onchange: () => binding.set(list.value) });
  let shown = '';
  return live(list, () => {
    const wanted = options();
    if (shown !== JSON.stringify(wanted))
      list.replaceChildren(...wanted.map(([value, text]) => new Option(text, value)));
    shown = JSON.stringify(wanted);
    list.value = binding.get();
  });
}

/** Radio buttons side by side. */
export function segmented(label: string, options: Option[], binding: Binding<string>): HTMLElement {
  const name = uniqueId();
  const segments = options.map(([value, text]) => {
    const radio = live(h('input', { type: 'radio', name, value, onchange: () => binding.set(value) }), (input) => {
      input.checked = binding.get() === value;
    });
    return h('label', {}, radio, h('span', {}, text));
  });
  return h('div', { class: 'segmented', role: 'radiogroup', 'aria-label': label }, ...segments);
}

export function checkbox(binding: Binding<boolean>, role?: 'switch'): HTMLInputElement {
  const input: HTMLInputElement = h('input', { type: 'checkbox', role, onchange: () => binding.set(input.checked) });
  return live(input, () => {
    input.checked = binding.get();
  });
}

export function swatch(binding: Binding<string>, label?: string): HTMLInputElement {
  const input: HTMLInputElement = h('input', {
    type: 'color',
    'aria-label': label,
    oninput: () => binding.set(input.value),
  });
  return live(input, () => {
    if (input.value !== binding.get()) input.value = binding.get();
  });
}

/** Two numbers: a range's ends, or x and z. */
export function pair(label: string, schema: Schema, bindings: Binding<number>[]): HTMLElement {
  const names = /x and z/.test(schema.description ?? '') ? ['x', 'z'] : ['from', 'to'];
  const boxes = bindings.map((binding, index) => numberBox(binding, unitOf(schema), `${label} ${names[index]}`));
  return row(label, schema.description, ...boxes);
}

/** The line that suits a single value of `schema`. */
export function control<Value>(label: string, schema: Schema, given: Binding<Value>): HTMLElement {
  // The schema says what the value's type is.
  const binding = given as Binding<never>;
  const { type, description, maximum = Infinity, enum: names } = schema;
  if (type === 'boolean') return row(label, description, checkbox(binding, 'switch'));
  if (type === 'number' || type === 'integer') {
    if (maximum <= LONGEST_SLIDER[type]) return slider(label, schema, binding);
    return row(label, description, numberBox(binding, unitOf(schema)));
  }
  if (names) {
    const list = select(() => optionsOf(names), binding);
    return row(label, description, list);
  }
  if (schema.pattern) return row(label, description, swatch(binding), textBox(binding, `${label} as hex`));
  return row(label, description, textBox(binding));
}
