import type { Engine } from '../engine/index.ts';
import { request } from '../engine/request.ts';
import type { Fields } from './inputs.ts';
import { readText } from './text.ts';

const TIMEOUT_MS = 60_000;
/** The limit on a settings file, which leaves room for an embedded heightmap. */
const MAX_MEBIBYTES = 128;

export interface LoadedFile {
  text: string;
  /** What the URLs of its images are relative to. */
  url: string | undefined;
}

/** Parses a settings object, and names `origin` in its errors. */
export function parseSettings(engine: Engine, text: string, origin: string): Fields {
  try {
    return engine.parseSettings(text);
  } catch (error) {
    throw new Error(`${origin} is ${(error as Error).message}`);
  }
}

async function download(url: string, signal: AbortSignal): Promise<LoadedFile> {
  let text: string;
  let response: Response;
  try {
    response = await request(url, { signal });
    const bytes = Number(response.headers.get('content-length'));
    if (bytes > MAX_MEBIBYTES * 2 ** 20) {
      response.body?.cancel();
      throw new Error(`it has ${bytes} bytes, and the limit is ${MAX_MEBIBYTES} MiB`);
    }
    text = await readText(await response.blob());
  } catch (error) {
    throw Object.assign(new Error(`Could not load ${url}: ${(error as Error).message}`), { code: 'src' });
  }
  return { text, url: response.url || url };
}

/** The file that `src` names. It is fetched once, however often the other attributes change. */
export class SettingsFile {
  #current: { src: string; file: Promise<LoadedFile>; request: AbortController } | undefined;

  constructor(signal: AbortSignal) {
    signal.addEventListener('abort', () => this.#current?.request.abort());
  }

  async read(src: string | null): Promise<LoadedFile> {
    if (this.#current?.src === src) return this.#current.file;
    this.#current?.request.abort();
    this.#current = undefined;
    if (!src) return { text: '{}', url: undefined };

    const request = new AbortController();
    const timer = setTimeout(() => request.abort(new Error(`no answer within ${TIMEOUT_MS / 1000} s`)), TIMEOUT_MS);
    const current = { src, request, file: download(new URL(src, document.baseURI).href, request.signal) };
    this.#current = current;
    try {
      return await current.file;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Lets the next `read` fetch again. */
  forget(): void {
    this.#current = undefined;
  }
}
