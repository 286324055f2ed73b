const SVG = 'http://www.w3.org/2000/svg';

/** Gives a labelled button its icon and its tooltip. `icon` is SVG path data, stroked on a grid of 24. */
export function dressButton(button: HTMLButtonElement, icon: string): void {
  button.type = 'button';
  button.part.add('button');
  const svg = button.appendChild(document.createElementNS(SVG, 'svg'));
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('aria-hidden', 'true');
  svg.appendChild(document.createElementNS(SVG, 'path')).setAttribute('d', icon);
  button.addEventListener('pointerenter', () => button.setAttribute('title', button.getAttribute('aria-label') ?? ''));
}
