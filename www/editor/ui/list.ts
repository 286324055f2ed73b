// A list of settings, such as the layer stack, as cards that open, move, duplicate and go.
import type { ExpandedSettings } from '#settings';
import type { Changes } from '../../element/types.ts';
import { button, type Child, h, iconButton, live, liveText, setAvailable } from './dom.ts';
import type { Form } from './form.ts';
import type { IconName } from './icons.ts';
import { inPanelWords } from './messages.ts';
import { grip } from './reorder.ts';
import { type Fold, fold } from './sections.ts';

type ListName = 'layers' | 'materials' | 'props' | 'biomes' | 'images';
type ItemOf<Name extends ListName> = ExpandedSettings[Name][number];

export interface ListOptions<Item> {
  /** What one item is called, as in "Add layer". */
  noun: string;
  title(item: Item, index: number): string;
  summary(item: Item, index: number): string;
  /** What stands before the title. */
  lead?(path: string, index: number): Child;
  body(path: string, index: number): Child[];
  /** A new item, which the engine completes. Without it the list has no button to add one. */
  create?(settings: ExpandedSettings): Partial<Item>;
  copy?(item: Item, settings: ExpandedSettings): Item;
  /** Further changes that keep references right. `order` holds, for each of `items`, its position before. */
  relink?(items: Item[], order: number[], settings: ExpandedSettings): Changes;
}

/** `name`, with a number if one of `items` has it already. */
export function freshName(name: string, items: { name: string }[]): string {
  const taken = new Set(items.map((item) => item.name.toLowerCase()));
  const stem = name.replace(/ \d+$/, '');
  let fresh = name;
  for (let count = 2; taken.has(fresh.toLowerCase()); count++) fresh = `${stem} ${count}`;
  return fresh;
}

/** The list has changed under the pointer, so the second half of a double click would hit something else. */
function ignoreSecondClick(): void {
  const ignore = (event: MouseEvent) => {
    if (event.detail < 2) return;
    event.stopPropagation();
    event.preventDefault();
  };
  addEventListener('click', ignore, { capture: true, once: true });
}

/** New positions, as the old position of each. */
type Arrangement = (order: number[]) => number[];

const moving =
  (from: number, to: number): Arrangement =>
  (order) =>
    order.toSpliced(from, 1).toSpliced(to, 0, from);

export function list<Name extends ListName>(form: Form, name: Name, options: ListOptions<ItemOf<Name>>): HTMLElement {
  type Item = ItemOf<Name>;
  const { store } = form;
  const { noun, create, copy = (item) => item } = options;
  const itemsOf = (settings = store.settings) => settings[name] as Item[];
  const hasRoom = () => itemsOf().length < (form.schema(name).maxItems ?? Infinity);
  const cards: Fold[] = [];
  let isChanging = false;
  const stack = h('div', { class: 'stack' });

  /** Makes a change, and if that works opens the card at `index`, or none. */
  async function apply(changesOf: (settings: ExpandedSettings) => Changes, index: number, open: boolean) {
    await store.rewrite(changesOf);
    await store.flushed();
    for (const [at, card] of cards.entries()) card.setOpen(open && at === index);
    (cards[Math.min(index, cards.length - 1)]?.toggle ?? add)?.focus();
  }

  function changesFor(arrange: Arrangement, settings = store.settings): Changes {
    const before = itemsOf(settings);
    const order = arrange([...before.keys()]).filter((from) => from in before);
    const items = order.map((from, at) => {
      const item = before[from] as Item;
      return order.indexOf(from) < at ? copy(item, settings) : item;
    });
    return { [name]: items, ...options.relink?.(items, order, settings) };
  }

  async function rearrange(arrange: Arrangement, index: number, open: boolean): Promise<void> {
    // Until the cards show the last change, their positions mean other items.
    if (isChanging) return;
    isChanging = true;
    await form.attempt(apply((settings) => changesFor(arrange, settings), index, open));
    isChanging = false;
  }

  function actions(index: number): HTMLElement {
    const action = (label: string, icon: IconName, arrange: Arrangement, to: number, isPossible = () => true) => {
      const node = iconButton(label, icon, () => {
        if (node.ariaDisabled === 'true') return;
        ignoreSecondClick();
        rearrange(arrange, to, icon !== 'trash');
      });
      return live(node, () => {
        const objection = isPossible() && store.objection(changesFor(arrange));
        setAvailable(node, isPossible() && !objection);
        node.title = objection ? inPanelWords(objection, store.settings) : label;
      });
    };
    return h(
      'div',
      { class: 'item-actions' },
      action('Move up', 'up', moving(index, index - 1), index - 1, () => index > 0),
      action('Move down', 'down', moving(index, index + 1), index + 1, () => index < itemsOf().length - 1),
      action(`Duplicate ${noun}`, 'copy', (order) => order.toSpliced(index, 0, index), index + 1, hasRoom),
      action(`Remove ${noun}`, 'trash', (order) => order.toSpliced(index, 1), index),
    );
  }

  function card(index: number): Fold {
    const path = `${name}.${index}`;
    const item = () => itemsOf()[index] as Item;
    const title = [
      liveText('span', 'title', () => options.title(item(), index)),
      liveText('span', 'summary', () => options.summary(item(), index)),
    ];
    const made = fold('item', title, () => [...options.body(path, index), actions(index)], options.lead?.(path, index));
    const canMove = (to: number) => !store.objection(changesFor(moving(index, to)));
    const move = (to: number) => rearrange(moving(index, to), to, made.element.hasAttribute('data-open'));
    made.toggle.after(grip(() => made.element, canMove, move));
    stack.append(form.mark(path, made.element));
    return made;
  }

  const append = () => {
    const changesOf = (settings: ExpandedSettings) => ({ [name]: [...itemsOf(settings), create?.(settings)] });
    form.attempt(apply(changesOf, itemsOf().length, true));
  };
  const add = create && button(`Add ${noun}`, () => hasRoom() && append(), { icon: 'plus' });
  // A card shows whatever item is at its position, so only the count can make or remove one.
  return live(form.mark(name, h('div', { class: 'list' }, stack, add)), () => {
    const { length } = itemsOf();
    for (const gone of cards.splice(length)) gone.element.remove();
    while (cards.length < length) cards.push(card(cards.length));
    if (add) setAvailable(add, hasRoom());
  });
}
