// Fetches and decodes the heightmaps that settings name.
import { MAX_IMAGE_BYTES } from '#formats';
import type { ImageSettings } from '#settings';
import type { WorldBuilder } from '#wasm/view';
import { request } from '../engine/request.ts';
import type { Order } from '../wasm/codecs.ts';
import { runCodecs } from './codecs.ts';
import type { CallOptions } from './types.ts';

/** A server that has sent nothing for this long is not going to. */
const SILENCE_MS = 30_000;

interface Source {
  inline: boolean;
  baseUrl: string | URL | undefined;
}

/** The decoder's own limit, applied before the file is held in memory. */
function checkSize(bytes: number): void {
  if (bytes > MAX_IMAGE_BYTES) throw new Error(`the file is larger than the limit of ${MAX_IMAGE_BYTES / 2 ** 20} MiB`);
}

async function download(url: URL, signal: AbortSignal): Promise<ArrayBuffer> {
  const stop = new AbortController();
  signal.addEventListener('abort', () => stop.abort(signal.reason), { signal: stop.signal });
  let timer: ReturnType<typeof setTimeout> | undefined;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stop.abort(new Error('the server did not answer')), SILENCE_MS);
  };
  try {
    wait();
    const response = await request(url, { signal: stop.signal });
    checkSize(Number(response.headers.get('content-length')));
    let size = 0;
    const meter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, out) {
        wait();
        size += chunk.length;
        checkSize(size);
        out.enqueue(chunk);
      },
    });
    return await new Response(response.body?.pipeThrough(meter)).arrayBuffer();
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
}

async function read(src: string, baseUrl: Source['baseUrl'], signal: AbortSignal): Promise<ArrayBuffer> {
  const here = globalThis.document?.baseURI ?? globalThis.location?.href;
  // Only Node has no URL of its own. There, what has no scheme is a path.
  if (here) return download(new URL(src, new URL(baseUrl ?? '', here)), signal);
  const [{ promises: files }, paths, urls] = [
    process.getBuiltinModule('fs'),
    process.getBuiltinModule('path'),
    process.getBuiltinModule('url'),
  ];
  const toUrl = (name: string) => (/^[a-z][a-z\d+.-]+:/i.test(name) ? new URL(name) : undefined);
  const base = toUrl(String(baseUrl ?? '')) ?? urls.pathToFileURL(String(baseUrl ?? './'));
  const local = () => urls.pathToFileURL(paths.resolve(urls.fileURLToPath(new URL('./', base)), src));
  const url = toUrl(src) ?? (base.protocol === 'file:' ? local() : new URL(src, base));
  if (url.protocol !== 'file:') return download(url, signal);
  checkSize((await files.stat(url)).size);
  const { buffer, byteOffset, length } = await files.readFile(url, { signal });
  return length === buffer.byteLength ? buffer : buffer.slice(byteOffset, byteOffset + length);
}

/** Most heightmaps have no sidecar, and servers refuse a missing file in many ways. */
async function readSidecar(src: string, baseUrl: Source['baseUrl'], signal: AbortSignal) {
  return new TextDecoder().decode(await read(src, baseUrl, signal).catch(() => undefined));
}

/** Gives `builder` the raster of each image that it misses. */
export async function loadImages(
  builder: WorldBuilder,
  { inline, baseUrl }: Source,
  { signal, onProgress }: CallOptions,
): Promise<void> {
  const missing = builder.missingImages();
  // One at a time, because decoding takes several times a file's size in memory.
  for (const [done, index] of missing.entries()) {
    const { src }: ImageSettings = builder.image(index);
    const embedded = src.startsWith('data:');
    const prepare = async (signal: AbortSignal): Promise<Order> => {
      const file = await read(src, baseUrl, signal);
      // After an abort the builder is gone.
      signal.throwIfAborted();
      const sidecarSrc = builder.sidecarSrc(index, new Uint8Array(file.slice(0, 32)), file.byteLength);
      const sidecar = sidecarSrc && (await readSidecar(sidecarSrc, baseUrl, signal));
      signal.throwIfAborted();
      if (sidecar) builder.setSidecar(index, sidecar);
      const image = { ...builder.image(index), src: embedded ? src.slice(0, src.indexOf(',')) : src };
      return ['decode', JSON.stringify({ images: [image] }), builder.room(), file];
    };
    try {
      signal?.throwIfAborted();
      onProgress?.(done / missing.length);
      type Buffers = [ArrayBuffer, ArrayBuffer, ArrayBuffer, ArrayBuffer];
      const [header, samples, overviews, distances] = (await runCodecs({ prepare, inline, signal })) as Buffers;
      builder.setRaster(
        index,
        new Uint8Array(header),
        new Uint32Array(samples),
        new Uint32Array(overviews),
        new Uint32Array(distances),
      );
    } catch (cause) {
      signal?.throwIfAborted();
      const path = `images.${index}.src`;
      const message = `${path} (${embedded ? 'embedded' : src.slice(0, 200)}): ${(cause as Error).message}`;
      throw Object.assign(new Error(message, { cause }), { code: 'image', path });
    }
  }
}
