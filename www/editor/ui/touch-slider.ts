// A native slider jumps to a finger as it lands, before anyone can know that a scroll is meant. So where there is a
// touch screen the style sheet has the slider ignore pointers, and its bar moves it.

/** CSS pixels that a finger must go sideways before it slides. */
const SLOP = 8;

export function slideByTouch(bar: HTMLElement, range: HTMLInputElement): void {
  let start: PointerEvent | undefined;
  let isSliding = false;
  const slideTo = ({ clientX }: MouseEvent) => {
    const [{ left, width }, min, max] = [bar.getBoundingClientRect(), Number(range.min), Number(range.max)];
    const before = range.value;
    range.value = String(min + ((clientX - left) / width) * (max - min));
    if (range.value !== before) range.dispatchEvent(new Event('input', { bubbles: true }));
  };
  bar.addEventListener('pointerdown', (event) => {
    [start, isSliding] = [event.target === bar ? event : undefined, false];
    if (start) bar.setPointerCapture(event.pointerId);
  });
  bar.addEventListener('pointermove', (event) => {
    if (!start) return;
    isSliding ||= Math.abs(event.clientX - start.clientX) > Math.max(SLOP, Math.abs(event.clientY - start.clientY));
    if (isSliding) slideTo(event);
  });
  bar.addEventListener('lostpointercapture', () => {
    start = undefined;
  });
  // A browser sends none after a scroll, nor for the tap that stops one.
  bar.addEventListener('click', (event) => {
    if (event.target !== bar) return;
    range.focus({ preventScroll: true });
    slideTo(event);
  });
}
