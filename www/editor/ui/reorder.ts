// Reorders the cards of a stack by dragging. The arrows on each card do the same without a pointer.
import { h, icon } from './dom.ts';

/** Near the ends of the scrolling page, in CSS pixels, a drag scrolls it by this much at each move. */
const EDGE = 40;
const SCROLL_STEP = 12;

/** The grip of `card`. `canMove` and `move` take the position that the card would have. */
export function grip(card: () => HTMLElement, canMove: (to: number) => boolean, move: (to: number) => void) {
  const handle = h('span', { class: 'grip', title: 'Drag to reorder', 'aria-hidden': 'true' }, icon('grip'));
  let drag: { offset: number; from: number; to: number } | undefined;
  const cards = () => [...(card().parentElement?.children ?? [])] as HTMLElement[];
  /** From the top of the stack, which scrolls. */
  const depthOf = ({ clientY }: PointerEvent) => clientY - (card().parentElement?.getBoundingClientRect().top ?? 0);
  const markGap = (side?: string) => {
    for (const [at, other] of cards().entries()) other.dataset.drop = (at === drag?.to && side) || '';
  };

  handle.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
    const from = cards().indexOf(card());
    drag = { offset: depthOf(event), from, to: from };
  });
  handle.addEventListener('pointermove', (event) => {
    if (!drag) return;
    const page = card().closest('.page') as HTMLElement;
    const { top, bottom } = page.getBoundingClientRect();
    page.scrollTop += SCROLL_STEP * (Number(event.clientY > bottom - EDGE) - Number(event.clientY < top + EDGE));
    card().classList.add('dragged');
    card().style.translate = `0 ${depthOf(event) - drag.offset}px`;
    const isAbove = (other: HTMLElement) => {
      const { y, height } = other.getBoundingClientRect();
      return other !== card() && y + height / 2 < event.clientY;
    };
    const to = cards().filter(isAbove).length;
    if (to === drag.to) return;
    drag.to = to;
    card().classList.toggle('refused', to !== drag.from && !canMove(to));
    markGap(to === drag.from || card().matches('.refused') ? undefined : to < drag.from ? 'before' : 'after');
  });
  handle.addEventListener('pointerup', () => drag && drag.to !== drag.from && move(drag.to));
  handle.addEventListener('lostpointercapture', () => {
    drag = undefined;
    card().classList.remove('dragged', 'refused');
    card().style.translate = '';
    markGap();
  });
  return handle;
}
