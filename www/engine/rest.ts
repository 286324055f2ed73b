// The part of the engine that no first view needs. Whatever calls into it loads it, but by blocking; so code that
// knows what is coming awaits `loadRest` first.
import type { splitModule } from '../wasm/split.ts';
import { compileWasm } from './wasm.ts';

/** A development build is in one piece, and has no such export. */
const splitOf = (engine: object) => (engine as { split?: ReturnType<typeof splitModule> }).split;

const restUrl = () => new URL('./wasm/view-rest.wasm', import.meta.url);

let loading: Promise<void> | undefined;

/** Tells a newly loaded engine where its rest is, which only the user's bundler may know. */
export function locateRest(engine: object): void {
  splitOf(engine)?.locate(restUrl().href);
}

/** Whether calls into the rest are free of waiting. */
export const hasRest = (engine: object): boolean => splitOf(engine)?.isLinked() ?? true;

/** Loads the rest, once. After a failure the next call tries again. */
export async function loadRest(engine: object): Promise<void> {
  const split = splitOf(engine);
  if (!split) return;
  loading ??= compileWasm(restUrl()).then(split.link);
  await loading.catch((error) => {
    loading = undefined;
    throw error;
  });
}
