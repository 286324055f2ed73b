// Where the package's wasm modules are.

declare global {
  /** The URL of the package's `dist/` folder. Set it where a bundler or a CDN has moved the scripts away from that. */
  var ENDLESS_TERRAIN_BASE_URL: string | URL | undefined;
}

/** Spelled out, so that bundlers find each file and copy it. */
const BESIDE_THIS_SCRIPT = {
  view: () => [new URL('./wasm/view.js', import.meta.url), new URL('./wasm/view.wasm', import.meta.url)],
  threads: () => [new URL('./wasm/threads.js', import.meta.url), new URL('./wasm/threads.wasm', import.meta.url)],
  codecs: () => [new URL('./wasm/codecs.js', import.meta.url), new URL('./wasm/codecs.wasm', import.meta.url)],
  sim: () => [new URL('./wasm/sim.js', import.meta.url), new URL('./wasm/sim.wasm', import.meta.url)],
} satisfies Record<string, () => [URL, URL]>;

const ADVICE = "If the scripts were bundled or rewritten, set ENDLESS_TERRAIN_BASE_URL to the package's dist/ folder.";

/** A file of the package could not be loaded. */
export class LoadError extends Error {
  override readonly name = 'LoadError';
  readonly code = 'wasm';

  constructor(file: URL | string, cause: unknown) {
    super(`Could not load ${file}: ${cause instanceof Error ? cause.message : cause}. ${ADVICE}`, { cause });
  }
}

export function filesOf(module: keyof typeof BESIDE_THIS_SCRIPT): [script: URL, wasm: URL] {
  const base = globalThis.ENDLESS_TERRAIN_BASE_URL;
  try {
    if (!base) return BESIDE_THIS_SCRIPT[module]();
    const folder = new URL(
      String(base).replace(/\/?$/, '/'),
      globalThis.document?.baseURI ?? globalThis.location?.href,
    );
    return [new URL(`wasm/${module}.js`, folder), new URL(`wasm/${module}.wasm`, folder)];
  } catch (cause) {
    throw new LoadError(`wasm/${module}.wasm`, cause);
  }
}
