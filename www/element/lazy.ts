// When and how the rest of the element is fetched.

/** Loading starts this far outside the viewport, so that the picture is there when the reader arrives. */
const MARGIN = '300px';

let preloaded = false;

/** Calls `start`, perhaps twice, when `host` is near the viewport and rendered, unless `signal` aborts first. */
export function whenNear(host: Element, signal: AbortSignal, start: () => void): void {
  const options = { rootMargin: MARGIN, scrollMargin: MARGIN };
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    start();
  }, options);
  observer.observe(host);
  // The observer's first report is a frame or two away, which a widget in plain sight need not wait for.
  queueMicrotask(() => {
    const { top, bottom, left, right } = host.getBoundingClientRect();
    if (bottom > 0 && top < innerHeight && right > 0 && left < innerWidth && host.checkVisibility?.()) start();
  });
  signal.addEventListener('abort', () => observer.disconnect());
}

function preload(attributes: Partial<HTMLLinkElement>): void {
  const link = Object.assign(document.createElement('link'), { crossOrigin: 'anonymous' }, attributes);
  link.onload = link.onerror = () => link.remove();
  document.head.append(link);
}

/** Asks for every file of the first view at once. Left alone, each would be found only by the one before it. */
export function importWidget(): Promise<typeof import('./widget.ts')> {
  // In a bundle that is not a module, `import.meta` is empty.
  if (!preloaded && import.meta.url && !globalThis.ENDLESS_TERRAIN_BASE_URL) {
    preloaded = true;
    preload({ rel: 'preload', as: 'fetch', href: new URL('./wasm/view.wasm', import.meta.url).href });
    preload({ rel: 'modulepreload', href: new URL('./wasm/view.js', import.meta.url).href });
  }
  return import('./widget.ts');
}
