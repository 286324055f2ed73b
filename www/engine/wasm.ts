// Fetches a wasm module and its script, in a page, a worker or Node, with errors that name the URL.
import { LoadError } from './files.ts';
import { request } from './request.ts';

/** A server that has not begun to answer by now is not going to. */
const ANSWER_TIMEOUT_MS = 30_000;

/** Downloads and compiles the wasm at `url`, whatever MIME type it is served with. */
export async function compileWasm(url: URL): Promise<WebAssembly.Module> {
  try {
    // Node's `fetch` cannot read files.
    const fs = url.protocol === 'file:' ? globalThis.process?.getBuiltinModule?.('fs') : undefined;
    if (fs) return await WebAssembly.compile(await fs.promises.readFile(url));
    const response = await withTimeout(request(url));
    const type = response.headers.get('content-type');
    if (type === 'application/wasm') return await WebAssembly.compileStreaming(response);
    const bytes = await response.arrayBuffer();
    if (new Uint8Array(bytes)[0] !== 0) throw new Error(`the server sent ${type ?? 'a file'} that is not WebAssembly`);
    return await WebAssembly.compile(bytes);
  } catch (cause) {
    throw new LoadError(url, cause);
  }
}

interface Glue {
  default(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
}

let failedImports = 0;

async function importScript<T>(url: URL): Promise<T> {
  // A browser remembers that an import failed, unless the URL differs.
  const href = failedImports ? `${url}#${failedImports}` : url.href;
  try {
    return await import(/* webpackIgnore: true */ /* @vite-ignore */ href);
  } catch (cause) {
    failedImports++;
    throw new LoadError(url, cause);
  }
}

/** Loads a module's script and wasm side by side, and returns its exports ready for use. */
export async function loadWasm<T extends Glue>(script: URL, wasm: URL): Promise<T> {
  const [glue, module] = await Promise.all([importScript<T>(script), compileWasm(wasm)]);
  await glue.default({ module_or_path: module }).catch((cause) => {
    throw new LoadError(wasm, cause);
  });
  return glue;
}

function withTimeout<T>(promise: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('the server did not answer')), ANSWER_TIMEOUT_MS);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
